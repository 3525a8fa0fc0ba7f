// Normalization layers.

import * as ops from "../generated/ops.js";
import { isTraining } from "../gradients.js";
import { checkCount, checkWithin, withDefaults } from "../options.js";
import { scope } from "../scope.js";
import type { Tensor } from "../tensor.js";
import type { Variable } from "../variable.js";
import { filled } from "./initial.js";
import { Module } from "./module.js";

export interface NormOptions {
  /** Added to the variance. It is 1e-5 by default. */
  epsilon?: number;
}

abstract class Norm extends Module {
  weight: Variable;
  bias: Variable;
  protected readonly epsilon: number;

  constructor(name: string, size: number, options: NormOptions) {
    super();
    this.epsilon = checkWithin(name, "epsilon", withDefaults(name, options, { epsilon: 1e-5 }).epsilon);
    this.weight = filled(name, size, 1);
    this.bias = filled(name, size, 0);
  }
}

/** Normalizes the last axis. */
export class LayerNorm extends Norm {
  constructor(width: number, options: NormOptions = {}) {
    super("LayerNorm", width, options);
  }

  forward(x: Tensor): Tensor {
    return ops.layerNorm(x, this.weight, this.bias, -1, this.epsilon);
  }
}

/** Normalizes each group of channels in each item of `[batch, channels, ...]`. */
export class GroupNorm extends Norm {
  readonly #groups: number;

  constructor(groups: number, channels: number, options: NormOptions = {}) {
    if (channels % checkCount("GroupNorm", "groups", groups)) {
      throw new RangeError(`GroupNorm: ${channels} channels do not divide into ${groups} groups`);
    }
    super("GroupNorm", channels, options);
    this.#groups = groups;
  }

  forward(x: Tensor): Tensor {
    return ops.groupNorm(x, this.weight, this.bias, this.#groups, this.epsilon);
  }
}

/** Normalizes each channel of `[batch, channels, ...]`: by the batch in training, and else by running statistics. */
export class BatchNorm extends Norm {
  runningMean: Variable;
  runningVariance: Variable;
  readonly #momentum: number;

  /** `momentum` is the share of the running statistics that each batch keeps. It is 0.9 by default. */
  constructor(channels: number, options: NormOptions & { momentum?: number } = {}) {
    const { epsilon, momentum } = withDefaults("BatchNorm", options, { epsilon: undefined, momentum: 0.9 });
    checkWithin("BatchNorm", "momentum", momentum, 1);
    super("BatchNorm", channels, { epsilon });
    this.#momentum = momentum;
    this.runningMean = filled("BatchNorm", channels, 0, false);
    this.runningVariance = filled("BatchNorm", channels, 1, false);
  }

  /** Once frozen, it keeps its statistics and uses them in training too. */
  forward(x: Tensor): Tensor {
    const given = [x, this.weight, this.bias, this.runningMean, this.runningVariance, 1, this.epsilon] as const;
    if (!isTraining() || !this.weight.trainable) return ops.batchNormInference(...given);
    return scope(() => {
      const [y, mean, variance] = ops.batchNorm(...given, this.#momentum);
      this.runningMean.assign(mean);
      this.runningVariance.assign(variance);
      return y;
    });
  }
}
