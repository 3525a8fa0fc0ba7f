"""Saving and resuming, and what damaged or unfitting files do."""

import collections
import os
import pathlib
import statistics
import struct
import tempfile
import unittest

import mxnet as mx
from mxnet import autograd, gluon, image, nd, recordio
from mxnet.gluon import nn

# 16 by 8, in grey: the left half is 0 and the right half 200.
JPEG = bytes.fromhex(
    "ffd8ffe000104a46494600010100000100010000ffdb00430001010101010101010101010101010101010101010101010101010101010101"
    "010101010101010101010101010101010101010101010101010101010101010101ffc0000b080008001001011100ffc40014000100000000"
    "00000000000000000000000bffc40014100100000000000000000000000000000000ffda0008010100003f003ff3203fffd9"
)


def network(width=3):
    net = nn.HybridSequential()
    net.add(nn.Dense(width), nn.BatchNorm(), nn.Dense(1))
    return net


def train(net, trainer, steps):
    x = nd.sin(nd.arange(8)).reshape(4, 2)
    for _ in range(steps):
        with autograd.record():
            loss = ((net(x) - x[:, :1]) ** 2).mean()
        loss.backward()
        trainer.step(1)
    return values(net)


def values(net):
    return [parameter.data().asnumpy().tolist() for parameter in net.collect_params().values()]


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def truncated(self, path, length):
        path.write_bytes(path.read_bytes()[:length])
        return path


class Checkpoints(InFolder):
    def test_resumed_training_equals_unbroken_training(self):
        for name, settings in [("sgd", {"momentum": 0.9}), ("nadam", {}), ("rmsprop", {"centered": True})]:
            with self.subTest(name):
                net, twin = network(), network()
                net.initialize()
                schedule = mx.lr_scheduler.FactorScheduler(1, 0.5, base_lr=0.1)
                trainer = gluon.Trainer(
                    net.collect_params(), name, settings | {"lr_scheduler": schedule, "learning_rate": 0.1}
                )
                train(net, trainer, 2)
                net.save_parameters(self.folder / "net.params")
                trainer.save_states(self.folder / "net.states")
                twin.load_parameters(self.folder / "net.params")
                resumed = gluon.Trainer(twin.collect_params(), name)
                resumed.load_states(self.folder / "net.states")
                self.assertEqual(train(twin, resumed, 2), train(net, trainer, 2))

    def test_a_file_that_does_not_fit_changes_no_parameter(self):
        saved, net = network(), network()
        saved.add(nn.Dense(2))
        net.add(nn.Dense(5))
        for each in (saved, net):
            each.initialize()
            each(nd.ones((1, 2)))
        before = values(net)
        saved.save_parameters(self.folder / "other.params")
        with self.assertRaisesRegex(AssertionError, r"other.params: '3.weight' has shape \(2, 1\)"):
            net.load_parameters(self.folder / "other.params")
        self.assertEqual(values(net), before)

    def test_a_save_that_fails_keeps_the_old_file(self):
        path = self.folder / "net.params"
        path.write_bytes(b"old")
        with self.assertRaisesRegex(RuntimeError, "not been initialized"):
            network().save_parameters(path)
        self.assertEqual((path.read_bytes(), os.listdir(self.folder)), (b"old", ["net.params"]))

    def test_truncated_files_are_named(self):
        net = network()
        net.initialize()
        trainer = gluon.Trainer(net.collect_params(), "adam")
        train(net, trainer, 1)
        for save, load in [(net.save_parameters, net.load_parameters), (trainer.save_states, trainer.load_states)]:
            for length in (0, 30, -9):
                save(self.folder / "cut")
                with self.assertRaisesRegex(mx.MXNetError, "cut: .+"):
                    load(self.truncated(self.folder / "cut", length))
        self.assertEqual(trainer.optimizer.num_update, 1)

    def test_states_of_another_network_are_refused(self):
        trainers = []
        for net in (network(1), network(3)):
            net.initialize()
            trainers.append(gluon.Trainer(net.collect_params(), "adam"))
            train(net, trainers[-1], 1)
        trainers[0].save_states(self.folder / "narrow.states")
        with self.assertRaisesRegex(mx.MXNetError, "narrow.states: .*shape"):
            trainers[1].load_states(self.folder / "narrow.states")


class Pictures(InFolder):
    def test_png_round_trip(self):
        pixels = (nd.arange(24) * 9).reshape(2, 4, 3).astype("uint8").asnumpy()
        record = recordio.pack_img((0, 2.5, 7, 0), pixels, img_fmt=".png")
        header, unpacked = recordio.unpack_img(record)
        self.assertEqual((header.label, header.id, unpacked.tolist()), (2.5, 7, pixels.tolist()))
        self.assertEqual(image.imdecode(recordio.unpack(record)[1]).asnumpy().tolist(), pixels[:, :, ::-1].tolist())

    def test_jpeg_is_decoded_and_turned_upright(self):
        self.assertEqual(image.imdecode(JPEG)[3, 7:9].asnumpy().tolist(), [[0] * 3, [200] * 3])
        exif = b"Exif\0\0II" + struct.pack("<HIHHHIII", 42, 8, 1, 274, 3, 1, 6, 0)
        turned = image.imdecode(JPEG[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + JPEG[2:], flag=0)
        self.assertEqual((turned.shape, turned[7:9, 3, 0].asnumpy().tolist()), ((16, 8, 1), [0, 200]))

    def test_damaged_pictures_are_named(self):
        png = recordio.unpack(recordio.pack_img((0, 0, 0, 0), [[1, 2], [3, 4]], img_fmt=".png"))[1]
        for content, cause in [(png[:45], "PNG"), (JPEG[:-8], "JPEG"), (JPEG[:40], "JPEG"), (b"", "not a PNG or JPEG")]:
            (self.folder / "bad.png").write_bytes(content)
            with self.assertRaisesRegex(mx.MXNetError, f"bad.png: .*{cause}"):
                image.imread(self.folder / "bad.png")

    def test_a_folder_of_pictures(self):
        for name in ("b/1.JPG", "a/2.jpeg", "a/notes.txt"):
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_bytes(JPEG)
        with self.assertWarnsRegex(UserWarning, "notes.txt"):
            dataset = gluon.data.vision.ImageFolderDataset(self.folder)
        pictures, labels = next(iter(gluon.data.DataLoader(dataset, 2)))
        self.assertEqual(
            (dataset.synsets, pictures.shape, labels.asnumpy().tolist()), (["a", "b"], (2, 8, 16, 3), [0, 1])
        )


class Tables(InFolder):
    def test_csv_as_a_spreadsheet_saves_it(self):
        (self.folder / "t.csv").write_bytes(b"\xef\xbb\xbf1, 2\r\n3,4\r\n\r\n")
        batch = next(mx.io.CSVIter(data_csv=self.folder / "t.csv", data_shape=(2,), batch_size=2))
        self.assertEqual(batch.data[0].asnumpy().tolist(), [[1, 2], [3, 4]])

    def test_a_bad_line_is_named(self):
        for content in ("1,2\n3\n", "1,2\n3,x\n"):
            (self.folder / "t.csv").write_text(content)
            with self.assertRaisesRegex(mx.MXNetError, "t.csv, line 2"):
                mx.io.CSVIter(data_csv=self.folder / "t.csv", data_shape=(2,), batch_size=1)

    def test_a_truncated_record_is_named(self):
        for length in (5, 12):
            with recordio.MXRecordIO(self.folder / "r.rec", "w") as records:
                records.write(b"0123456789")
            with recordio.MXRecordIO(self.truncated(self.folder / "r.rec", length), "r") as records:
                self.assertRaisesRegex(mx.MXNetError, "r.rec: ", records.read)


class Wavy(mx.optimizer.SGD):
    def __init__(self, curve, **options):
        super().__init__(**options)
        self.curve, self.recent = curve, collections.deque([1.5], maxlen=3)


class OwnOptimizers(unittest.TestCase):
    def restored(self, curve):
        updater = mx.optimizer.Updater(mx.optimizer.SGD())
        updater.set_states(mx.optimizer.Updater(Wavy(curve)).get_states(dump_optimizer=True))
        return updater.optimizer

    def test_containers_load_and_a_function_needs_trust(self):
        self.assertEqual(self.restored(None).recent, collections.deque([1.5]))
        self.assertRaisesRegex(ValueError, "statistics.mean.*GRADBOOK_TRUST_STATES", self.restored, statistics.mean)
        self.addCleanup(os.environ.pop, "GRADBOOK_TRUST_STATES")
        os.environ["GRADBOOK_TRUST_STATES"] = "1"
        self.assertIs(self.restored(statistics.mean).curve, statistics.mean)


if __name__ == "__main__":
    unittest.main()
