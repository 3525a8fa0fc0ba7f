"""Training goes on from parameters and Trainer states that MXNet wrote."""
import os

from mxnet import autograd, gluon, nd

stem = os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "files", "dense_adam")
net = gluon.nn.Dense(2)
net.load_parameters(stem + ".params")
trainer = gluon.Trainer(net.collect_params(), "adam")
trainer.load_states(stem + ".states")
for step in range(3):
    with autograd.record():
        loss = ((net(nd.arange(6).reshape(2, 3)) - nd.array([[1, -2]])) ** 2).sum()
    loss.backward()
    trainer.step(2)
    print(trainer.optimizer.num_update, trainer.learning_rate, net.weight.data().asnumpy().tolist())
