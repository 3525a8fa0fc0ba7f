"""DataLoader's whole batches equal those made item by item, and the sample is what it says."""

import unittest

import gradbook
import mxnet as mx
import numpy
from gradbook.datasets import fashion_sample
from mxnet import nd
from mxnet.gluon import data
from mxnet.gluon.data.dataloader import default_batchify_fn
from mxnet.gluon.data.vision import transforms

TRAIN, TEST = fashion_sample()


def contents(batch):
    return [(type(part), part.dtype, part.asnumpy().tolist()) for part in batch]


def first_batch(dataset, size):
    return next(iter(data.DataLoader(dataset, size)))


class Loading(unittest.TestCase):
    def test_the_sample(self):
        picture, label = TRAIN[0]
        self.assertEqual((len(TRAIN), len(TEST), picture.shape, picture.dtype), (6000, 1000, (28, 28, 1), numpy.uint8))
        self.assertEqual((label, picture.asnumpy().sum(), TEST[:5][1].tolist()), (9, 76247, [9, 2, 1, 1, 6]))

    def test_labels_are_mxnet_arrays_under_set_np(self):
        mx.npx.set_np()
        self.addCleanup(mx.npx.reset_np)
        self.assertEqual(fashion_sample()[1][:3][1].asnumpy().tolist(), [9, 2, 1])

    def test_whole_batches_equal_stacked_items(self):
        steps = [transforms.Resize(12), transforms.CenterCrop(5), transforms.ToTensor(), transforms.Normalize(0.5, 2)]
        datasets = [
            TEST.shard(3, 1).transform_first(transforms.Compose(steps)),
            data.ArrayDataset(nd.arange(8).reshape(4, 2), numpy.arange(4.0), nd.arange(4), [1, 2, 3, 4]),
        ]
        for dataset in datasets:
            rows = [2, -1, 0]
            self.assertIsNotNone(dataset._batch(rows))
            (whole,) = data.DataLoader(dataset, batch_sampler=[rows])
            self.assertEqual(contents(whole), contents(default_batchify_fn([dataset[row] for row in rows])))

    def test_the_work_of_a_batch_does_not_grow_with_its_size(self):
        def kernels(size):
            nd.waitall()
            before = gradbook.stats()["kernels_run"]
            contents(first_batch(TEST.transform_first(transforms.ToTensor()), size))
            return gradbook.stats()["kernels_run"] - before

        self.assertEqual(kernels(3), kernels(40))

    def test_subclasses_and_hooks_still_see_each_item(self):
        class Doubled(data.ArrayDataset):
            def __getitem__(self, index):
                return 2 * super().__getitem__(index)

        self.assertEqual(first_batch(Doubled(numpy.arange(3)), 3).asnumpy().tolist(), [0, 2, 4])
        seen, to_tensor = [], transforms.ToTensor()
        to_tensor.register_forward_pre_hook(lambda block, inputs: seen.append(inputs[0].shape))
        first_batch(TEST.transform_first(to_tensor), 2)
        self.assertEqual(seen, [(28, 28, 1)] * 2)

    def test_an_index_out_of_range_is_an_error(self):
        self.assertRaisesRegex(IndexError, "1000", list, data.DataLoader(TEST, batch_sampler=[[0, 1000]]))

    def test_each_picture_of_a_batch_gets_its_own_draws(self):
        pictures = data.ArrayDataset((nd.arange(48).reshape(1, 4, 4, 3) * 4).tile((24, 1, 1, 1)).astype("uint8"))
        random_steps = [
            transforms.RandomFlipLeftRight(),
            transforms.RandomFlipTopBottom(),
            transforms.RandomResizedCrop(2),
            transforms.RandomColorJitter(0.5, 0.5, 0.5, 0.5),
            transforms.RandomLighting(0.5),
            transforms.Compose([transforms.ToTensor(), transforms.RandomRotation((-30, 30))]),
        ]
        mx.random.seed(1)
        for step in random_steps:
            batch = first_batch(pictures.transform_first(step), 24).reshape(24, -1).asnumpy().tolist()
            self.assertGreater(len(set(map(tuple, batch))), 1, step.name)

    def test_no_saturation_is_grey(self):
        grey = nd.image.random_saturation(nd.array([[[200, 100, 50]]], dtype="uint8"), 0, 0)
        self.assertEqual(grey.asnumpy().tolist(), [[[124] * 3]])

    def test_the_seed_fixes_the_order(self):
        def order(seed):
            mx.random.seed(seed)
            return list(data.RandomSampler(20))

        self.assertEqual(order(1), order(1))
        self.assertNotEqual(order(1), order(2))


if __name__ == "__main__":
    unittest.main()
