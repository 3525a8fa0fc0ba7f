"""The built-in readers: ImageRecordIter's fixed changes, its mean picture, ImageDetIter and MNISTIter."""
import os
import struct
import tempfile
import zlib
import mxnet as mx
import numpy as np

folder = tempfile.TemporaryDirectory()
path = lambda name: os.path.join(folder.name, name)


def show(label, a):
    print(label, a.shape, np.dtype(a.dtype).name, a.asnumpy().tolist())


def png(pixels):
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    chunks = b"IHDR" + struct.pack(">2I5B", 4, 4, 8, 2, 0, 0, 0), b"IDAT" + rows, b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)


def write(name, labels):
    records = mx.recordio.MXRecordIO(path(name), "w")
    for at, label in enumerate(labels):
        pixels = (np.arange(48).reshape(4, 4, 3) * (at + 3) % 256).astype("uint8")
        records.write(mx.recordio.pack((0, label, at, 0), png(pixels)))
    records.close()


write("plain.rec", [0, 1])
mx.nd.save(path("mean.bin"), {"mean_img": mx.nd.arange(12).reshape(3, 2, 2)})
common = dict(path_imgrec=path("plain.rec"), data_shape=(3, 2, 2), batch_size=2, preprocess_threads=1, verbose=False)
for options in [
    dict(rotate=90, fill_value=7),
    dict(rotate_list="180", mirror=True),
    dict(min_crop_size=4, max_crop_size=4, inter_method=0),
    dict(min_random_scale=0.5, max_random_scale=0.5),
    dict(mean_img=path("mean.bin"), scale=0.5, std_g=2),
]:
    show(sorted(options), next(mx.io.ImageRecordIter(**common, **options)).data[0])
levels = mx.io.ImageRecordUInt8Iter(**common)
levels.next()
show("levels", levels.getdata())
show("labels", levels.getlabel())

write("boxes.rec", [[2, 5, 1, 0.25, 0, 0.5, 0.75], [3, 5, 9, 0, 0, 0, 1, 1, 2, 0.5, 0.5, 0.75, 1]])
steps = [mx.image.DetHorizontalFlipAug(1), *mx.image.CreateDetAugmenter((3, 2, 2), inter_method=0)]
boxes = mx.image.ImageDetIter(2, (3, 2, 2), path("boxes.rec"), aug_list=steps)
batch = boxes.next()
print(boxes.label_shape, tuple(boxes.provide_label[0]))
show("pictures", batch.data[0])
show("boxes", batch.label[0])

with open(path("images"), "wb") as file:
    file.write(struct.pack(">4I", 2051, 5, 1, 2) + bytes(range(0, 250, 25)))
with open(path("labels"), "wb") as file:
    file.write(struct.pack(">2I", 2049, 5) + bytes(range(5)))
for flat in (False, True):
    for batch in mx.io.MNISTIter(image=path("images"), label=path("labels"), batch_size=2, shuffle=False, flat=flat, silent=True):
        show("digits", batch.data[0])
        show("labels", batch.label[0])
folder.cleanup()
