"""Operators that read regions, windows and warped grids of images, with their gradients."""
import numpy as np
from mxnet import autograd, nd


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


def show(label, a):
    print(label, a.stype, a.shape, np.dtype(a.dtype).name, (a.asnumpy().astype("float64").round(5) + 0).ravel().tolist())



def check(label, function, *inputs):
    for each in inputs:
        each.attach_grad()
    with autograd.record():
        result = function(*inputs)
    result.backward(wave(*result.shape, phase=3))
    show(label, result)
    for each in inputs:
        show(label + " gradient", each.grad)


rois = nd.array([[1, 0, 1, 6, 5], [0, 2.2, -1.5, 11, 3.3], [0, 20, 20, 22, 22]])
check("pooling", lambda x: nd.ROIPooling(x, rois, (2, 2), 0.5), wave(2, 2, 3, 4))
for options in [{}, {"sample_ratio": 2, "aligned": True}, {"position_sensitive": True}]:
    check("align", lambda x, given=options: nd.contrib.ROIAlign(x, rois, (1, 2), 0.5, **given), wave(2, 4, 3, 3))
window = {"kernel": (2, 2), "stride": (2, 1), "dilate": (1, 2), "pad": (1, 0)}
check("im2col", lambda x: nd.im2col(x, **window), wave(1, 2, 3, 4))
check("col2im", lambda x: nd.col2im(x, (3, 4), **window), wave(1, 8, 4))
check("affine", lambda x: nd.GridGenerator(x, "affine", (2, 3)), wave(2, 6))
check("warp", lambda x: nd.GridGenerator(x, "warp"), wave(1, 2, 2, 3))
check("transformer", lambda x, maps: nd.SpatialTransformer(x, maps, (2, 3), "affine", "bilinear"), wave(2, 1, 3, 3), wave(2, 6) * 0.3)
check("correlation", lambda a, b: nd.Correlation(a, b, pad_size=1), wave(1, 2, 2, 3), wave(1, 2, 2, 3, phase=1))
check("differences", lambda a, b: nd.Correlation(a, b, 3, 2, 2, 2, 2, False), wave(1, 1, 4, 5), wave(1, 1, 4, 5, phase=1))
check("crop", lambda x: nd.Crop(x, offset=(1, 0), h_w=(2, 2), num_args=1), wave(1, 1, 3, 4))
show("crop like", nd.Crop(wave(1, 1, 4, 5), nd.zeros((1, 1, 2, 2)), center_crop=True, num_args=2))
