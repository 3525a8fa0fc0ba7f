"""Multi-head attention with padding and causal masks, trained with Adam, clipping, decay and a schedule."""
import numpy as np
import paddle.fluid as fluid
from paddle.fluid import layers


def wave(*shape, rate=0.7):
    return np.sin(np.arange(1, np.prod(shape) + 1) ** 1.3 * rate).reshape(shape).astype("float32")


def show(label, value):
    value = value.numpy() if hasattr(value, "numpy") else np.array(value)
    print(label, list(value.shape), str(value.dtype), value.ravel().tolist())


def fix(layer):
    for at, parameter in enumerate(p for p in layer.parameters() if p.trainable):
        parameter.set_value(wave(*parameter.shape, rate=0.3 + at) * np.float32(0.5))
    return layer


class Attention(fluid.dygraph.Layer):
    def __init__(self):
        super().__init__()
        self.words = fluid.dygraph.Embedding([7, 4], padding_idx=0)
        self.parts = fluid.dygraph.LayerList([fluid.dygraph.Linear(4, 4, bias_attr=False) for _ in range(3)])
        self.norm = fluid.dygraph.LayerNorm(4)
        self.drop = fluid.dygraph.Dropout(0.0)

    def forward(self, ids, lengths):
        x = layers.add_position_encoding(self.words(ids), 1.0, 0.5)
        q, k, v = (layers.transpose(layers.reshape(part(x), [0, 0, 2, 2]), [0, 2, 1, 3]) for part in self.parts)
        seen = layers.unsqueeze(layers.sequence_mask(lengths, 3, "float32"), [1, 2])
        mask = layers.expand(seen, [1, 2, 3, 1]) * layers.tril(layers.ones([3, 3], "float32"))
        weights = layers.softmax(layers.matmul(q, k, transpose_y=True, alpha=0.7) + (mask - 1) * 1e4)
        mixed = layers.reshape(layers.transpose(layers.matmul(self.drop(weights), v), [0, 2, 1, 3]), [0, 0, -1])
        return self.norm(x + layers.gelu(mixed)), weights


with fluid.dygraph.guard(fluid.CPUPlace()):
    net = fix(Attention())
    print([(key, value.name) for key, value in net.state_dict().items()])
    ids, lengths = map(fluid.dygraph.to_variable, (np.array([[3, 1, 6], [2, 5, 0]]), np.array([3, 2])))
    optimizer = fluid.optimizer.Adam(layers.noam_decay(16, 2), epsilon=1e-3, parameter_list=net.parameters(),
                                     regularization=fluid.regularizer.L2Decay(0.01), grad_clip=fluid.clip.GradientClipByGlobalNorm(0.5))
    for step in range(3):
        out, weights = net(ids, lengths)
        targets = layers.label_smooth(fluid.one_hot(ids, 7))
        targets.stop_gradient = True
        loss = layers.mean(layers.softmax_with_cross_entropy(layers.matmul(out, net.words.weight, False, True), targets, True))
        loss.backward()
        optimizer.minimize(loss)
        show("loss", loss)
        print("rate", float(optimizer.current_step_lr()))
    show("weights", weights)
    show("gradient of a result", out.gradient())
    show("embedding", net.words.weight)
    net.eval()
    show("dropout in evaluation", layers.dropout(out, 0.25)[0, 0])
