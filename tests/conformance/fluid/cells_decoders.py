"""Cells under rnn, teacher forcing, greedy and beam decoding, moving averages, plateaus and complex products."""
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


source, lengths = fluid.data("source", [None, None, 2]), fluid.data("lengths", [None], "int64")
_, states = layers.rnn(layers.LSTMCell(3), source, sequence_length=lengths, is_reverse=True)
cell = layers.GRUCell(3)


def embed(words):
    return fluid.embedding(words, [5, 2], param_attr="table")


def project(x):
    return layers.fc(x, 5, len(x.shape) - 1, "out_w", "out_b") * 6


taught, _ = layers.dynamic_decode(layers.BasicDecoder(cell, layers.TrainingHelper(source, lengths), project), states[0])
helper = layers.GreedyEmbeddingHelper(embed, lengths, 1)
greedy, _, counts = layers.dynamic_decode(layers.BasicDecoder(cell, helper, project), states[1], 3, is_test=True, return_length=True)
beams, final = layers.dynamic_decode(layers.BeamSearchDecoder(cell, 0, 1, 2, embed, project), states[0], 3, is_test=True)
attended = fluid.nets.scaled_dot_product_attention(*[layers.reshape(source, [2, 3, 2])] * 3, num_heads=2)
testing = fluid.default_main_program().clone(for_test=True)
loss = layers.mean(layers.square(states[0] - 1))
fluid.optimizer.SGD(1.0).minimize(loss)
average = fluid.optimizer.ExponentialMovingAverage(0.5)
average.update()
exe, feed = started(), {"source": wave(2, 3, 2), "lengths": np.array([3, 2])}
for value in exe.run(testing, feed, [taught.cell_outputs, greedy.sample_ids, counts, beams, final.log_probs, attended]):
    show("decoded", value)
print("losses", [exe.run(feed=feed, fetch_list=[loss])[0].item() for _ in range(3)])
with average.apply(exe):
    show("averaged", exe.run(testing, feed, [states[0]])[0])
show("restored", exe.run(testing, feed, [states[0]])[0])

with fluid.dygraph.guard(fluid.CPUPlace()):
    plateau = fluid.dygraph.ReduceLROnPlateau(1.0, decay_rate=0.5, patience=1, cooldown=1)
    for value in (3, 2, 2, 2, 2, 2, 2):
        plateau.step(layers.fill_constant([1], "float32", value))
        show("rate", plateau())
    z = fluid.dygraph.to_variable((wave(2, 2) + 1j * wave(2, 2, rate=0.2)).astype("complex128"))
    result = paddle.complex.elementwise_div(paddle.complex.matmul(z, z.real), paddle.complex.transpose(z, [1, 0]))
    show("real", result.real)
    show("imaginary", result.imag)
