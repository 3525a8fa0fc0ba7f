// The benchmarks' training steps in gradbook's TypeScript API. They need `init()` to have been awaited.

import {
  type Tensor,
  type Variable,
  concat,
  dispose,
  evaluate,
  losses,
  nn,
  oneHot,
  optim,
  randomInt,
  randomNormal,
  scope,
  variable,
  zeros,
} from "gradbook";
import defaultSizes from "../workloads.json" with { type: "json" };

export { defaultSizes };

export type Sizes = typeof defaultSizes;

export interface Workload {
  /** Forward, backward, update and a read of the loss. */
  step(): Promise<number>;
  dispose(): void;
}

function trained(
  model: nn.Module & { forward(x: Tensor): Tensor },
  optimizer: optim.Optimizer,
  x: Tensor,
  labels: Tensor,
): Workload {
  return {
    step: () => optimizer.step(() => losses.crossEntropy(model.forward(x), labels)).item(),
    dispose: () => dispose([model, optimizer, x, labels]),
  };
}

function classifier(model: nn.Sequential, shape: number[]): Workload {
  return trained(model, new optim.SGD(model, { learningRate: 0.1 }), randomNormal(shape), randomInt([shape[0]], 0, 10));
}

/** Written out step by step, as a textbook does, which makes many small operations. */
class ScratchGru extends nn.Module {
  gates: Variable[][];
  output: Variable;

  constructor(vocab: number, hidden: number) {
    super();
    const weight = (...shape: number[]): Variable => scope(() => variable(randomNormal(shape, 0, 0.1)));
    this.gates = Array.from({ length: 3 }, () => [weight(vocab, hidden), weight(hidden, hidden), weight(hidden)]);
    this.output = weight(hidden, vocab);
  }

  forward(xs: Tensor): Tensor {
    const affine = ([fromX, fromH, bias]: Variable[], x: Tensor, h: Tensor): Tensor =>
      x.matMul(fromX).add(h.matMul(fromH)).add(bias);
    const [update, reset, candidate] = this.gates;
    let h = zeros([xs.shape[1], this.output.shape[0]]);
    const states = xs.unstack().map((x) => {
      const proposed = affine(candidate, x, affine(reset, x, h).sigmoid().mul(h)).tanh();
      return (h = affine(update, x, h).sigmoid().mul(h.sub(proposed)).add(proposed));
    });
    return concat(states).matMul(this.output);
  }
}

/** Adds the result of its layers to their input. */
class Residual extends nn.Sequential {
  override forward(x: Tensor): Tensor {
    return x.add(super.forward(x));
  }
}

function repeated(count: number, layers: () => nn.Layer[]): nn.Layer[] {
  return Array.from({ length: count }, layers).flat();
}

export const workloads: { [Name in keyof Sizes]: (sizes: Sizes[Name]) => Workload } = {
  mlp: ({ batch, hidden }) =>
    classifier(new nn.Sequential(new nn.Linear(784, hidden), nn.relu, new nn.Linear(hidden, 10)), [batch, 784]),

  lenet({ batch, c1, c2 }) {
    const model = new nn.Sequential(
      new nn.Conv2d(1, c1, 5, { padding: 2 }),
      nn.sigmoid,
      new nn.AvgPool2d(2),
      new nn.Conv2d(c1, c2, 5),
      nn.sigmoid,
      new nn.AvgPool2d(2),
      new nn.Flatten(),
      new nn.Linear(25 * c2, 120),
      nn.sigmoid,
      new nn.Linear(120, 84),
      nn.sigmoid,
      new nn.Linear(84, 10),
    );
    return classifier(model, [batch, 1, 28, 28]);
  },

  gru({ batch, hidden, steps, vocab }) {
    const model = new ScratchGru(vocab, hidden);
    const xs = scope(() => oneHot(randomInt([steps, batch], 0, vocab), vocab));
    return trained(model, new optim.SGD(model, { learningRate: 0.5 }), xs, randomInt([steps * batch], 0, vocab));
  },

  transformer({ batch, length, width, heads, layers, vocab }) {
    const blocks = repeated(layers, () => [
      new Residual(new nn.LayerNorm(width), new nn.MultiHeadAttention(width, heads)),
      new Residual(new nn.LayerNorm(width), new nn.Linear(width, 4 * width), nn.relu, new nn.Linear(4 * width, width)),
    ]);
    const model = new nn.Sequential(new nn.Embedding(vocab, width), ...blocks, new nn.Linear(width, vocab));
    return trained(
      model,
      new optim.Adam(model),
      randomInt([batch, length], 0, vocab),
      randomInt([batch, length], 0, vocab),
    );
  },

  resnet({ batch, channels, side, blocks }) {
    const conv = (inputs: number): nn.Layer => new nn.Conv2d(inputs, channels, 3, { padding: 1 });
    const normalized = (): nn.Layer[] => [conv(channels), new nn.BatchNorm(channels)];
    const body = repeated(blocks, () => [new Residual(...normalized(), nn.relu, ...normalized()), nn.relu]);
    const model = new nn.Sequential(conv(3), ...body, (x) => x.mean([2, 3]), new nn.Linear(channels, 10));
    return classifier(model, [batch, 3, side, side]);
  },

  matmul({ n }) {
    const [a, b] = [randomNormal([n, n]), randomNormal([n, n])];
    return { step: () => evaluate(() => a.matMul(b).abs().max()), dispose: () => dispose([a, b]) };
  },
};
