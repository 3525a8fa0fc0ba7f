"""Pictures that are written as JPEG, decoded ahead of their use, and changed at random."""

import colorsys
import copy
import pathlib
import random
import tempfile
import unittest

import mxnet as mx
import numpy as np
from mxnet import gluon, image, nd, recordio


def file_of(pixels, img_fmt=".png"):
    return recordio.unpack(recordio.pack_img((0, 0, 0, 0), pixels, img_fmt=img_fmt))[1]


class Loading(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def records(self, pictures, **options):
        with recordio.MXRecordIO(self.folder / "p.rec", "w") as records:
            for pixels in pictures:
                records.write(recordio.pack_img((0, 0, 0, 0), pixels, img_fmt=".png"))
        shape = (3, *pictures[0].shape[:2])
        batches = mx.io.ImageRecordIter(
            path_imgrec=self.folder / "p.rec", data_shape=shape, batch_size=len(pictures), **options
        )
        return next(batches).data[0].asnumpy()

    def test_jpeg_keeps_a_smooth_picture_within_a_few_levels(self):
        pixels = (np.arange(24)[:, None, None] * 2 + np.arange(17)[:, None] + np.array([0, 60, 120])).astype("uint8")
        for picture in (pixels, pixels[:, :, 0]):
            fine, coarse = (recordio.pack_img((0, 1, 0, 0), picture, quality) for quality in (95, 10))
            self.assertLess(len(coarse), len(fine))
            self.assertLessEqual(abs(recordio.unpack_img(fine)[1].astype("int32") - picture).max(), 4)

    def test_pictures_that_are_decoded_ahead_come_in_order_and_fail_in_their_turn(self):
        (self.folder / "a").mkdir()
        for level in range(9):
            (self.folder / f"a/{level}.png").write_bytes(file_of(np.full((2, 2, 3), level)) if level < 8 else b"text")
        dataset = gluon.data.vision.ImageFolderDataset(self.folder)
        order = [7, 0, 0, 3, 3, 5, 1, 8]
        batches = iter(
            gluon.data.DataLoader(dataset.transform_first(lambda picture: picture[0, 0, 0]), 2, sampler=order)
        )
        self.assertEqual([level for _ in range(3) for level in next(batches)[0].asnumpy().ravel().tolist()], order[:6])
        self.assertEqual(copy.deepcopy(dataset)[1][0].asnumpy().max(), 1)
        self.assertRaisesRegex(mx.MXNetError, "8.png: not a PNG", next, batches)
        del batches
        next(iter(gluon.data.DataLoader(dataset, 2)))
        dataset.items.reverse()
        self.assertEqual(dataset[2][0].asnumpy().max(), 6)

    def test_a_mean_picture_that_is_not_there_is_made(self):
        batch = self.records([np.full((2, 2, 3), level) for level in (10, 20, 60)], mean_img=self.folder / "mean")
        self.assertEqual(batch[:, 0, 0, 0].tolist(), [-20, -10, 30])
        self.assertEqual(nd.load(self.folder / "mean")["mean_img"].asnumpy().tolist(), [[[30, 30]] * 2] * 3)

    def test_a_seed_fixes_every_random_change(self):
        pictures = [np.arange(75).reshape(5, 5, 3) * 3] * 2
        changes = {"max_rotate_angle": 40, "max_shear_ratio": 0.5, "max_random_scale": 2, "max_aspect_ratio": 0.5}
        changes |= dict.fromkeys(("brightness", "contrast", "saturation", "pca_noise", "max_random_contrast"), 0.5)
        changes |= dict.fromkeys(("random_h", "random_s", "random_l", "max_random_illumination"), 50)
        for name, value in changes.items():
            first, again, other = (
                self.records(pictures, seed_aug=seed, **{name: value}).tolist() for seed in (1, 1, 2)
            )
            self.assertEqual(first, again, name)
            self.assertNotEqual(first, other, name)

    def test_a_change_of_lightness_keeps_hue_and_saturation(self):
        colours = [(200, 90, 60), (60, 180, 120), (100, 70, 190), (180, 60, 140)]
        changed = self.records([np.array([colours])[:, :, ::-1]], random_l=30, seed_aug=4)[0, :, 0].T.tolist()
        before, after = (
            np.array([colorsys.rgb_to_hls(*np.array(rgb) / 255) for rgb in each]) for each in (colours, changed)
        )
        shift = after[0, 1] - before[0, 1]
        self.assertGreater(abs(shift), 0.02)
        np.testing.assert_allclose(after - before, [[0, shift, 0]] * 4, atol=0.02)

    def test_boxes_follow_their_object(self):
        picture = nd.zeros((20, 30, 3), dtype="uint8")
        picture[5:15, 6:18] = 255
        random.seed(3)
        sizes = set()
        for augment in [image.DetRandomCropAug(), image.DetRandomPadAug(pad_val=0), image.DetHorizontalFlipAug(1)] * 4:
            changed, label = augment(picture, np.array([[2, 0.2, 0.25, 0.6, 0.75]], "float32"))
            (height, width), (rows, columns) = changed.shape[:2], np.nonzero(changed.asnumpy()[:, :, 0])
            box = [columns.min() / width, rows.min() / height, (columns.max() + 1) / width, (rows.max() + 1) / height]
            np.testing.assert_allclose(label, [[2, *box]], atol=1e-5)
            sizes.add((height, width))
        self.assertGreater(len(sizes), 5)


if __name__ == "__main__":
    unittest.main()
