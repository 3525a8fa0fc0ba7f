// Tensors whose elements can be replaced.

import { type TensorLike, asTensor } from "./create.js";
import { isFloat } from "./dtype.js";
import { type Handle, engine } from "./engine.js";
import { withDefaults } from "./options.js";
import { scope } from "./scope.js";
import { Tensor } from "./tensor.js";

/** A tensor that can be given new elements. No scope frees it. */
export class Variable extends Tensor {
  /** Whether optimizers update it. */
  trainable: boolean;

  /** @internal */
  constructor(handle: Handle, trainable: boolean) {
    super(handle);
    this.trainable = trainable;
    this.keep();
  }

  /** Takes elements of the same shape, cast to its own dtype. What was computed from the old ones stays as it is. */
  assign(value: TensorLike): void {
    if (value instanceof Tensor) engine().assign(this.handle, value.handle);
    else scope(() => this.assign(asTensor(value)));
  }
}

/** Floats are trainable unless you say otherwise, and other dtypes never are. */
export function variable(initial: TensorLike, options: { trainable?: boolean } = {}): Variable {
  return scope(() => {
    const value = asTensor(initial);
    const { trainable } = withDefaults("variable", options, { trainable: isFloat(value.dtype) });
    if (trainable && !isFloat(value.dtype)) throw new TypeError(`variable: ${value.dtype} cannot be trained`);
    return new Variable(engine().variable(value.handle), trainable);
  });
}
