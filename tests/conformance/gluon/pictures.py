"""Resizing bytes and floats, borders, rotation, and the image operators and transforms with no randomness."""
import random

import mxnet as mx
import numpy as np
from mxnet import image, nd
from mxnet.gluon.data.vision import transforms


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


def show(label, a):
    print(label, a.shape, np.dtype(a.dtype).name, a.asnumpy().ravel().tolist())


picture = nd.array((np.arange(105) ** 2 % 251).reshape(5, 7, 3), dtype="uint8")
real = picture.astype("float32")
for size in [(3, 2), (10, 9), (4, 8)]:
    show("bytes %s" % (size,), image.imresize(picture, *size)[:, :, 0])
    for interp in [0, 1, 2, 4] + [3] * (size != (4, 8)):
        show("floats %s %d" % (size, interp), image.imresize(real, *size, interp=interp)[:, :, 1] / 255)
show("keep ratio", transforms.Resize(2, keep_ratio=True)(real))
show("batch", transforms.Resize((2, 1))(nd.stack(picture, picture[::-1])))
show("crop and resize", transforms.CropResize(1, 2, 4, 3, (2, 2), 1)(picture))
show("enlarged centre", transforms.CenterCrop((4, 6))(picture)[:, :, 2])
show("border", image.copyMakeBorder(picture[:1, :1], 0, 1, 0, 0, values=(1, 2, 3)))
show("border of one value", image.copyMakeBorder(picture[:1, :1], 0, 1, 0, 0, value=9))
show("flipped", nd.image.flip_top_bottom(nd.image.flip_left_right(picture))[:2, :2])
show("lit", nd.image.adjust_lighting(real[:1, :2], (0.1, -0.2, 0.3)))
show("brighter", nd.image.random_brightness(real[:1, :2], 1.5, 1.5))
show("contrast", nd.image.random_contrast(real[:1, :2], 0.5, 0.5))
show("hue", nd.image.random_hue(real[:2, :2], 0.3, 0.3) / 255)
tensor = transforms.ToTensor()(picture)
for zoom in [{}, {"zoom_in": True}, {"zoom_out": True}]:
    show("rotated %s" % zoom, image.imrotate(tensor[:1], 30, **zoom))
show("rotated batch", image.imrotate(tensor.reshape(3, 1, 5, 7), nd.array([0, 90, -45]))[:, 0, 1])
for augmenter in [image.BrightnessJitterAug(0.5), image.ContrastJitterAug(0.5), image.SaturationJitterAug(0.5), image.HueJitterAug(0.5), image.RandomGrayAug(1), image.RandomCropAug((2, 1)),
                  image.RandomSizedCropAug((2, 1), 0.3, (0.75, 1.3), 1)]:
    random.seed(3)
    show(augmenter.dumps(), augmenter(real.copy())[:1, :2] / 255)
print([type(step).__name__ for step in image.CreateAugmenter((3, 4, 4), 5, True, True, True, True, True, 0.1, 0, 0, 0.1, 0.1, 0.1)])
