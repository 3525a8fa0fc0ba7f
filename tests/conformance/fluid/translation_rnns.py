"""DynamicRNN with attention over a static input, StaticRNN, IfElse, Switch, case and py_func, with gradients."""
import numpy as np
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


source, target = (fluid.data(name, [None, 2], lod_level=1) for name in ("source", "target"))
frames = fluid.data("frames", [3, 2, 2])
frames.stop_gradient = source.stop_gradient = target.stop_gradient = False
boot, decoder = layers.sequence_last_step(source), layers.DynamicRNN()
with decoder.block():
    word, context = decoder.step_input(target), decoder.static_input(source)
    state = decoder.memory(init=boot, need_reorder=True)
    cell = decoder.memory(shape=[2], value=0.1)
    weights = layers.sequence_softmax(layers.fc(layers.tanh(context + layers.sequence_expand(state, context)), 1, bias_attr=False))
    summary = layers.sequence_pool(layers.elementwise_mul(context, layers.reshape(weights, [-1]), axis=0), "sum")
    new_state, new_cell = layers.lstm_unit(word + summary, state, cell, forget_bias=1.0)
    decoder.update_memory(state, new_state)
    decoder.update_memory(cell, new_cell)
    decoder.output(new_state)
rnn = layers.StaticRNN()
with rnn.step():
    frame = rnn.step_input(frames)
    memory = rnn.memory(shape=[-1, 2], batch_ref=frame, init_value=0.5)
    updated = layers.fc([frame, memory], 2, act="tanh")
    rnn.update_memory(memory, updated)
    rnn.step_output(updated)
loss = layers.mean(layers.square(decoder())) + layers.mean(rnn())
runs = layers.autoincreased_step_counter()
chosen = layers.create_global_var([1], 0.0, "float32", persistable=True)
with layers.Switch() as switch:
    with switch.case(runs < 2):
        layers.assign(loss * 10, chosen)
    with switch.default():
        layers.assign(loss * -1, chosen)
picked = layers.switch_case(runs, {1: lambda: frames[0] * 1, 2: lambda: frames[1] * 2}, lambda: frames[2] * 3)
rows = layers.reshape(frames, [6, 2])
split = layers.IfElse(rows[:, :1] > 0)
with split.true_block():
    split.output(split.input(rows) * 2)
with split.false_block():
    split.output(split.input(rows) - 1)
doubled = fluid.default_main_program().current_block().create_var(name="doubled", dtype="float32", shape=[6, 2])
layers.py_func(lambda x: np.array(x) * 2, rows, doubled)
fetches = {"loss": loss, "decoded": decoder(), "unrolled": rnn(), "chosen": chosen, "picked": picked, "merged": split()[0], "doubled": doubled}
fluid.optimizer.SGD(0.5).minimize(loss)
exe = started()
feed = {"source": fluid.create_lod_tensor(wave(6, 2), [[1, 3, 2]], fluid.CPUPlace()), "frames": wave(3, 2, 2),
        "target": fluid.create_lod_tensor(wave(6, 2, rate=0.2), [[2, 1, 3]], fluid.CPUPlace())}
for step in range(3):
    for label, tensor in zip(fetches, exe.run(feed=feed, fetch_list=list(fetches.values()), return_numpy=False)):
        show(label, tensor)
