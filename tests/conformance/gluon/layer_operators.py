"""The layer, loss and sequence operators of nd, with their gradients."""
import numpy as np
from mxnet import autograd, nd


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


def show(label, a):
    print(label, a.shape, np.dtype(a.dtype).name, a.asnumpy().ravel().tolist())


def run(label, fn, *shapes):
    inputs = [wave(*shape, phase=at) for at, shape in enumerate(shapes)]
    for x in inputs:
        x.attach_grad()
    with autograd.record():
        y = fn(*inputs)
    y.backward(wave(*y.shape, phase=5))
    show(label, y)
    for x in inputs:
        show(label + " grad", x.grad)


ids, grid, lengths = nd.array([2, 0]), nd.array([[2, 1], [0, 1]]), nd.array([2, 3])
run("softmax length", lambda x: nd.softmax(x, lengths.astype("int32"), use_length=True), (2, 4))
run("softmax temperature", lambda x: nd.softmax(x, axis=0, temperature=2.0) + nd.softmin(x), (2, 3))
run("softmax activation", lambda x: nd.SoftmaxActivation(x[0]) + nd.SoftmaxActivation(x, mode="channel")[0], (1, 2, 2))
run("hard sigmoid", lambda x: nd.hard_sigmoid(4 * x), (5,))
run("smooth l1", lambda x: nd.smooth_l1(x, scalar=1.5), (5,))
run("prelu", lambda x, g: nd.LeakyReLU(x, g, act_type="prelu"), (1, 2, 3), (2,))
show("cross entropy", nd.softmax_cross_entropy(wave(2, 3), ids))
for norm in ["null", "batch", "valid"]:
    run("output " + norm, lambda x: nd.SoftmaxOutput(x, ids, grad_scale=2, use_ignore=True, ignore_label=0, normalization=norm), (2, 3))
    run("multi output " + norm, lambda x: nd.SoftmaxOutput(x, grid, multi_output=True, use_ignore=True, ignore_label=0, normalization=norm), (2, 3, 2))
    run("kept output " + norm, lambda x: nd.SoftmaxOutput(x, grid, preserve_shape=True, normalization=norm), (2, 2, 3))
    run("make loss " + norm, lambda x: nd.MakeLoss(x, grad_scale=3, normalization=norm), (2, 3))
run("smoothed output", lambda x: nd.SoftmaxOutput(x, ids, smooth_alpha=0.2), (2, 3))
run("soft output", lambda x: nd.SoftmaxOutput(x, nd.softmax(wave(2, 3, phase=1))), (2, 3))
for head in [nd.LinearRegressionOutput, nd.MAERegressionOutput, nd.LogisticRegressionOutput]:
    run("regression", lambda x: head(x, wave(2, 3, phase=1), grad_scale=2), (2, 3))
for linear in [False, True]:
    run("svm", lambda x: nd.SVMOutput(x, ids, margin=0.7, regularization_coefficient=2, use_linear=linear), (2, 3))
for mode in ["instance", "channel", "spatial"]:
    run("l2 " + mode, lambda x: nd.L2Normalization(x, mode=mode), (2, 2, 2))
run("lrn", lambda x: nd.LRN(x, nsize=3, alpha=0.5), (1, 4, 1, 2))
run("sum pool", lambda x: nd.Pooling(x, (2, 2), "sum", stride=(2, 2), pad=(1, 0), pooling_convention="full"), (1, 1, 3, 3))
run("lp pool", lambda x: nd.Pooling(x, (2,), "lp", p_value=2), (1, 1, 4))
run("3d average", lambda x: nd.Pooling(x, (2, 2, 2), "avg", stride=(2, 1, 2), pad=(1, 0, 1), count_include_pad=False), (1, 2, 2, 2, 3))
run("channels last", lambda x: nd.Pooling(x, (2, 2), "max", layout="NHWC"), (1, 3, 2, 2))
run("3d grouped", lambda x, w: nd.Convolution(x, w, kernel=(2, 1, 2), dilate=(2, 1, 1), pad=(1, 0, 0), stride=(2, 1, 1), num_filter=2, num_group=2, no_bias=True), (2, 4, 3, 1, 2), (2, 2, 2, 1, 2))
run("upsampled", lambda a, b: nd.UpSampling(a, b, scale=2, sample_type="nearest"), (1, 1, 2, 2), (1, 1, 1, 1))
run("bilinear upsampled", lambda x, w: nd.UpSampling(x, w, scale=2, sample_type="bilinear", num_filter=1), (1, 1, 2, 2), (1, 1, 4, 4))
run("sampler", lambda x, g: nd.BilinearSampler(x, 1.3 * g), (2, 2, 2, 3), (2, 2, 1, 3))
run("adaptive", lambda x: nd.contrib.AdaptiveAvgPooling2D(x, (2, 3)), (1, 1, 3, 5))
run("resized", lambda x: nd.contrib.BilinearResize2D(x, scale_height=1.5, scale_width=0.7, align_corners=False), (1, 1, 2, 3))
print([nd.contrib.BilinearResize2D(wave(1, 1, 4, 5), mode=mode).shape for mode in ["to_even_down", "to_even_up", "to_odd_down", "to_odd_up"]])
print(nd.contrib.BilinearResize2D(wave(1, 1, 4, 5), mode="odd_scale", scale_height=2.0, scale_width=2.0).shape)
run("mask", lambda x: nd.SequenceMask(x, lengths, True, 7, 1), (2, 3, 1))
run("last", lambda x: nd.SequenceLast(x, lengths, True), (3, 2, 2))
show("whole last", nd.SequenceLast(wave(2, 3), axis=1))
run("reverse", lambda x: nd.SequenceReverse(x, lengths, True), (3, 2, 1))
show("whole reverse", nd.SequenceReverse(wave(3, 2)))
for part in nd.LayerNorm(wave(2, 3), wave(3), wave(3), output_mean_var=True) + nd.GroupNorm(wave(1, 2, 2), wave(2), wave(2), 2, output_mean_var=True):
    show("moments", part)
with autograd.train_mode():
    for part in nd.BatchNorm(wave(3, 2), wave(2), wave(2), nd.zeros(2), nd.ones(2), output_mean_var=True):
        show("batch moments", part)
