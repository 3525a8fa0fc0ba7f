// Gradients of functions, and whether layers act as in training.

import { zerosLike } from "./create.js";
import { isFloat } from "./dtype.js";
import { engine } from "./engine.js";
import { describe } from "./options.js";
import { scope } from "./scope.js";
import { Tensor } from "./tensor.js";
import { Variable } from "./variable.js";

let isRecording = false;
let forcedTraining: boolean | undefined;

/** Whether dropout and batch normalization act as in training. By default they do while gradients are being taken. */
export function isTraining(): boolean {
  return forcedTraining ?? isRecording;
}

export function withTraining<Result>(on: boolean, work: () => Result): Result {
  const before = forcedTraining;
  forcedTraining = on;
  try {
    return work();
  } finally {
    forcedTraining = before;
  }
}

/** Runs `record`, which gives a result and what to differentiate it by, on the tape. */
function differentiate(
  name: string,
  record: () => [Tensor, readonly Tensor[]],
): { value: Tensor; grads: (Tensor | null)[] } {
  const nested = engine().setRecording(true);
  isRecording = true;
  try {
    return scope(() => {
      const [value, targets] = record();
      if (!(value instanceof Tensor)) {
        if ((value as unknown) instanceof Promise) scope(() => value);
        throw new TypeError(`${name}: the function must return a tensor, not ${describe(value)}`);
      }
      if (value.size !== 1 || !isFloat(value.dtype)) {
        throw new RangeError(`${name}: the function must return one float, such as a mean, not ${value}`);
      }
      const found = engine().gradients(
        value.handle,
        Uint32Array.from(targets, (target) => target.handle),
        nested,
      );
      return { value, grads: Array.from(found, (handle) => (handle < 0 ? null : new Tensor(handle))) };
    });
  } finally {
    isRecording = nested;
    if (!nested) engine().endRecording();
  }
}

/** The result of `loss`, and its gradient for each of the variables that it depends on. */
export function gradients(
  loss: () => Tensor,
  variables: readonly Variable[],
): { value: Tensor; grads: Map<Variable, Tensor> } {
  if (!Array.isArray(variables) || !variables.every((part) => part instanceof Variable)) {
    throw new TypeError("gradients: needs an array of variables, such as a module's parameters()");
  }
  const distinct = [...new Set(variables)];
  const { value, grads } = differentiate("gradients", () => [loss(), distinct]);
  return {
    value,
    grads: new Map(grads.flatMap((grad, position) => (grad ? [[distinct[position], grad] as const] : []))),
  };
}

/** Makes a function that gives the result of `f`, and its gradient for each argument. */
export function valueAndGrad<Inputs extends Tensor[]>(
  f: (...inputs: Inputs) => Tensor,
): (...inputs: Inputs) => { value: Tensor; grads: { [Position in keyof Inputs]: Tensor } } {
  return (...inputs) => {
    const stray = inputs.findIndex((input) => !(input instanceof Tensor && isFloat(input.dtype)));
    if (stray >= 0) throw new TypeError(`grad: argument ${stray} must be a tensor of floats, not ${inputs[stray]}`);
    const { value, grads } = differentiate("grad", () => {
      const watched = inputs.map((input) => new Tensor(engine().watch(input.handle)));
      return [f(...(watched as Inputs)), watched];
    });
    return { value, grads: grads.map((grad, position) => grad ?? zerosLike(inputs[position])) as never };
  };
}

/** Makes a function that gives the gradient of `f` for its first argument. */
export function grad<Rest extends unknown[]>(
  f: (x: Tensor, ...rest: Rest) => Tensor,
): (x: Tensor, ...rest: Rest) => Tensor {
  return (x, ...rest) => scope(() => valueAndGrad((watched: Tensor) => f(watched, ...rest))(x).grads[0]);
}
