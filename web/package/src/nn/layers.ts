// Layers that act on features.

import { type TensorLike, randomNormal } from "../create.js";
import * as ops from "../generated/ops.js";
import { isTraining } from "../gradients.js";
import { checkCount, checkWithin, withDefaults } from "../options.js";
import { scope } from "../scope.js";
import type { Tensor } from "../tensor.js";
import { type Variable, variable } from "../variable.js";
import { filled, glorot } from "./initial.js";
import { Module } from "./module.js";

/** Maps the last axis from `inputs` to `outputs` features. */
export class Linear extends Module {
  /** `[outputs, inputs]` */
  weight: Variable;
  bias: Variable | null;

  constructor(inputs: number, outputs: number, options: { bias?: boolean } = {}) {
    super();
    const { bias } = withDefaults("Linear", options, { bias: true });
    this.weight = glorot("Linear", [outputs, inputs]);
    this.bias = bias ? filled("Linear", outputs, 0) : null;
  }

  forward(x: Tensor): Tensor {
    return ops.dense(x, this.weight, this.bias, false);
  }
}

/** Looks up a vector for each index, as a new last axis. */
export class Embedding extends Module {
  /** `[count, width]` */
  weight: Variable;

  constructor(count: number, width: number) {
    super();
    const shape = [checkCount("Embedding", "count", count), checkCount("Embedding", "width", width)];
    this.weight = scope(() => variable(randomNormal(shape, 0, width ** -0.5)));
  }

  forward(indices: TensorLike): Tensor {
    return this.weight.gather(indices);
  }
}

/** In training, zeroes each element with probability `rate` and scales the rest up. */
export function dropout(x: Tensor, rate: number): Tensor {
  return checkWithin("dropout", "the rate", rate, 1) > 0 && isTraining() ? ops.dropout(x, rate, []) : x.clone();
}

export class Dropout extends Module {
  rate: number;

  constructor(rate: number) {
    super();
    this.rate = checkWithin("Dropout", "the rate", rate, 1);
  }

  forward(x: Tensor): Tensor {
    return dropout(x, this.rate);
  }
}

/** Merges all axes but the first. */
export class Flatten extends Module {
  forward(x: Tensor): Tensor {
    const [batch, ...rest] = x.shape;
    return x.reshape([batch, rest.reduce((product, size) => product * size, 1)]);
  }
}
