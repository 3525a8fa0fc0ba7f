"""Every optimizer and schedule, regularizers, clipping, weight normalization, and gradients of gradients."""
import numpy as np
import paddle.fluid as fluid
from paddle.fluid import layers, optimizer


def wave(*shape, rate=0.7):
    return np.sin(np.arange(1, np.prod(shape) + 1) ** 1.3 * rate).reshape(shape).astype("float32")


def show(label, value):
    value = value.numpy() if hasattr(value, "numpy") else np.array(value)
    print(label, list(value.shape), str(value.dtype), value.ravel().tolist())


makers = {
    "adagrad": lambda: optimizer.Adagrad(layers.natural_exp_decay(0.3, 2, 0.5), initial_accumulator_value=0.1),
    "decayed": lambda: optimizer.DecayedAdagrad(layers.inverse_time_decay(0.1, 2, 0.5, True)),
    "adamax": lambda: optimizer.Adamax(layers.polynomial_decay(0.1, 2, 0.01, 2.0, True)),
    "adadelta": lambda: optimizer.Adadelta(0.5, 1e-2),
    "rmsprop": lambda: optimizer.RMSPropOptimizer(layers.cosine_decay(0.05, 1, 4), momentum=0.5, centered=True),
    "ftrl": lambda: optimizer.Ftrl(0.2, 0.05, 0.05),
    "lamb": lambda: optimizer.LambOptimizer(layers.linear_lr_warmup(layers.piecewise_decay([3], [0.1, 0.02]), 2, 0.01, 0.1)),
    "lars": lambda: optimizer.LarsMomentum(layers.noam_decay(4, 2), 0.9, 0.1, 0.01),
    "by value": lambda: optimizer.SGD(0.2, regularization=fluid.regularizer.L1Decay(0.1), grad_clip=fluid.clip.GradientClipByValue(0.2)),
    "by norm": lambda: optimizer.Momentum(layers.piecewise_decay([1, 2], [0.3, 0.2, 0.1]), 0.5, grad_clip=fluid.clip.GradientClipByNorm(0.3)),
}
exe = fluid.Executor(fluid.CPUPlace())
first = fluid.initializer.NumpyArrayInitializer
for label, make in makers.items():
    with fluid.program_guard(fluid.Program(), fluid.Program()), fluid.unique_name.guard(), fluid.scope_guard(fluid.Scope()):
        x = fluid.data("x", [None, 3])
        bias = fluid.ParamAttr(initializer=first(wave(2)), learning_rate=2.0, regularizer=fluid.regularizer.L2Decay(0.2))
        hidden = layers.fc(x, 2, param_attr=fluid.WeightNormParamAttr(1, initializer=first(wave(3, 2))), bias_attr=bias)
        loss = layers.mse_loss(hidden, x[:, :2] * 2)
        make().minimize(loss)
        exe.run(fluid.default_startup_program())
        print(label, [exe.run(feed={"x": wave(4, 3, rate=0.4)}, fetch_list=[loss])[0].item() for _ in range(5)])
        print(sorted(each.name for each in fluid.default_main_program().list_vars() if each.name.startswith("fc_0.b_0_") and each.persistable))

x = fluid.data("x", [2, 3])
x.stop_gradient = False
middle = layers.square(x)
slope, inner = fluid.gradients(middle * x, [x, middle], layers.assign(wave(2, 3, rate=0.1)))
curve, = fluid.gradients(layers.square(slope), x)
for value in exe.run(feed={"x": wave(2, 3)}, fetch_list=[slope, inner, curve]):
    show("gradient", value)
