// Gradients, optimizers, losses and layers.

import * as gb from "gradbook";
import { fails, near, same } from "./expect.mjs";

const { losses, nn, optim, tensor, variable } = gb;

/** The weight after two steps on `w * w` from 1. */
function twoSteps(Kind, options) {
  const w = variable(1);
  const optimizer = new Kind(w, { learningRate: 0.1, ...options });
  for (let step = 0; step < 2; step++) optimizer.step(() => w.square());
  return w;
}

export default {
  async "gradients nest, and stop at detach"() {
    const cube = (x) => x.pow(3).sum();
    await near(gb.grad(cube)(tensor([1, 2])), [3, 12]);
    await near(gb.grad((x) => gb.grad(cube)(x).sum())(tensor([1, 2])), [6, 12]);
    await near(gb.grad((x) => x.mul(gb.grad((y) => x.add(y))(x)))(tensor(5)), 1);
    const { value, grads } = gb.valueAndGrad((a, b) => a.mul(b.detach()))(tensor(2), tensor(3));
    await near(gb.stack([value, ...grads]), [6, 3, 0]);
  },

  async "each optimizer follows its rule"() {
    await near(twoSteps(optim.SGD), 0.64);
    await near(twoSteps(optim.SGD, { momentum: 0.5 }), 0.8 - 0.1 - 0.16);
    await near(twoSteps(optim.SGD, { weightDecay: 1 }), 0.49);
    await near(twoSteps(optim.SGD, { clipValue: 0.5 }), 0.9);
    await near(twoSteps(optim.Adam), 0.9 - (0.1 * (0.36 / 0.19)) / Math.sqrt(0.007236 / 0.001999));
    await near(twoSteps(optim.AdamW, { weightDecay: 1, beta1: 0, beta2: 0 }), 0.8 * 0.9 - 0.1);
    await near(twoSteps(optim.RMSProp, { decay: 0 }), 0.8);
    await near(twoSteps(optim.Adagrad), 0.9 - 0.18 / Math.sqrt(4 + 3.24));
    const [a, b] = [variable(0), variable([0])];
    new optim.SGD([a, b], { learningRate: 1, clipNorm: 1 }).step(() => a.mul(3).add(b.mul(4)));
    await near(gb.concat([a.flatten(), b]), [-0.6, -0.8]);
  },

  async "a step changes only its own trainable variables, and nothing if it fails"() {
    const [own, unused, frozen, other] = [1, 1, 1, 1].map((value) => variable(value));
    const optimizer = new optim.SGD([own, unused, frozen], { learningRate: 1, weightDecay: 1 });
    frozen.trainable = false;
    await fails(() => optimizer.step(() => own.mul([1, 2])), /^RangeError: .*must return one float/);
    await fails(() => optimizer.step(async () => own.square()), /^TypeError: .*cannot be asynchronous/);
    await fails(() => optimizer.step(() => other.square()), /does not depend on any variable/);
    same(gb.isTraining(), false);
    optimizer.step(() => own.mul(frozen).mul(other));
    await near(gb.stack([own, unused, frozen, other]), [-1, 1, 1, 1]);
  },

  async losses() {
    const logits = tensor([
      [0, Math.log(3)],
      [0, 0],
    ]);
    await near(losses.crossEntropy(logits, [1, 0], { reduction: "none" }), [-Math.log(0.75), Math.LN2]);
    await near(
      losses.crossEntropy(
        logits,
        [
          [1, 0],
          [0.5, 0.5],
        ],
        { reduction: "sum", weights: [1, 2] },
      ),
      4 * Math.LN2,
    );
    await near(losses.binaryCrossEntropy(tensor([Math.log(3)]), [true]), -Math.log(0.75));
    const errors = [losses.meanSquaredError, losses.meanAbsoluteError].map((loss) => loss(tensor([1, 5]), [0, 2]));
    await near(gb.stack([...errors, losses.huber(tensor([1, 5]), [0, 2], { delta: 2 })]), [5, 2, 2.25]);
    await fails(() => losses.crossEntropy(logits, [1, 2]), /2 is not a whole number from 0 to 1/);
    await fails(() => losses.meanSquaredError(gb.zeros([4, 1]), gb.zeros([4])), /shape \[4,1\], and the targets \[4\]/);
  },

  async "dropout and batch norm act as in training only within a step"() {
    const [x, norm, dropout] = [
      tensor([[1], [3]]),
      new nn.BatchNorm(1, { momentum: 0.5, epsilon: 0 }),
      new nn.Dropout(1),
    ];
    await near(dropout.forward(norm.forward(x)), x);
    await near(
      gb.withTraining(true, () => dropout.forward(x)),
      [[0], [0]],
    );
    await near(
      new optim.SGD(norm, { learningRate: 0 }).step(() => norm.forward(x).get(0)),
      [-1],
    );
    await near(norm.forward(x), [[0], [2]]);
  },

  async "attention sees only what it may"() {
    const [queries, values] = [gb.zeros([3, 2]), tensor([[3], [6], [9]])];
    await near(nn.attention(queries, queries, values, { causal: true }), [[3], [4.5], [6]]);
    await near(nn.attention(queries.get([2]), queries, values, { causal: true, mask: tensor([false, true, true]) }), [
      [7.5],
    ]);
    const [layer, x] = [new nn.MultiHeadAttention(4, 2), gb.randomNormal([1, 3, 4])];
    await near(
      layer.forward(x, { mask: tensor([[true, true, false]]) }),
      layer.forward(x, { context: x.get(null, [0, 2]) }),
      1e-4,
    );
  },

  async "a recurrent layer goes on from its state"() {
    for (const layer of [new nn.GRU(2, 3), new nn.LSTM(2, 3)]) {
      const x = gb.randomNormal([2, 3, 2]);
      const { state } = layer.run(x.get(null, [0, 2]));
      await near(layer.run(x.get(null, [2]), state).output, layer.forward(x).get(null, [2]), 1e-4);
    }
  },

  async "a network of every kind of layer learns"() {
    gb.setSeed(1);
    const model = new nn.Sequential(
      new nn.Embedding(5, 4),
      new nn.MultiHeadAttention(4, 2, { causal: true }),
      new nn.LayerNorm(4),
      new nn.Conv1d(4, 4, 3, { padding: "same" }),
      (x) => x.expandDims(1),
      new nn.ConvTranspose2d(1, 2, 2, { stride: 2 }),
      new nn.GroupNorm(1, 2),
      new nn.MaxPool2d(2),
      new nn.Conv2d(2, 4, 1, { groups: 2 }),
      new nn.BatchNorm(4),
      nn.gelu,
      new nn.AvgPool2d(2),
      new nn.Flatten(),
      new nn.Linear(16, 2),
    );
    const optimizer = new optim.Adam(model, { learningRate: 0.05 });
    const step = () =>
      optimizer.step(() =>
        losses.crossEntropy(
          model.forward(
            tensor([
              [0, 1, 2, 3],
              [4, 3, 2, 1],
            ]),
          ),
          [0, 1],
        ),
      );
    const history = Array.from({ length: 12 }, step);
    same((await history.at(-1).item()) < (await history[0].item()) / 10, true);
  },

  async "a step may use float64, which a GPU leaves to the CPU"() {
    const w = variable([1]);
    const optimizer = new optim.SGD(w, { learningRate: 0.25 });
    for (let step = 0; step < 3; step++)
      optimizer.step(() =>
        w
          .cast("float64")
          .square()
          .mul(gb.linspace(1, 1.5, 2).get(0))
          .sum(),
      );
    await near(w, [0.125]);
  },
};
