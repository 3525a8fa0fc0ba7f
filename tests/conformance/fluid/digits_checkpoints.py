"""A convolutional classifier fed by loaders, then saved and loaded in every form."""
import os
import tempfile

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


image, label = fluid.data("image", [None, 1, 8, 8]), fluid.data("label", [None, 1], "int64")
maps = fluid.nets.simple_img_conv_pool(image, 2, 3, 2, 2, conv_padding="SAME", act="tanh")
maps = layers.batch_norm(layers.conv2d(maps, 2, 2, 2, [0, 1, 1, 0], bias_attr=False), act="relu")
maps = layers.conv2d_transpose(maps, 1, filter_size=2, stride=2)
chances = layers.fc(layers.layer_norm(maps), 3, act="softmax")
loss, hits = layers.mean(layers.cross_entropy(chances, label)), layers.accuracy(chances, label, k=2)
print("declared", list(maps.shape), list(chances.shape))
main = fluid.default_main_program()
testing = main.clone(for_test=True)
fluid.optimizer.Adam(0.05, epsilon=1e-3).minimize(loss)
exe, pixels, kinds = started(), wave(6, 1, 8, 8), np.arange(6).reshape(6, 1) % 3
loader = fluid.io.DataLoader.from_generator([image, label], capacity=2)
loader.set_sample_generator(lambda: zip(pixels, kinds), 3, places=fluid.cpu_places(1))
for batch in loader():
    print("train", [each.tolist() for each in exe.run(fluid.CompiledProgram(main), batch, [loss, hits])])
feed = {"image": pixels, "label": kinds}
show("test", exe.run(testing, feed, [loss])[0])
with tempfile.TemporaryDirectory() as folder:
    def inside(name):
        return os.path.join(folder, name)

    fluid.io.save_persistables(exe, inside("each"))
    fluid.io.save_persistables(exe, inside("one"), filename="all")
    fluid.save(main, inside("pickled/model"))
    fluid.io.save_inference_model(inside("model"), ["image"], [chances], exe, params_filename="weights")
    print(len(os.listdir(inside("each"))), os.path.getsize(inside("one/all")), sorted(os.listdir(inside("model"))))
    for load in (lambda: fluid.io.load_persistables(exe, inside("each")), lambda: fluid.io.load_persistables(exe, inside("one"), main, "all"),
                 lambda: fluid.load(main, inside("pickled/model"), exe),
                 lambda: fluid.io.set_program_state(main, fluid.io.load_program_state(inside("pickled/model")))):
        load()
        print("resumed", [exe.run(main, feed, [loss])[0].item() for _ in range(2)])
    with fluid.scope_guard(fluid.Scope()):
        program, feeds, fetches = fluid.io.load_inference_model(inside("model"), exe, params_filename="weights")
        show(feeds, exe.run(program, {"image": pixels[:2]}, fetches)[0])
    with fluid.dygraph.guard(fluid.CPUPlace()):
        net = fluid.dygraph.Linear(2, 1, fluid.initializer.Constant(0.5))
        adam = fluid.optimizer.Adam(fluid.dygraph.ExponentialDecay(0.1, 1, 0.5), parameter_list=net.parameters())
        x = fluid.dygraph.to_variable(wave(3, 2))
        for step in range(4):
            cost = layers.mean(layers.square(net(x) - 1))
            cost.backward()
            adam.minimize(cost)
            show("dygraph", net.weight)
            if step == 0:
                fluid.save_dygraph(net.state_dict(), inside("dynamic"))
                fluid.save_dygraph(adam.state_dict(), inside("dynamic"))
            if step == 2:
                parameters, states = fluid.load_dygraph(inside("dynamic"))
                net.set_dict(parameters)
                adam.set_dict(states)
        fluid.dygraph.TracedLayer.trace(net, [x])[1].save_inference_model(inside("traced"))
    program, feeds, fetches = fluid.io.load_inference_model(inside("traced"), exe)
    show("traced", exe.run(program, {feeds[0]: wave(3, 2)}, fetches)[0])

with fluid.program_guard(fluid.Program(), fluid.Program()):
    reader = layers.py_reader(2, [[-1, 2]], ["float32"])
    total = layers.reduce_sum(layers.read_file(reader))
    reader.decorate_tensor_provider(lambda: ([wave(size, 2)] for size in (1, 2)))
    exe.run(fluid.default_startup_program())
    reader.start()
    try:
        while True:
            show("read", exe.run(fetch_list=[total])[0])
    except fluid.core.EOFException:
        reader.reset()
