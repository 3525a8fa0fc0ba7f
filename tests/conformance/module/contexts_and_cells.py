"""A batch shared among contexts, and the symbolic recurrent cells, whose first states have an open batch size."""
import contextlib
import mxnet as mx
import numpy as np
from mxnet import nd, sym


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


class Wave(mx.init.Initializer):
    def _init_weight(self, name, arr):
        arr[:] = 0.5 * wave(*arr.shape, phase=arr.size)


def show(label, a):
    print(label, a.shape, np.dtype(a.dtype).name, a.asnumpy().tolist())


net = sym.BatchNorm(sym.FullyConnected(sym.var("data"), num_hidden=2, no_bias=True, name="fc"), fix_gamma=False, name="bn")
mod = mx.mod.Module(sym.SoftmaxOutput(net, name="softmax"), context=[mx.cpu(0), mx.cpu(1)], work_load_list=[3, 4])
batches = mx.io.NDArrayIter(wave(7, 3), nd.array([0, 1, 1, 0, 1, 0, 0]), batch_size=7)
mod.fit(batches, num_epoch=2, initializer=Wave(), optimizer="adam", optimizer_params={"learning_rate": 0.1, "wd": 0.1})
for group in mod.get_params():
    for name in sorted(group):
        show(name, group[name])
show("predictions", mod.predict(batches))
print("shares", [part.shape for part in mod.get_outputs(merge_multi_context=False)[0]])

body = mx.mod.Module(sym.tanh(sym.FullyConnected(sym.var("data"), num_hidden=2, name="a")), label_names=None)
head = mx.mod.Module(sym.SoftmaxOutput(sym.FullyConnected(sym.var("data"), num_hidden=2, name="b"), name="softmax"), context=mx.cpu(1))
chain = mx.mod.SequentialModule().add(body).add(head, take_labels=True, auto_wiring=True)
batches.reset()
chain.bind(batches.provide_data, batches.provide_label)
chain.init_params(Wave())
chain.init_optimizer(optimizer_params={"learning_rate": 1})
chain.forward_backward(batches.next())
chain.update()
show("modules in a row", chain.get_params()[0]["a_weight"])
print("score", [(name, float(value)) for name, value in chain.score(batches, "ce")])

stack = mx.rnn.SequentialRNNCell()
stack.add(mx.rnn.BidirectionalCell(mx.rnn.LSTMCell(1, prefix="l_"), mx.rnn.GRUCell(1, prefix="r_")))
stack.add(mx.rnn.ResidualCell(mx.rnn.RNNCell(2)))
outputs, _ = stack.unroll(2, sym.var("data"), merge_outputs=True)
mod = mx.mod.Module(sym.LinearRegressionOutput(outputs, name="softmax"))
mod.bind([("data", (2, 2, 3))], [("softmax_label", (2, 2, 2))])
mod.init_params(Wave())
mod.init_optimizer(optimizer_params={"learning_rate": 1})
mod.forward_backward(mx.io.DataBatch([wave(2, 2, 3)], [wave(2, 2, 2)]))
mod.update()
print("parameters", sorted((name, value.shape) for name, value in mod.get_params()[0].items()))
show("forget bias", mod.get_params()[0]["l_i2h_bias"])
mod.forward(mx.io.DataBatch([wave(1, 2, 3)], [wave(1, 2, 2)]), is_train=False)
show("another batch size", mod.get_outputs()[0])

numbers, vocabulary = mx.rnn.encode_sentences([["a", "b"], ["b", "c", "a"]], invalid_label=0, start_label=1)
print("sentences", numbers, sorted(vocabulary.items()))
# MXNet reports that it discarded no sentences.
with contextlib.redirect_stdout(None):
    sentences = mx.rnn.BucketSentenceIter(numbers, 1, [2, 4], invalid_label=0)
for batch in sorted(sentences, key=lambda each: each.bucket_key):
    print("bucket", batch.bucket_key, batch.provide_data[0].shape, batch.data[0].asnumpy().tolist(), batch.label[0].asnumpy().tolist())
