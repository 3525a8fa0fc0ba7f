// Recurrent layers over `[batch, time, features]`.

import { zeros } from "../create.js";
import * as ops from "../generated/ops.js";
import { withDefaults } from "../options.js";
import { scope } from "../scope.js";
import type { Tensor } from "../tensor.js";
import type { Variable } from "../variable.js";
import { filled, glorot } from "./initial.js";
import { Module } from "./module.js";

export interface RecurrentOptions {
  /** Whether it runs from the last step to the first. */
  reverse?: boolean;
}

abstract class Recurrent extends Module {
  inputWeight: Variable;
  stateWeight: Variable;
  inputBias: Variable;
  stateBias: Variable;
  readonly #name: "GRU" | "LSTM";
  readonly #reverse: boolean;

  constructor(name: "GRU" | "LSTM", inputs: number, hidden: number, options: RecurrentOptions) {
    super();
    this.#name = name;
    this.#reverse = withDefaults(name, options, { reverse: false }).reverse;
    const sums = (name === "GRU" ? 3 : 4) * hidden;
    [this.inputWeight, this.stateWeight] = [inputs, hidden].map((size) => glorot(name, [sums, size]));
    [this.inputBias, this.stateBias] = [filled(name, sums, 0), filled(name, sums, 0)];
  }

  /** The output of every step, from a state of zeros. */
  forward(x: Tensor): Tensor {
    return scope(() => this.run(x).output);
  }

  /** A state is `[batch, hidden]` for the last output, and for an LSTM another for the cell. */
  run(x: Tensor, state?: readonly Tensor[]): { output: Tensor; state: Tensor[] } {
    if (x.rank !== 3) throw new RangeError(`${this.#name}: needs [batch, time, features], not shape [${x.shape}]`);
    return scope(() => {
      const blank = (): Tensor => zeros([x.shape[0], this.stateWeight.shape[1]]);
      const first = state ?? (this.#name === "GRU" ? [blank()] : [blank(), blank()]);
      const weights = [this.inputWeight, this.stateWeight, this.inputBias, this.stateBias];
      const kind = this.#name.toLowerCase();
      const [output, ...last] = ops.recurrent(x.swapAxes(0, 1), kind, weights, first, this.#reverse, null, null, null);
      return { output: output.swapAxes(0, 1), state: last };
    });
  }
}

export class GRU extends Recurrent {
  constructor(inputs: number, hidden: number, options: RecurrentOptions = {}) {
    super("GRU", inputs, hidden, options);
  }
}

export class LSTM extends Recurrent {
  constructor(inputs: number, hidden: number, options: RecurrentOptions = {}) {
    super("LSTM", inputs, hidden, options);
  }
}
