// The tensor, whose methods give the core's operators their defaults and promotion.

import * as arrange from "./arrange.js";
import type { TensorLike } from "./create.js";
import type { DType } from "./dtype.js";
import { type Handle, engine } from "./engine.js";
import * as ops from "./generated/ops.js";
import { checkAxis } from "./options.js";
import { inFloats, promoted, widened } from "./promotion.js";
import { currentScope, scope } from "./scope.js";
import { Stored } from "./stored.js";

export type Shape = readonly number[];
export type Operand = Tensor | number;
/** One axis or several. None means all. */
export type Axes = number | readonly number[] | null;

function axes(given: Axes | undefined): readonly number[] | null {
  return typeof given === "number" ? [given] : (given ?? null);
}

/** An immutable array on the device. Operations return at once, and are computed when something is read. */
export class Tensor extends Stored {
  /** @internal */
  constructor(handle: Handle) {
    super(handle, currentScope());
  }

  cast(dtype: DType): Tensor { return ops.cast(this, dtype); }
  /** The same elements, with a life of their own. Nothing is copied. */
  clone(): Tensor { return new Tensor(engine().share(this.handle, false)); }
  /** The same elements, which no gradient flows through. */
  detach(): Tensor { return new Tensor(engine().share(this.handle, true)); }

  add(other: TensorLike): Tensor { return promoted(ops.add, this, other); }
  sub(other: TensorLike): Tensor { return promoted(ops.subtract, this, other); }
  mul(other: TensorLike): Tensor { return promoted(ops.multiply, this, other); }
  /** Integers give float32. */
  div(other: TensorLike): Tensor { return inFloats((x) => promoted(ops.divide, x, other), this); }
  floorDiv(other: TensorLike): Tensor { return promoted(ops.floorDivide, this, other); }
  /** Has the sign of the divisor. */
  mod(other: TensorLike): Tensor { return promoted(ops.remainder, this, other); }
  pow(other: TensorLike): Tensor { return promoted(ops.power, this, other); }
  maximum(other: TensorLike): Tensor { return promoted(ops.maximum, this, other); }
  minimum(other: TensorLike): Tensor { return promoted(ops.minimum, this, other); }
  clipByValue(least: number, most: number): Tensor { return scope(() => this.maximum(least).minimum(most)); }

  /** Multiplies the last two axes and broadcasts the rest. A vector counts as a row or a column. */
  matMul(other: Tensor, transposeThis = false, transposeOther = false): Tensor {
    if (!transposeThis && !transposeOther) return promoted(ops.matmul, this, other);
    const turned = (x: Tensor, turn: boolean): Tensor => (turn ? x.swapAxes(-1, -2) : x);
    return scope(() => turned(this, transposeThis).matMul(turned(other, transposeOther)));
  }

  neg(): Tensor { return ops.negative(this); }
  abs(): Tensor { return ops.abs(this); }
  sign(): Tensor { return ops.sign(this); }
  square(): Tensor { return ops.square(this); }
  floor(): Tensor { return ops.floor(this); }
  ceil(): Tensor { return ops.ceil(this); }
  /** Ties go to the even neighbour. */
  round(): Tensor { return ops.rint(this); }
  sqrt(): Tensor { return inFloats(ops.sqrt, this); }
  rsqrt(): Tensor { return scope(() => ops.reciprocal(this.sqrt())); }
  exp(): Tensor { return inFloats(ops.exp, this); }
  log(): Tensor { return inFloats(ops.log, this); }
  log1p(): Tensor { return inFloats(ops.log1p, this); }
  sin(): Tensor { return inFloats(ops.sin, this); }
  cos(): Tensor { return inFloats(ops.cos, this); }

  relu(): Tensor { return ops.relu(this); }
  leakyRelu(slope = 0.2): Tensor { return inFloats((x) => ops.leakyRelu(x, slope), this); }
  elu(alpha = 1): Tensor { return inFloats((x) => ops.elu(x, alpha), this); }
  gelu(): Tensor { return inFloats(ops.gelu, this); }
  silu(): Tensor { return scope(() => this.sigmoid().mul(this)); }
  sigmoid(): Tensor { return inFloats(ops.sigmoid, this); }
  tanh(): Tensor { return inFloats(ops.tanh, this); }
  softplus(): Tensor { return inFloats(ops.softplus, this); }
  softmax(axis = -1): Tensor { return inFloats((x) => ops.softmax(x, axis), this); }
  logSoftmax(axis = -1): Tensor { return inFloats((x) => ops.logSoftmax(x, axis), this); }

  equal(other: TensorLike): Tensor { return promoted(ops.equal, this, other); }
  notEqual(other: TensorLike): Tensor { return promoted(ops.notEqual, this, other); }
  less(other: TensorLike): Tensor { return promoted(ops.less, this, other); }
  lessEqual(other: TensorLike): Tensor { return promoted(ops.lessEqual, this, other); }
  greater(other: TensorLike): Tensor { return promoted(ops.greater, this, other); }
  greaterEqual(other: TensorLike): Tensor { return promoted(ops.greaterEqual, this, other); }
  logicalAnd(other: TensorLike): Tensor { return promoted(ops.logicalAnd, this, other); }
  logicalOr(other: TensorLike): Tensor { return promoted(ops.logicalOr, this, other); }
  logicalNot(): Tensor { return ops.logicalNot(this); }
  isNaN(): Tensor { return ops.isnan(this); }

  /** Bool and narrow integers give int32. */
  sum(axis?: Axes, keepDims = false): Tensor { return widened((x) => ops.sum(x, axes(axis), keepDims), this); }
  prod(axis?: Axes, keepDims = false): Tensor { return widened((x) => ops.prod(x, axes(axis), keepDims), this); }
  mean(axis?: Axes, keepDims = false): Tensor { return inFloats((x) => ops.mean(x, axes(axis), keepDims), this); }
  /** The mean squared deviation. */
  variance(axis?: Axes, keepDims = false): Tensor {
    return inFloats((x) => ops.variance(x, axes(axis), 0, keepDims), this);
  }
  /** The square root of the sum of squares. */
  norm(axis?: Axes, keepDims = false): Tensor { return inFloats((x) => ops.l2Norm(x, axes(axis), keepDims), this); }
  max(axis?: Axes, keepDims = false): Tensor { return ops.max(this, axes(axis), keepDims); }
  min(axis?: Axes, keepDims = false): Tensor { return ops.min(this, axes(axis), keepDims); }
  any(axis?: Axes, keepDims = false): Tensor { return ops.any(this, axes(axis), keepDims); }
  all(axis?: Axes, keepDims = false): Tensor { return ops.allTrue(this, axes(axis), keepDims); }
  /** The int32 position of the first greatest element. With no axis, it counts all elements in order. */
  argMax(axis?: number): Tensor { return scope(() => ops.argmax(this, axis ?? null, false).cast("int32")); }
  argMin(axis?: number): Tensor { return scope(() => ops.argmin(this, axis ?? null, false).cast("int32")); }
  cumsum(axis = 0): Tensor { return widened((x) => ops.cumulative(x, "sum", axis), this); }
  sort(axis = -1, descending = false): Tensor { return ops.sort(this, axis, descending); }

  /** The `k` greatest elements along the last axis, the greatest first, and their int32 positions. */
  topk(k = 1): { values: Tensor; indices: Tensor } {
    return scope(() => {
      const indices = ops.argsort(this, -1, true, k).cast("int32");
      return { values: ops.takeAlongAxis(this, indices, -1), indices };
    });
  }

  /** One size may be -1. */
  reshape(shape: Shape): Tensor { return ops.reshape(this, shape); }
  flatten(): Tensor { return this.reshape([this.size]); }
  /** With no order, it reverses the axes. */
  transpose(order?: readonly number[]): Tensor { return ops.transpose(this, order ?? null); }
  broadcastTo(shape: Shape): Tensor { return ops.broadcastTo(this, shape); }
  tile(counts: readonly number[]): Tensor { return ops.tile(this, counts); }
  /** `widths` has the amounts before and after each axis. */
  pad(widths: readonly (readonly [number, number])[], value = 0): Tensor { return ops.pad(this, widths.flat(), value); }

  swapAxes(first: number, second: number): Tensor {
    const [a, b] = [first, second].map((axis) => checkAxis("swapAxes", axis, this.rank));
    return this.transpose(this.shape.map((_, axis) => (axis === a ? b : axis === b ? a : axis)));
  }

  /** Adds an axis of size 1. */
  expandDims(axis = 0): Tensor {
    return this.reshape(this.shape.toSpliced(checkAxis("expandDims", axis, this.rank + 1), 0, 1));
  }

  /** Drops these axes of size 1, or else all such. */
  squeeze(axis?: Axes): Tensor { return arrange.squeeze(this, axes(axis)); }
  reverse(axis?: Axes): Tensor { return arrange.reverse(this, axes(axis)); }
  /** Indexes the leading axes as Python does: `x.get(0, null, [1, 3])` is `x[0, :, 1:3]`. */
  get(...indices: arrange.Index[]): Tensor { return arrange.get(this, indices); }
  /** A size of -1, or none, reaches to the end of its axis. */
  slice(begin: number | readonly number[], size?: number | readonly number[]): Tensor {
    return arrange.slice(this, axes(begin) ?? [], axes(size) ?? []);
  }
  /** Replaces `axis` by the axes of `indices`. */
  gather(indices: TensorLike, axis = 0): Tensor { return arrange.gather(this, indices, axis); }
  /** Into a number of equal parts, or parts of these sizes. */
  split(parts: number | readonly number[], axis = 0): Tensor[] { return arrange.split(this, parts, axis); }
  /** The slices along an axis, without it. */
  unstack(axis = 0): Tensor[] { return arrange.unstack(this, axis); }
}
