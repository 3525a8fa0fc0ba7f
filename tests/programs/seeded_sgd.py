"""Prints the first 20 losses of a seeded LeNet under SGD, which every back end must agree on."""

from gradbook.datasets import fashion_sample
from mxnet import autograd, gluon, init, npx
from mxnet.gluon import nn

npx.set_np()
npx.random.seed(7)
pictures = fashion_sample()[0].take(160).transform_first(gluon.data.vision.transforms.ToTensor())
net = nn.Sequential()
net.add(
    nn.Conv2D(6, 5, padding=2, activation="relu"),
    nn.MaxPool2D(2),
    nn.Conv2D(16, 5, activation="relu"),
    nn.MaxPool2D(2),
    nn.Dense(120, activation="relu"),
    nn.Dense(84, activation="relu"),
    nn.Dense(10),
)
net.initialize(init.Xavier(magnitude=6))
trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.02})
cross_entropy = gluon.loss.SoftmaxCrossEntropyLoss()
for x, y in gluon.data.DataLoader(pictures, batch_size=8, shuffle=True):
    with autograd.record():
        loss = cross_entropy(net(x), y).mean()
    loss.backward()
    trainer.step(1)
    print(f"{loss.item():.6f}")
