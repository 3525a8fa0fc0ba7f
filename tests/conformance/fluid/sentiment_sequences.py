"""Embeddings, sequence convolutions, LSTMs and GRUs on LoD batches from readers, and the sequence layers."""
import numpy as np
import paddle
import paddle.fluid as fluid
from paddle.fluid import layers


def wave(*shape, rate=0.7):
    return np.sin(np.arange(1, np.prod(shape) + 1) ** 1.3 * rate).reshape(shape).astype("float32")


def show(label, value):
    value = value.numpy() if hasattr(value, "numpy") else np.array(value)
    print(label, list(value.shape), str(value.dtype), value.ravel().tolist())


def started():
    exe = fluid.Executor(fluid.CPUPlace())
    exe.run(fluid.default_startup_program())
    for at, parameter in enumerate(sorted(fluid.default_main_program().all_parameters(), key=lambda p: p.name)):
        print(parameter.name, list(parameter.shape))
        if parameter.trainable:
            values = wave(*parameter.shape, rate=0.3 + at) * np.float32(0.5)
            fluid.global_scope().find_var(parameter.name).get_tensor().set(values, fluid.CPUPlace())
    return exe


words, label = layers.data("words", [1], dtype="int64", lod_level=1), layers.data("label", [1], dtype="int64")
vectors = layers.embedding(words, [9, 4], is_sparse=True)
hidden, _ = layers.dynamic_lstm(layers.fc(vectors, 8), 8)
back, _ = layers.dynamic_lstm(layers.fc([hidden, vectors], 8), 8, use_peepholes=False, is_reverse=True)
gated = layers.dynamic_gru(layers.fc(vectors, 6), 2, is_reverse=True, h_0=layers.sequence_last_step(hidden))
attention = layers.sequence_softmax(layers.fc(gated, 1, bias_attr=False))
features = [fluid.nets.sequence_conv_pool(vectors, 2, 4, act="tanh", pool_type="sqrt"), layers.sequence_pool(back, "max"),
            layers.sequence_pool(layers.elementwise_mul(layers.row_conv(gated, 1), attention, axis=0), "average")]
chances = layers.fc(features, 2, act="softmax")
loss = layers.mean(layers.cross_entropy(chances, label))
area, _, _ = layers.auc(chances, label)
one = layers.fill_constant_batch_size_like(label, [-1, 1], "int64", 1)
others = [layers.sequence_reverse(words), layers.sequence_concat([words, words * 2]), layers.sequence_enumerate(words, 2, 9),
          layers.sequence_slice(words, one, one), layers.sequence_expand_as(label, words), layers.sequence_reshape(hidden, 1)]
print("declared", [(list(each.shape), each.lod_level) for each in (vectors, hidden, gated)], list(chances.shape))
fluid.optimizer.Adagrad(layers.exponential_decay(0.1, 2, 0.5), epsilon=1e-3).minimize(loss)
exe = started()
samples = [([1, 4, 2], 0), ([3, 8], 1), ([5, 6, 7, 0], 1), ([2, 2], 0), ([8, 1, 3], 1)]
feeder, accuracy = fluid.DataFeeder([words, label], fluid.CPUPlace()), fluid.metrics.Auc("auc")
for batch in paddle.batch(paddle.reader.chain(lambda: samples, paddle.reader.firstn(lambda: samples, 1)), 3)():
    got = exe.run(feed=feeder.feed(batch), fetch_list=[loss, area, chances] + others, return_numpy=False)
    accuracy.update(np.array(got[2]), np.array([kind for _, kind in batch]))
    print("loss", np.array(got[0]).tolist(), "area", np.array(got[1]).tolist(), float(accuracy.eval()))
for tensor in got[3:]:
    show(tensor.lod(), tensor)
