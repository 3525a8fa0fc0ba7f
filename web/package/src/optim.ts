// The optimizers. Their arithmetic is the core's.

import * as ops from "./generated/ops.js";
import { Optimizer, type OptimizerOptions, SHARED_DEFAULTS, type Trainable } from "./optimizer.js";
import { checkWithin, withDefaults } from "./options.js";
import type { Tensor } from "./tensor.js";
import type { Variable } from "./variable.js";

export { Optimizer, type OptimizerOptions, type Trainable };

export interface SGDOptions extends OptimizerOptions {
  momentum?: number;
  nesterov?: boolean;
}

/** By default its rate is 0.01, with no momentum. */
export class SGD extends Optimizer {
  readonly #momentum: number;
  readonly #nesterov: boolean;

  constructor(trained: Trainable, options: SGDOptions = {}) {
    const settings = withDefaults("SGD", options, {
      ...SHARED_DEFAULTS,
      learningRate: 0.01,
      momentum: 0,
      nesterov: false,
    });
    if (settings.nesterov && !settings.momentum) throw new RangeError("SGD: nesterov needs a momentum");
    super("SGD", trained, checkWithin("SGD", "momentum", settings.momentum, 1) ? 1 : 0, settings);
    this.#momentum = settings.momentum;
    this.#nesterov = settings.nesterov;
  }

  protected update(weight: Variable, grad: Tensor, [velocity]: readonly Variable[]): Tensor[] {
    const { learningRate, weightDecay, clipValue } = this;
    if (!velocity) return ops.sgdUpdate(weight, grad, learningRate, weightDecay, 1, clipValue);
    return ops.momentumUpdate(
      weight,
      grad,
      velocity,
      learningRate,
      weightDecay,
      1,
      clipValue,
      this.#momentum,
      this.#nesterov,
    );
  }
}

export interface AdamOptions extends OptimizerOptions {
  beta1?: number;
  beta2?: number;
  epsilon?: number;
}

/** By default its rate is 0.001, its betas 0.9 and 0.999, and epsilon 1e-8. */
export class Adam extends Optimizer {
  readonly #constants: [beta1: number, beta2: number, epsilon: number];

  constructor(trained: Trainable, options: AdamOptions = {}) {
    const defaults = { ...SHARED_DEFAULTS, learningRate: 1e-3, beta1: 0.9, beta2: 0.999, epsilon: 1e-8 };
    const settings = withDefaults("Adam", options, defaults);
    if (settings.beta1 >= 1 || settings.beta2 >= 1) throw new RangeError("Adam: beta1 and beta2 must be less than 1");
    super("Adam", trained, 2, settings);
    this.#constants = [settings.beta1, settings.beta2, settings.epsilon];
  }

  protected update(weight: Variable, grad: Tensor, slots: readonly Variable[]): Tensor[] {
    return this.adam(weight, grad, slots, this.weightDecay);
  }

  protected adam(weight: Tensor, grad: Tensor, [mean, square]: readonly Variable[], decay: number): Tensor[] {
    const { learningRate, clipValue, state } = this;
    return ops.adamUpdate(
      weight,
      grad,
      mean,
      square,
      learningRate,
      decay,
      1,
      clipValue,
      ...this.#constants,
      state.steps + 1,
    );
  }
}

/** Adam, with a weight decay that stays out of the running values, and is 0.01 by default. */
export class AdamW extends Adam {
  constructor(trained: Trainable, options: AdamOptions = {}) {
    super(trained, typeof options === "object" ? { ...options, weightDecay: options.weightDecay ?? 0.01 } : options);
  }

  protected override update(weight: Variable, grad: Tensor, slots: readonly Variable[]): Tensor[] {
    return this.adam(weight.mul(1 - this.learningRate * this.weightDecay), grad, slots, 0);
  }
}

export interface RMSPropOptions extends OptimizerOptions {
  /** The share of the running mean square that each step keeps. */
  decay?: number;
  epsilon?: number;
}

/** By default its rate is 0.001, its decay 0.9, and epsilon 1e-8. */
export class RMSProp extends Optimizer {
  readonly #constants: [decay: number, epsilon: number];

  constructor(trained: Trainable, options: RMSPropOptions = {}) {
    const settings = withDefaults("RMSProp", options, {
      ...SHARED_DEFAULTS,
      learningRate: 1e-3,
      decay: 0.9,
      epsilon: 1e-8,
    });
    checkWithin("RMSProp", "decay", settings.decay, 1);
    super("RMSProp", trained, 1, settings);
    this.#constants = [settings.decay, settings.epsilon];
  }

  protected update(weight: Variable, grad: Tensor, [square]: readonly Variable[]): Tensor[] {
    return ops.rmspropUpdate(
      weight,
      grad,
      square,
      this.learningRate,
      this.weightDecay,
      1,
      this.clipValue,
      ...this.#constants,
    );
  }
}

export interface AdagradOptions extends OptimizerOptions {
  epsilon?: number;
}

/** By default its rate is 0.01, and epsilon 1e-7. */
export class Adagrad extends Optimizer {
  readonly #epsilon: number;

  constructor(trained: Trainable, options: AdagradOptions = {}) {
    const settings = withDefaults("Adagrad", options, { ...SHARED_DEFAULTS, learningRate: 0.01, epsilon: 1e-7 });
    super("Adagrad", trained, 1, settings);
    this.#epsilon = settings.epsilon;
  }

  protected update(weight: Variable, grad: Tensor, [history]: readonly Variable[]): Tensor[] {
    return ops.adagradUpdate(
      weight,
      grad,
      history,
      this.learningRate,
      this.weightDecay,
      1,
      this.clipValue,
      this.#epsilon,
    );
  }
}
