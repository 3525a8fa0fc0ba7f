// What all optimizers share: the step, clipping, and the state that is saved.

import { stack } from "./arrange.js";
import { zerosLike } from "./create.js";
import { engine } from "./engine.js";
import { gradients } from "./gradients.js";
import { Module } from "./nn/module.js";
import { checkWithin, describe } from "./options.js";
import { ReportedLoss } from "./reported.js";
import { Resource } from "./resource.js";
import { dispose, scope } from "./scope.js";
import type { Tensor } from "./tensor.js";
import { Variable, variable } from "./variable.js";

export type Trainable = Module | Variable | readonly (Module | Variable)[];

export interface OptimizerOptions {
  learningRate?: number;
  /** Adds this multiple of each weight to its gradient. AdamW shrinks the weight directly. */
  weightDecay?: number;
  /** The greatest size of any element of a gradient. */
  clipValue?: number;
  /** The greatest norm of all gradients together. */
  clipNorm?: number;
}

/** @internal */
export const SHARED_DEFAULTS = { weightDecay: 0, clipValue: null, clipNorm: null };

interface Settings {
  learningRate: number;
  weightDecay: number;
  clipValue: number | null;
  clipNorm: number | null;
}

export abstract class Optimizer extends Resource {
  /** It may be set between steps. */
  learningRate: number;
  /** What `save` stores: the count of steps, and each variable's running values. */
  readonly state: { steps: number; slots: Variable[][] };
  readonly variables: readonly Variable[];
  protected readonly weightDecay: number;
  protected readonly clipValue: number | null;
  readonly #name: string;
  readonly #clipNorm: number | null;
  #lastLoss: ReportedLoss | undefined;

  protected constructor(name: string, trained: Trainable, slots: number, settings: Settings) {
    super();
    for (const [option, value] of Object.entries(settings)) {
      if (typeof value !== "boolean" && value !== null) checkWithin(name, option, value);
    }
    if (settings.clipNorm === 0) throw new RangeError(`${name}: clipNorm must be more than 0`);
    const variables = [trained].flat().flatMap((part) => {
      if (part instanceof Module) return part.parameters();
      if (part instanceof Variable) return [part];
      throw new TypeError(`${name}: trains modules and variables, not ${describe(part)}`);
    });
    if (variables.length === 0) throw new RangeError(`${name}: there are no trainable variables`);
    this.variables = [...new Set(variables)];
    this.learningRate = settings.learningRate;
    this.weightDecay = settings.weightDecay;
    this.clipValue = settings.clipValue;
    this.#clipNorm = settings.clipNorm;
    this.#name = name;
    const slot = (weight: Variable): Variable => scope(() => variable(zerosLike(weight), { trainable: false }));
    this.state = { steps: 0, slots: this.variables.map((weight) => Array.from({ length: slots }, () => slot(weight))) };
  }

  /** The new weight, and then its new slots. */
  protected abstract update(weight: Variable, grad: Tensor, slots: readonly Variable[]): Tensor[];

  /**
   * Runs `loss`, and updates the variables that its result depends on. Every tensor that `loss` makes is freed.
   * The result stays readable, and needs no disposal.
   */
  step(loss: () => Tensor): Tensor {
    this.#lastLoss?.park();
    this.#lastLoss = undefined;
    return (this.#lastLoss = scope(() => {
      const { value, grads } = gradients(
        loss,
        this.variables.filter((weight) => weight.trainable),
      );
      if (grads.size === 0)
        throw new Error("step: the loss does not depend on any variable that this optimizer trains");
      this.applyGradients(grads);
      return new ReportedLoss(engine().share(value.handle, true));
    }));
  }

  /** The second half of a step, for what `gradients` gives. */
  applyGradients(grads: ReadonlyMap<Variable, Tensor>): void {
    checkWithin(this.#name, "learningRate", this.learningRate);
    const positions = new Map(this.variables.map((weight, position) => [weight, position]));
    for (const [weight, grad] of grads) {
      if (!positions.has(weight)) throw new RangeError("applyGradients: a variable is not one of this optimizer's");
      if (String(grad.shape) !== String(weight.shape))
        throw new RangeError(`applyGradients: ${grad} does not fit ${weight}`);
    }
    if (grads.size === 0) return;
    scope(() => {
      const limit = this.#clipNorm;
      const excess =
        limit === null
          ? null
          : stack([...grads.values()].map((grad) => grad.norm()))
              .norm()
              .div(limit)
              .maximum(1);
      // Nothing is assigned until every update has been checked.
      const updates = [...grads].map(([weight, grad]) => {
        const slots = this.state.slots[positions.get(weight)!];
        return {
          targets: [weight, ...slots],
          values: this.update(weight, excess ? grad.div(excess).cast(grad.dtype) : grad, slots),
        };
      });
      for (const { targets, values } of updates) targets.forEach((target, position) => target.assign(values[position]));
    });
    this.state.steps++;
  }

  /** Frees its running values, and not the variables that it trains. */
  dispose(): void {
    this.#lastLoss?.park();
    this.#lastLoss = undefined;
    dispose(this.state.slots);
  }
}
