"""RecordIO files, and the iterators over arrays, CSV files and pictures."""
import mxnet as mx
import numpy as np
from mxnet import gluon, nd, recordio
import struct
import zlib


def epochs(label, batches, count=3):
    for epoch in range(count):
        print(label, epoch, [(b.data[0].asnumpy().ravel().tolist(), b.label[0].shape, b.pad) for b in batches])
        batches.reset()


def png(pixels):
    chunk = lambda kind, body: struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", pixels.shape[1], pixels.shape[0], 8, 2, 0, 0, 0)) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


for handle in ["pad", "discard", "roll_over"]:
    epochs(handle, mx.io.NDArrayIter(np.arange(7), np.arange(7), 3, last_batch_handle=handle))
source = mx.io.NDArrayIter({"b": nd.arange(3), "a": np.arange(3, dtype="int32")}, [nd.ones(3), nd.ones((3, 2))], 2)
print(source.provide_data, source.provide_label, next(source))
epochs("resized", mx.io.ResizeIter(mx.io.NDArrayIter(np.arange(4), np.arange(4), 2), 3, False), 2)
with open("rows.csv", "w") as file:
    file.write("1,2\n3,4.5\n5,6\n")
epochs("csv", mx.io.CSVIter(data_csv="rows.csv", data_shape=(2,), batch_size=2))
print(mx.io.CSVIter(data_csv="rows.csv", data_shape=(1, 2), label_csv="rows.csv", label_shape=(2,), batch_size=2).provide_label)

marker = struct.pack("<I", 0xCED7230A)
records = [b"", b"abcde", marker + b"1234" + marker + b"x" + marker]
writer = recordio.MXRecordIO("plain.rec", "w")
for record in records:
    writer.write(record)
writer.close()
print(list(open("plain.rec", "rb").read()))
reader = recordio.MXRecordIO("plain.rec", "r")
print([reader.read() for _ in range(4)][1:] == records[1:] + [None])
writer = recordio.MXIndexedRecordIO("pictures.idx", "pictures.rec", "w")
for key in range(3):
    writer.write_idx(key, recordio.pack((0, [key, 0.5], key, 0), png((np.arange(27) * (key + 2)).reshape(3, 3, 3).astype("uint8"))))
writer.close()
picture, label = gluon.data.vision.ImageRecordDataset("pictures.rec", flag=0)[2]
print(picture.shape, picture.asnumpy().ravel().tolist(), label.tolist())
common = dict(path_imgrec="pictures.rec", data_shape=(3, 1, 1), batch_size=2, label_width=2)
epochs("records", mx.io.ImageRecordIter(mean_r=1, std_g=2, scale=0.5, verbose=False, preprocess_threads=1, **common))
epochs("images", mx.image.ImageIter(path_imgidx="pictures.idx", mean=np.array([1, 2, 3]), **common), 2)
