// Taking tensors apart, and joining them.

import { type TensorLike, type Values, asTensor, fill, tensor } from "./create.js";
import type { DType } from "./dtype.js";
import { engine } from "./engine.js";
import * as ops from "./generated/ops.js";
import { checkAxis, checkCount, describe } from "./options.js";
import { commonDtype } from "./promotion.js";
import { scope } from "./scope.js";
import { type Operand, Tensor } from "./tensor.js";

/** A position, which drops its axis; a range, in which null leaves a bound open; or null for the whole axis. */
export type Index = number | null | readonly [start?: number | null, stop?: number | null, step?: number];

export function get(x: Tensor, indices: readonly Index[]): Tensor {
  const whole = (value: unknown): number => {
    if (Number.isSafeInteger(value)) return value as number;
    throw new TypeError(`get: an index must be a whole number, [start, stop, step] or null, not ${describe(value)}`);
  };
  const bound = (value: unknown): number => (value === null || value === undefined ? NaN : whole(value));
  const ranges = indices.flatMap((index) => {
    if (index === null) return [NaN, NaN, 1];
    if (!Array.isArray(index) || index.length > 3) return [whole(index), NaN, NaN];
    return [bound(index[0]), bound(index[1]), whole(index[2] ?? 1)];
  });
  return new Tensor(engine().slice(x.handle, Float64Array.from(ranges)));
}

function along(x: Tensor, axis: number, index: Index): Tensor {
  return get(x, [...Array<Index>(axis).fill(null), index]);
}

export function slice(x: Tensor, begin: readonly number[], size: readonly number[]): Tensor {
  const ranges = Array.from({ length: Math.max(begin.length, size.length) }, (_, axis): Index => {
    const [start, count, extent] = [begin[axis] ?? 0, size[axis] ?? -1, x.shape[axis]];
    const stop = count === -1 ? extent : start + count;
    if (start >= 0 && start <= stop && stop <= extent) return [start, stop];
    throw new RangeError(`slice: begin [${begin}] and size [${size}] do not lie within shape [${x.shape}]`);
  });
  return get(x, ranges);
}

export function squeeze(x: Tensor, axes: readonly number[] | null): Tensor {
  const dropped = axes?.map((axis) => checkAxis("squeeze", axis, x.rank));
  const wide = dropped?.find((axis) => x.shape[axis] !== 1);
  if (wide !== undefined) throw new RangeError(`squeeze: axis ${wide} of shape [${x.shape}] does not have size 1`);
  return x.reshape(x.shape.filter((size, axis) => (dropped ? !dropped.includes(axis) : size !== 1)));
}

export function reverse(x: Tensor, axes: readonly number[] | null): Tensor {
  const turned = axes?.map((axis) => checkAxis("reverse", axis, x.rank));
  return get(
    x,
    x.shape.map((_, axis): Index => (!turned || turned.includes(axis) ? [null, null, -1] : null)),
  );
}

/** @internal Positions in a tensor cannot be checked without a read, but those in JavaScript's arrays can. */
export function checkPositions(owner: string, positions: TensorLike, count: number): void {
  if (positions instanceof Tensor) return;
  if (typeof positions === "object") return positions.forEach((part: Values) => checkPositions(owner, part, count));
  const position = Number(positions);
  if (Number.isInteger(position) && position >= 0 && position < count) return;
  throw new RangeError(`${owner}: ${describe(positions)} is not a whole number from 0 to ${count - 1}`);
}

export function gather(x: Tensor, indices: TensorLike, axis: number): Tensor {
  if (indices instanceof Tensor) return ops.take(x, indices, axis, "clip");
  checkPositions("gather", indices, x.shape[checkAxis("gather", axis, x.rank)]);
  return scope(() => ops.take(x, tensor(indices, undefined, "int32"), axis, "clip"));
}

export function split(x: Tensor, parts: number | readonly number[], given: number): Tensor[] {
  const axis = checkAxis("split", given, x.rank);
  const extent = x.shape[axis];
  const misfit = (): Error =>
    new RangeError(`split: an axis of size ${extent} does not divide into ${JSON.stringify(parts)}`);
  if (typeof parts === "number" && (extent % checkCount("split", "the count", parts) || parts > extent)) throw misfit();
  const sizes = typeof parts === "number" ? Array<number>(parts).fill(extent / parts) : parts;
  if (sizes.reduce((total, size) => total + checkCount("split", "a size", size, 0), 0) !== extent) throw misfit();
  let start = 0;
  return sizes.map((size) => along(x, axis, [start, (start += size)]));
}

export function unstack(x: Tensor, given: number): Tensor[] {
  const axis = checkAxis("unstack", given, x.rank);
  return Array.from({ length: x.shape[axis] }, (_, position) => along(x, axis, position));
}

/** Runs `join` on the parts, in one dtype. */
function joined(name: string, parts: readonly TensorLike[], join: (parts: Tensor[]) => Tensor): Tensor {
  if (!Array.isArray(parts) || parts.length === 0) throw new TypeError(`${name}: needs an array of one tensor or more`);
  return scope(() => {
    const tensors = parts.map(asTensor);
    const dtype = tensors.reduce<DType>(commonDtype, tensors[0].dtype);
    return join(tensors.map((part) => (part.dtype === dtype ? part : part.cast(dtype))));
  });
}

export function concat(parts: readonly TensorLike[], axis = 0): Tensor {
  return joined("concat", parts, (tensors) => ops.concatenate(tensors, axis));
}

/** Joins tensors of one shape along a new axis. */
export function stack(parts: readonly TensorLike[], axis = 0): Tensor {
  return joined("stack", parts, (tensors) => ops.stack(tensors, axis));
}

/** With NumPy's subscripts, as in `einsum("bij,bjk->bik", a, b)`. */
export function einsum(subscripts: string, ...operands: Tensor[]): Tensor {
  return joined("einsum", operands, (tensors) => ops.einsum(subscripts, tensors));
}

/** `a` where the condition is not zero, and `b` elsewhere. */
export function where(condition: Tensor, a: Operand, b: Operand): Tensor {
  return scope(() => {
    const dtype = [a, b].reduce<DType>(commonDtype, [a, b].find((part) => part instanceof Tensor)?.dtype ?? "float32");
    const typed = (part: Operand): Tensor => (part instanceof Tensor ? part.cast(dtype) : fill([], part, dtype));
    return ops.select(condition, typed(a), typed(b));
  });
}
