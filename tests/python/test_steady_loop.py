"""A training loop that has seen its batch shapes compiles nothing, allocates nothing, and holds no more memory."""

import gc
import unittest

import gradbook
from gradbook.datasets import fashion_sample
from mxnet import autograd, gluon, init, np, npx
from mxnet.gluon import nn
from mxnet.lr_scheduler import CosineScheduler

npx.set_np()
ON_CPU = gradbook.device().startswith("cpu")
SETUP_WORK = ("plans_compiled", "kernels_compiled", "buffers_allocated")


def stepper(net, loss, optimizer, settings):
    net.initialize(init.Xavier())
    trainer = gluon.Trainer(net.collect_params(), optimizer, settings)

    def step(x, y):
        with autograd.record():
            value = loss(net(x), y).mean()
        value.backward()
        trainer.step(1)
        return value

    return step


def growth(before, names):
    now = gradbook.stats()
    return {name: now[name] - before[name] for name in names}


class SteadyLoop(unittest.TestCase):
    def check_lenet(self, optimizer, settings, most_kernels):
        net = nn.Sequential()
        net.add(nn.Conv2D(6, 5, padding=2, activation="relu"), nn.MaxPool2D(2), nn.Conv2D(16, 5, activation="relu"))
        net.add(nn.MaxPool2D(2), nn.Dense(120, activation="relu"), nn.Dense(84, activation="relu"), nn.Dense(10))
        step = stepper(net, gluon.loss.SoftmaxCrossEntropyLoss(), optimizer, settings)
        # Each epoch has one batch of 4 and one of 2.
        pictures = fashion_sample()[0].take(6).transform_first(gluon.data.vision.transforms.ToTensor())
        batches = gluon.data.DataLoader(pictures, batch_size=4, shuffle=True)

        def train(epochs):
            return [step(x, y).item() for _ in range(epochs) for x, y in batches]

        train(2)
        before = gradbook.stats()
        losses = train(3)
        self.assertEqual(growth(before, SETUP_WORK), dict.fromkeys(SETUP_WORK, 0))
        self.assertEqual(len(set(losses)), 6)
        kernels = growth(before, ["kernels_run"])["kernels_run"] / len(losses)
        self.assertTrue(10 <= kernels <= most_kernels, f"{kernels} kernels a step")

    def test_lenet_with_sgd(self):
        self.check_lenet("sgd", {"learning_rate": 0.01}, most_kernels=45 if ON_CPU else 50)

    def test_lenet_with_adam_and_a_schedule(self):
        # A WebGPU kernel binds at most eight buffers, so there an update of Adam takes several.
        self.check_lenet("adam", {"lr_scheduler": CosineScheduler(20, 0.001)}, most_kernels=45 if ON_CPU else 70)

    def test_memory_is_flat_over_ten_thousand_steps(self):
        step = stepper(nn.Dense(1, use_bias=False), gluon.loss.L2Loss(), "sgd", {"learning_rate": 0.01})
        x, y = np.array([[1.0, 2.0], [3.0, -1.0]]), np.array([5.0, 1.0])

        def train(steps):
            # Reading only now and then also checks that unread steps do not pile up.
            for _ in range(steps - 1):
                step(x, y)
            loss = step(x, y).item()
            gc.collect()
            return loss

        train(10)
        train(10)
        before, objects = gradbook.stats(), len(gc.get_objects())
        losses = [train(1000) for _ in range(10)]
        flat = (*SETUP_WORK, "bytes_in_use", "bytes_pooled")
        self.assertEqual(growth(before, flat), dict.fromkeys(flat, 0))
        self.assertLess(len(gc.get_objects()) - objects, 100)
        self.assertLess(losses[-1], 1e-6)


if __name__ == "__main__":
    unittest.main()
