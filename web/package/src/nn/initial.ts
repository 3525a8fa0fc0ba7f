// The values that layers start from.

import { fill, randomUniform } from "../create.js";
import { checkCount } from "../options.js";
import { scope } from "../scope.js";
import type { Shape } from "../tensor.js";
import { type Variable, variable } from "../variable.js";

/** Glorot's uniform weights, for `[outputs, inputs, ...window]`. */
export function glorot(owner: string, shape: Shape): Variable {
  const [outputs, inputs, ...window] = shape.map((size) => checkCount(owner, "a size", size));
  const limit = Math.sqrt(6 / window.reduce((product, size) => product * size, outputs + inputs));
  return scope(() => variable(randomUniform(shape, -limit, limit)));
}

export function filled(owner: string, size: number, value: number, trainable = true): Variable {
  return scope(() => variable(fill([checkCount(owner, "a size", size)], value), { trainable }));
}
