"""KVStore: repeated keys, pushpull, broadcast, updaters, saved states, sparse values and refusals."""
import mxnet as mx
from mxnet import nd


def pulled(store, key, shape=2):
    out = nd.zeros(shape)
    store.pull(key, out=out)
    return out.asnumpy().tolist()


def refusal(call):
    try:
        call()
        nd.waitall()
    except Exception as error:
        return type(error).__name__
    return None


kv = mx.kv.create("DEVICE")
print(kv.type, kv.is_capable("optimizer"), mx.kv is mx.kvstore)
first = nd.ones(2)
kv.init([1, 2], [first, nd.zeros(2)])
first[:] = 9
print("init copies", pulled(kv, 1))
kv.push([1, 2, 1], [nd.ones(2), [nd.ones(2), nd.ones(2, ctx=mx.cpu(1)) * 3], nd.ones(2) * 2])
print("repeated keys add", pulled(kv, 1), pulled(kv, 2))
both = [nd.ones(2, ctx=mx.cpu(i)) * (i + 2) for i in range(2)]
kv.pushpull(1, both)
print("pushpull", [(str(a.context), a.asnumpy().tolist()) for a in both])
halves = nd.zeros(2, dtype="float16")
kv.broadcast(7, nd.array([0.5, 4]), halves)
print("broadcast", halves.asnumpy().dtype.name, halves.asnumpy().tolist())
print("twice", refusal(lambda: kv.init(1, nd.ones(2))))
print("mixed keys", refusal(lambda: kv.init("a", nd.ones(2))))
print("no out", refusal(lambda: kv.pull(1)))
print("no optimizer", refusal(lambda: kv.save_optimizer_states("never.states")))
print("name", refusal(lambda: mx.kv.create(3)))


def update(key, summed, value):
    value += key * summed


kv = mx.kv.create()
kv.init(2, nd.ones(2))
kv._set_updater(update)
kv.push(2, [nd.ones(2), nd.ones(2)])
print("updater", pulled(kv, 2))


def optimizing(value):
    store = mx.kv.create()
    store.init("w", nd.array(value))
    store.set_optimizer(mx.optimizer.Adam(learning_rate=0.1))
    return store


kv = optimizing([1, 2])
kv.push("w", nd.array([1, -3]))
kv.save_optimizer_states("adam.states", dump_optimizer=True)
resumed = optimizing(pulled(kv, "w"))
resumed.load_optimizer_states("adam.states")
for store in (kv, resumed):
    store.push("w", nd.array([-2, 0.5]))
    print("second step", pulled(store, "w"))

kv = mx.kv.create()
kv.init(["table", "dense"], [nd.arange(1, 7).reshape(3, 2).tostype("row_sparse"), nd.ones((3, 2))])
outs = [nd.sparse.zeros("row_sparse", (3, 2), ctx=mx.cpu(i)) for i in range(2)]
kv.row_sparse_pull("table", out=outs, row_ids=[nd.array([1]), nd.array([[2, 0], [0, 0]])])
print("rows", [(out.indices.asnumpy().tolist(), out.data.asnumpy().tolist()) for out in outs])
kv.push("table", [outs[0], outs[0]])
print("sparse push", pulled(kv, "table", (3, 2)))
kv.pull("dense", out=outs[0], ignore_sparse=False)
print("into sparse", outs[0].stype, outs[0].asnumpy().tolist())
print("rows of dense", refusal(lambda: kv.row_sparse_pull("dense", out=outs[0], row_ids=nd.array([0]))))
