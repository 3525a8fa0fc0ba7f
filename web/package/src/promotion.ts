// Brings operands to one dtype, which the core's operators need.

import { type TensorLike, asTensor } from "./create.js";
import { DTYPES, type DType, holds, isFloat } from "./dtype.js";
import { engine } from "./engine.js";
import { scope } from "./scope.js";
import { type Operand, Tensor } from "./tensor.js";

export function commonDtype(dtype: DType, other: Operand): DType {
  if (typeof other === "number" ? holds(dtype, other) : other.dtype === dtype) return dtype;
  const natural = (value: number): DType =>
    holds("int32", value) ? "int32" : holds("int64", value) ? "int64" : "float32";
  const second = typeof other === "number" ? natural(other) : other.dtype;
  return DTYPES[engine().promote(DTYPES.indexOf(dtype), DTYPES.indexOf(second))];
}

export function promoted(operator: (a: Tensor, b: Operand) => Tensor, a: Tensor, b: TensorLike): Tensor {
  if (typeof b === "number" ? holds(a.dtype, b) : b instanceof Tensor && b.dtype === a.dtype)
    return operator(a, b as Operand);
  return scope(() => {
    const other = typeof b === "number" ? b : asTensor(b);
    const dtype = commonDtype(a.dtype, other);
    return operator(a.cast(dtype), typeof other === "number" ? other : other.cast(dtype));
  });
}

/** Applies `operator` to `x`, which is first cast to float32 unless it is a float. */
export function inFloats(operator: (x: Tensor) => Tensor, x: Tensor): Tensor {
  return isFloat(x.dtype) ? operator(x) : scope(() => operator(x.cast("float32")));
}

/** Applies `operator` to `x`, which is first cast to int32 if it is narrower, so that totals do not wrap. */
export function widened(operator: (x: Tensor) => Tensor, x: Tensor): Tensor {
  return DTYPES.indexOf(x.dtype) >= DTYPES.indexOf("uint32") ? operator(x) : scope(() => operator(x.cast("int32")));
}
