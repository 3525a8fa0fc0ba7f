"""How layers, losses, cells and parameters are named and printed, and the summary table."""
import mxnet as mx
from mxnet import gluon, nd
from mxnet.gluon import nn, rnn

blocks = [
    nn.Dense(3, "relu"), nn.Conv1D(2, 3, padding=1, dilation=2, use_bias=False), nn.Conv2D(4, (3, 1), groups=2, in_channels=2, activation="tanh"),
    nn.Conv3D(2, 1, 2), nn.Conv2DTranspose(3, 2, 2, 0, 1, in_channels=5), nn.MaxPool1D(), nn.AvgPool2D(3, 1, 1, True), nn.MaxPool3D(2, None, 0, True),
    nn.GlobalAvgPool2D(), nn.GlobalMaxPool1D(), nn.BatchNorm(), nn.BatchNorm(scale=False, in_channels=2), nn.BatchNormReLU(), nn.LayerNorm(), nn.InstanceNorm(),
    nn.GroupNorm(2), nn.Dropout(0.5), nn.Embedding(4, 2), nn.Flatten(), nn.Activation("softrelu"), nn.LeakyReLU(0.1), nn.PReLU(), nn.ELU(),
    nn.Lambda("tanh"), nn.HybridLambda(lambda F, x: x), nn.ReflectionPad2D(1), gluon.loss.L2Loss(), gluon.loss.SoftmaxCELoss(), gluon.loss.CTCLoss(),
    rnn.RNN(2), rnn.GRU(2, 2, "NTC", 0.5, True, 3), rnn.LSTM(2), rnn.RNNCell(2), rnn.LSTMCell(2, input_size=3), rnn.GRUCell(2),
    rnn.DropoutCell(0.5), rnn.ResidualCell(rnn.GRUCell(1)), rnn.ZoneoutCell(rnn.RNNCell(1), 0.1, 0.2), rnn.BidirectionalCell(rnn.GRUCell(1), rnn.GRUCell(1)),
]
for block in blocks:
    print(block.name, block, [(name, p.shape, p.grad_req) for name, p in block.collect_params().items()])
    print(" ", list(block._collect_params_with_prefix()))
stack = rnn.SequentialRNNCell()
stack.add(rnn.GRUCell(2))
stack.add(rnn.DropoutCell(0.1))
print(stack, len(stack), stack.state_info(3), rnn.LSTM(2, 2).state_info(3))


class Model(gluon.Block):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        with self.name_scope():
            self.body = nn.HybridSequential()
            with self.body.name_scope():
                self.body.add(nn.Conv2D(2, 3, activation="relu"), nn.BatchNorm(), nn.Flatten())
            self.first = nn.Dense(8, prefix="")
            self.second = nn.Dense(8, params=self.first.params)

    def forward(self, x):
        return self.second(self.first(self.body(x)))


model = Model()
model.initialize()
model(nd.ones((3, 1, 4, 4)))
print(model, list(model.collect_params()), model.second.name, model.body[0].act.name, model.body[1:])
model.summary(nd.ones((3, 1, 4, 4)))
print(model.first.params, model.body[0].weight, gluon.Constant("c", [1]))
with mx.name.Prefix("outer_"):
    print(nn.Dense(1).name, nn.Dense(1, prefix="own_").name)
print(mx.init.Xavier(magnitude=2).dumps(), mx.init.Constant(nd.ones(2)).dumps(), mx.init.MSRAPrelu().dumps())
