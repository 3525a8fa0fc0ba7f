"""Each reader, on seeded changes to a sound file: it reads the file, or names it with a cause."""

import gzip
import os
import pathlib
import pickle
import random
import struct
import tempfile
import unittest
import warnings
import zipfile
import zlib

import _gradbook
import mxnet as mx
import numpy as np
from gradbook import safetensors
from mxnet import gluon, nd, recordio, sym
from mxnet.contrib.text import embedding

TRIALS = int(os.environ.get("GRADBOOK_TRIALS", 25))
PIXELS = np.arange(192).reshape(8, 8, 3).astype("uint8")
WORDS = [b"\xff" * 8, b"\xff\xff\xff\x7f", bytes(4), b"-1", b"1e99", b"99999999999", b"\n", b"[", b'"', b"null"]


def changed(data, draws):
    at = draws.randrange(len(data))
    word = draws.choice([*WORDS, *[draws.randbytes(1)] * 8, data[draws.randrange(len(data)) :][:8]])
    return draws.choice([data[:at], data[:at] + word + data[at:], *[data[:at] + word + data[at + len(word) :]] * 4])


def packed(img_fmt):
    return recordio.pack_img((0, 1, 0, 0), PIXELS, img_fmt=img_fmt)


def schedule(update):
    return 0.25


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.path = self.folder / "suspect"
        self.enterContext(warnings.catch_warnings(action="ignore"))

    def trainer(self, **settings):
        weight = gluon.Parameter("weight", shape=2)
        weight.initialize()
        trainer = gluon.Trainer([weight], "adam", settings)
        with mx.autograd.record():
            loss = weight.data() * 2
        loss.backward()
        trainer.step(1)
        return trainer

    def csv(self, path):
        return next(mx.io.CSVIter(data_csv=path, data_shape=(2,), batch_size=2)).data[0].asnumpy().tolist()

    def libsvm(self, path):
        return next(mx.io.LibSVMIter(data_libsvm=path, data_shape=(2,), batch_size=2)).data[0].asnumpy().tolist()

    def vectors(self, path):
        return embedding.CustomEmbedding(path).get_vecs_by_tokens(["a", "é"]).asnumpy().tolist()


class Changes(InFolder):
    def check(self, read, sound=None):
        sound, draws, refusals = sound or self.path.read_bytes(), random.Random(6), 0
        self.path.write_bytes(sound)
        read(self.path)
        for _ in range(TRIALS):
            self.path.write_bytes(data := changed(sound, draws))
            try:
                read(self.path)
            except Exception as error:
                refusals += 1
                self.assertIsInstance(error, (mx.MXNetError, ValueError, AssertionError), data)
                self.assertRegex(str(error), r"suspect\W+\w", data)
        self.assertGreater(refusals, 0)

    def test_arrays(self):
        table = nd.array([[0, 1], [0, 0], [2, 3]])
        nd.save(self.path, {kind: table.tostype(kind) for kind in ("default", "csr", "row_sparse")})
        self.check(lambda path: [each.asnumpy() for each in dict(nd.load(path)).values() if each.size < 1000])

    def test_safetensors(self):
        safetensors.save(self.path, {"a": nd.ones((2, 3)), "b": nd.arange(2, dtype="int64")})
        self.check(safetensors.load)

    def test_graphs(self):
        first, _ = sym.split(sym.BatchNorm(sym.var("data", shape=(2, 4), dtype="float32")), num_outputs=2)
        sym.contrib.foreach(lambda x, total: (x, total + x), first, sym.var("total"))[1].save(self.path)
        self.check(sym.load)

    def test_optimizer_states(self):
        trainer = self.trainer()
        trainer.save_states(self.path)
        self.check(trainer.load_states)

    def test_idx(self):
        (self.folder / "labels").write_bytes(struct.pack(">2I", 2049, 2) + bytes(2))
        sound = struct.pack(">4I", 2051, 2, 2, 2) + bytes(8)
        self.check(lambda path: mx.io.MNISTIter(image=path, label=self.folder / "labels", batch_size=1), sound)

    def test_records(self):
        with recordio.MXRecordIO(self.path, "w") as records:
            records.write(packed(".png"))
            records.write(packed(".jpg"))
        self.check(lambda path: list(mx.io.ImageRecordIter(path_imgrec=path, data_shape=(3, 2, 2), batch_size=1)))

    def test_record_indices(self):
        (self.folder / "r.rec").write_bytes(b"")
        self.check(lambda path: recordio.MXIndexedRecordIO(path, self.folder / "r.rec", "r").close(), b"0\t0\n1\t24\n")

    def test_pictures(self):
        for img_fmt in (".png", ".jpg"):
            self.check(lambda path: mx.image.imread(path).asnumpy(), recordio.unpack(packed(img_fmt))[1])

    def test_text(self):
        self.check(self.csv, b"1,2.5\n-3,4e2\n")
        self.check(self.libsvm, b"1 0:1 1:2\n0 qid:1 1:4 # note\n")
        self.check(self.vectors, b"2 2\na 1 2\nb 3 4\n")


class Claims(InFolder):
    def test_a_size_that_the_file_cannot_hold_is_refused(self):
        png, jpeg = (recordio.unpack(packed(img_fmt))[1] for img_fmt in (".png", ".jpg"))
        header, frame = b"IHDR" + struct.pack(">2I", 15000, 15000) + png[24:29], jpeg.index(b"\xff\xc0") + 5
        arrays = struct.pack("<3Q3Iq3I", 0x112, 0, 1, 0xF993FAC9, 0, 1, 1 << 27, 1, 0, 0)
        for read, data, cause in [
            (mx.image.imread, png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:], "too short"),
            (mx.image.imread, jpeg[:frame] + struct.pack(">2H", 15000, 15000) + jpeg[frame + 4 :], "too short"),
            (nd.load, arrays, "ends too early"),
            (
                lambda path: recordio.MXRecordIO(path, "r").read(),
                struct.pack("<2I", 0xCED7230A, 1 << 28),
                "ends inside",
            ),
            (self.trainer().load_states, b"\x80\x05\x96" + struct.pack("<Q", 1 << 40), "not complete"),
            (sym.load, sym.split(sym.var("x"), 2).tojson().replace('"2"', '"9999999999"').encode(), "65,536 outputs"),
            (sym.load, b"[" * 100000, "not a symbol's JSON"),
        ]:
            self.path.write_bytes(data)
            self.assertRaisesRegex(mx.MXNetError, f"suspect.*{cause}", read, self.path)

    def test_a_gzip_file_must_be_whole(self):
        self.assertRaisesRegex(ValueError, "not a complete gzip", _gradbook.gunzip, gzip.compress(bytes(99))[:-5])

    def test_optimizer_states_call_no_library(self):
        made = self.folder / "made"
        for module, name in [("os", "mkdir"), ("__main__", "os.mkdir"), ("mxnet.optimizer.base", "register")]:
            call = b"\x80\x04" + f"c{module}\n{name}\n".encode() + pickle.dumps((str(made),), 2)[2:-1] + b"R."
            self.path.write_bytes(call)
            self.assertRaisesRegex(mx.MXNetError, "could run code", self.trainer().load_states, self.path)
        self.assertFalse(made.exists())

    def test_optimizer_states_may_hold_the_programs_own_schedule(self):
        self.trainer(lr_scheduler=schedule, wd=np.float32(0.5)).save_states(self.path)
        resumed = self.trainer()
        resumed.load_states(self.path)
        self.assertEqual((resumed.learning_rate, resumed.optimizer.wd), (0.25, 0.5))

    def test_an_archive_gives_only_the_file_that_was_asked_for(self):
        (self.folder / "fasttext").mkdir()
        with zipfile.ZipFile(self.folder / "fasttext/wiki.la.zip", "w") as archive:
            for name in ("../escaped", "wiki.la.vec"):
                archive.writestr(name, "ave 1 2\n")
        embedding.FastText("wiki.la.vec", self.folder)
        self.assertEqual(os.listdir(self.folder), ["fasttext"])
        self.assertEqual(sorted(os.listdir(self.folder / "fasttext")), ["wiki.la.vec", "wiki.la.zip"])


class AsUsersSaveThem(InFolder):
    def test_marks_line_ends_and_blank_lines_change_nothing(self):
        samples = (self.csv, '1,"2"\n3,4,\n,,'), (self.libsvm, "1 0:1\t1:2\n0 0:3 1:4"), (self.vectors, "a 1 2 \né 3 4")
        for read, text in samples:
            for start, end, last in [("", "\n", ""), ("\ufeff", "\r\n", "\r\n\r\n")]:
                self.path.write_bytes((start + text.replace("\n", end) + last).encode())
                self.assertEqual(read(self.path), [[1, 2], [3, 4]])

    def test_other_forms_are_refused_with_their_cause(self):
        for read, data, cause in [
            (self.csv, "1,2\n".encode("utf-16"), "not UTF-8"),
            (self.libsvm, "1 0:1\n".encode("utf-16"), "not UTF-8"),
            (self.vectors, "é 1 2\n".encode("cp1252"), "not in utf8"),
            (self.csv, b"1,5;2,5\n", "line 1: .*semicolons"),
            (self.csv, b"x,y\n1,2\n", 'line 1: "x" is not a number'),
        ]:
            self.path.write_bytes(data)
            self.assertRaisesRegex(ValueError, f"suspect.*{cause}", read, self.path)


if __name__ == "__main__":
    unittest.main()
