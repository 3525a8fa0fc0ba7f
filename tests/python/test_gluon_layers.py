"""What MXNet cannot be the oracle for: what it lacks or gets wrong, and what is random."""

import copy
import math
import unittest

import mxnet as mx
from mxnet import autograd, gluon, nd
from mxnet.gluon import nn, rnn


def wave(*shape):
    return nd.sin(1.7 * nd.arange(math.prod(shape)) + 0.3).reshape(shape)


def gradient(function, x):
    x = x.copy()
    x.attach_grad()
    with autograd.record():
        y = function(x)
    y.backward()
    return y, x.grad


class Layers(unittest.TestCase):
    def assertClose(self, a, b):
        self.assertEqual(a.shape, b.shape)
        self.assertLess((a - b).abs().max().asscalar(), 1e-5)

    def test_selu_has_the_slope_of_its_values(self):
        y, slope = gradient(nn.SELU(), nd.array([-3, -0.5]))
        self.assertClose(slope, y + 1.0507009873554805 * 1.6732632423543772)

    def test_3d_transposed_convolution_is_the_gradient_of_convolution(self):
        options = dict(kernel=(3, 1, 2), stride=(2, 1, 1), pad=(1, 0, 0), num_group=2, no_bias=True)
        weight, x = wave(4, 1, 3, 1, 2), wave(2, 2, 4, 1, 3)
        head = wave(*nd.Convolution(x, weight, **options).shape)
        _, expected = gradient(lambda x: nd.Convolution(x, weight, **options) * head, x)
        self.assertClose(nd.Deconvolution(head, weight, adj=(1, 0, 0), **options), expected)

    def test_channels_last_is_channels_first_transposed(self):
        last, first = nn.Conv2D(2, (2, 1), layout="NHWC"), nn.Conv2D(2, (2, 1), in_channels=3)
        for layer in (last, first):
            layer.initialize()
        y = last(wave(1, 3, 2, 3))
        first.weight.set_data(last.weight.data().transpose((0, 3, 1, 2)))
        self.assertClose(y, first(wave(1, 3, 2, 3).transpose((0, 3, 1, 2))).transpose((0, 2, 3, 1)))

    def test_same_pooling_keeps_a_last_window(self):
        pooled = nd.Pooling(-nd.arange(6).reshape(1, 1, 6), (3,), stride=(2,), pooling_convention="same")
        self.assertEqual(pooled.asnumpy().tolist(), [[[0, -2, -4]]])

    def test_a_short_sequence_in_a_batch_is_as_it_is_alone(self):
        lstm = rnn.LSTM(3, 2, bidirectional=True, projection_size=2, use_sequence_length=True)
        lstm.initialize(mx.init.Uniform(1))
        x = wave(3, 2, 2)
        outputs, states = lstm(x, lstm.begin_state(2), nd.array([3, 2]))
        alone, alone_states = lstm(x[:2, 1:], lstm.begin_state(1), nd.array([2]))
        self.assertClose(outputs[:, 1:], nd.concat(alone, nd.zeros((1, 1, 4)), dim=0))
        for state, expected in zip(states, alone_states, strict=True):
            self.assertClose(state[:, 1:], expected)

    def test_the_memory_of_an_lstm_can_be_limited(self):
        lstm = rnn.LSTM(1, state_clip_min=-0.5, state_clip_max=0.5)
        lstm.initialize("ones")
        self.assertEqual(lstm(nd.ones((3, 1, 1)), lstm.begin_state(1))[1][1].asscalar(), 0.5)

    def test_labels_too_long_for_ctc_have_infinite_loss_and_spoil_no_gradient(self):
        loss, slope = gradient(lambda x: gluon.loss.CTCLoss()(x, nd.array([[0, 0], [1, -1]])), wave(2, 2, 3))
        self.assertEqual([math.isinf(value) for value in loss.asnumpy().tolist()], [True, False])
        self.assertEqual([size > 0 for size in slope.abs().sum(axis=(1, 2)).asnumpy().tolist()], [False, True])
        self.assertEqual(slope[0].abs().sum().asscalar(), 0)

    def test_dropout_and_zoneout_act_only_in_training(self):
        cell = rnn.ZoneoutCell(rnn.RNNCell(400), zoneout_outputs=0.25)
        cell.initialize()
        for layer in (nn.Dropout(0.25), lambda x: cell.unroll(1, [x])[0][0]):
            mx.random.seed(1)
            self.assertEqual((layer(nd.ones((1, 400))) == 0).sum().asscalar(), 0)
            with autograd.train_mode():
                self.assertAlmostEqual((layer(nd.ones((1, 400))) == 0).mean().asscalar(), 0.25, delta=0.08)

    def test_langevin_noise_has_the_variance_of_the_rate(self):
        mx.random.seed(1)
        weight = nd.zeros(2000)
        mx.optimizer.get_updater(mx.optimizer.SGLD(learning_rate=0.25))(0, nd.ones(2000) * 8, weight)
        self.assertAlmostEqual(weight.mean().asscalar(), -1, delta=0.05)
        self.assertAlmostEqual(weight.asnumpy().var(), 0.25, delta=0.04)

    def test_a_deep_copy_trains_apart(self):
        net = nn.Dense(1, in_units=1, use_bias=False)
        net.initialize("ones")
        twin = copy.deepcopy(net)
        gradient(twin, nd.ones((1, 1)))
        gluon.Trainer(twin.collect_params(), "sgd", {"learning_rate": 0.5}).step(1)
        self.assertEqual([each.weight.data().asscalar() for each in (net, twin)], [1, 0.5])

    def test_a_stale_gradient_stops_the_whole_step(self):
        net = nn.Sequential()
        net.add(nn.Dense(1, in_units=1), nn.Dense(1, in_units=1))
        net.initialize("ones")
        gradient(net[0], nd.ones((1, 1)))
        self.assertRaisesRegex(UserWarning, "ignore_stale_grad", gluon.Trainer(net.collect_params(), "sgd").step, 1)
        self.assertEqual(net[0].weight.data().asscalar(), 1)


class Updates(unittest.TestCase):
    def test_updating_all_weights_at_once_equals_updating_each(self):
        def trained(kind):
            weights = [
                gluon.Parameter(name, shape=(2,), lr_mult=len(name), wd_mult=3 / len(name)) for name in "a bb".split()
            ]
            for weight in weights:
                weight.initialize("ones")
            schedule = mx.lr_scheduler.FactorScheduler(1, 0.5, base_lr=0.1)
            trainer = gluon.Trainer(weights, kind(learning_rate=0.1, lr_scheduler=schedule, wd=0.1, clip_gradient=0.9))
            for used in (weights, weights, weights[1:], weights, weights):
                with autograd.record():
                    loss = sum(weight.data() ** 2 for weight in used)
                loss.backward()
                trainer.step(2, ignore_stale_grad=True)
            return [weight.data().asnumpy().tolist() for weight in weights]

        for kind in (mx.optimizer.SGD, mx.optimizer.Adam):
            # A subclass takes the weights one at a time.
            self.assertEqual(trained(kind), trained(type("Subclass", (kind,), {})))


if __name__ == "__main__":
    unittest.main()
