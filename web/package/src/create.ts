// Making tensors: from JavaScript's values, from numbers, and at random.

import { withHost } from "./call.js";
import { ARRAY_CLASSES, type DType, dtypeNumber, isFloat } from "./dtype.js";
import { engine } from "./engine.js";
import * as ops from "./generated/ops.js";
import { checkCount, describe } from "./options.js";
import { scope } from "./scope.js";
import { type Shape, Tensor } from "./tensor.js";

export type TypedArray =
  | Float32Array
  | Float64Array
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Uint8Array
  | Uint8ClampedArray
  | Uint16Array
  | Uint32Array
  | BigUint64Array;
export type Values = number | boolean | bigint | TypedArray | readonly Values[];
export type TensorLike = Tensor | Values;

const MOST_ELEMENTS = 2 ** 28 - 1;
const MOST_AXES = 32;

function isList(values: unknown): values is ArrayLike<Values> {
  return Array.isArray(values) || (ArrayBuffer.isView(values) && !(values instanceof DataView));
}

/** The dtype of a typed array. Its tag is the same whichever realm made it. */
function storedDtype(values: unknown): DType | undefined {
  if (!ArrayBuffer.isView(values) || !isList(values)) return undefined;
  return (values as TypedArray)[Symbol.toStringTag].replace(/Big|Clamped|Array/g, "").toLowerCase() as DType;
}

function sizeOf(shape: Shape): number {
  if (!Array.isArray(shape)) throw new TypeError(`tensor: the shape must be an array, not ${describe(shape)}`);
  const room = shape.reduce((product, size) => product * Math.max(1, checkCount("tensor", "a size", size, 0)), 1);
  if (room > MOST_ELEMENTS) throw new RangeError(`tensor: shape [${shape}] is too large`);
  return shape.includes(0) ? 0 : room;
}

/** The shape that nested lists have if they are even, and the dtype that their first element suggests. */
function survey(values: Values): [number[], DType] {
  const shape: number[] = [];
  let [first, stored]: [unknown, DType | undefined] = [values, undefined];
  for (; isList(first) && shape.length <= MOST_AXES; first = first[0]) {
    shape.push(first.length);
    stored = storedDtype(first);
  }
  return [shape, stored ?? (typeof first === "boolean" ? "bool" : typeof first === "bigint" ? "int64" : "float32")];
}

function flatten(values: Values, shape: Shape, dtype: keyof typeof ARRAY_CLASSES): TypedArray {
  const flat = new ARRAY_CLASSES[dtype](sizeOf(shape));
  const isBig = dtype === "int64" || dtype === "uint64";
  const toBig = (value: number | bigint): bigint => BigInt(typeof value === "number" ? Math.trunc(value) : value);
  let count = 0;
  const visit = (part: unknown, axis: number): void => {
    if (axis < shape.length) {
      if (!isList(part) || part.length !== shape[axis]) {
        throw new RangeError(`tensor: the arrays are uneven: along axis ${axis}, not all have length ${shape[axis]}`);
      }
      for (let position = 0; position < part.length; position++) visit(part[position], axis + 1);
    } else if (typeof part === "number" || typeof part === "boolean" || typeof part === "bigint") {
      flat[count++] = isBig ? toBig(part as number) : dtype === "bool" ? Number(Number(part) !== 0) : Number(part);
    } else {
      throw new TypeError(`tensor: element ${count} must be a number, not ${describe(part)}`);
    }
  };
  visit(values, 0);
  return flat;
}

/**
 * A copy of a number, nested arrays or a typed array. Numbers become float32, booleans bool and bigints int64, and a
 * typed array keeps its dtype.
 */
export function tensor(values: Values, shape?: Shape, dtype?: DType): Tensor {
  const [found, natural] = survey(values);
  const [sizes, wanted] = [shape ?? found, dtype ?? natural];
  const number = dtypeNumber("tensor", wanted);
  if (sizeOf(sizes) !== sizeOf(found)) {
    throw new RangeError(`tensor: ${sizeOf(found)} values do not fill shape [${sizes}]`);
  }
  const stored = storedDtype(values);
  if (stored ? stored !== wanted && isFloat(wanted) : wanted === "float16") {
    return scope(() => tensor(values, sizes, stored ?? "float32").cast(wanted));
  }
  const flat =
    stored === wanted ? (values as TypedArray) : flatten(values, found, wanted as keyof typeof ARRAY_CLASSES);
  const bytes = new Uint8Array(flat.buffer, flat.byteOffset, flat.byteLength);
  return new Tensor(engine().upload(bytes, number, Uint32Array.from(sizes)));
}

/** @internal */
export function asTensor(values: TensorLike): Tensor {
  return values instanceof Tensor ? values : tensor(values);
}

/** It takes no memory until something is computed from it. */
export function fill(shape: Shape, value: number, dtype: DType = "float32"): Tensor {
  return ops.full(shape, value, dtype);
}

export function scalar(value: number, dtype?: DType): Tensor {
  return fill([], value, dtype);
}
export function zeros(shape: Shape, dtype?: DType): Tensor {
  return fill(shape, 0, dtype);
}
export function ones(shape: Shape, dtype?: DType): Tensor {
  return fill(shape, 1, dtype);
}
export function zerosLike(model: Tensor): Tensor {
  return zeros(model.shape, model.dtype);
}
export function onesLike(model: Tensor): Tensor {
  return ones(model.shape, model.dtype);
}

export function eye(rows: number, columns = rows, dtype: DType = "float32"): Tensor {
  return ops.eye(rows, columns, 0, dtype);
}

function sequence(start: number, step: number, count: number, dtype: DType): Tensor {
  const make = (): Tensor => ops.sequence(start, step, count, dtype);
  if (Number.isInteger(start) && Number.isInteger(step)) return make();
  // Fractions are computed in float64, which a GPU lacks.
  return scope(() => new Tensor(engine().moveTo(withHost(make).handle, false)));
}

/** The numbers from `start` up to `stop`, which is left out. */
export function range(start: number, stop: number, step = 1, dtype: DType = "float32"): Tensor {
  const count = Math.max(0, Math.ceil((stop - start) / step));
  if (step === 0 || !Number.isSafeInteger(count))
    throw new RangeError(`range: no steps of ${step} lead from ${start} to ${stop}`);
  return sequence(start, step, count, dtype);
}

/** `count` evenly spaced numbers, with both ends. */
export function linspace(start: number, stop: number, count: number): Tensor {
  return sequence(
    start,
    checkCount("linspace", "the count", count, 0) > 1 ? (stop - start) / (count - 1) : 0,
    count,
    "float32",
  );
}

/** Adds a last axis of size `depth`, with a 1 at each index. */
export function oneHot(indices: TensorLike, depth: number, dtype: DType = "float32"): Tensor {
  return scope(() => ops.oneHot(asTensor(indices), depth, 1, 0, dtype));
}

/** The first channels of a canvas's `ImageData`, as `[channels, height, width]` from 0 to 1. */
export function fromPixels(
  { data, width, height }: { data: Uint8ClampedArray | Uint8Array; width: number; height: number },
  channels: 1 | 3 | 4 = 3,
): Tensor {
  return scope(() =>
    tensor(data, [height, width, 4]).slice([0, 0, 0], [-1, -1, channels]).transpose([2, 0, 1]).div(255),
  );
}

export function randomNormal(shape: Shape, mean = 0, deviation = 1, dtype: DType = "float32"): Tensor {
  return ops.normal(mean, deviation, shape, dtype);
}

export function randomUniform(shape: Shape, low = 0, high = 1, dtype: DType = "float32"): Tensor {
  return ops.uniform(low, high, shape, dtype);
}

/** Integers from `low` to `high - 1`. */
export function randomInt(shape: Shape, low: number, high: number, dtype: DType = "int32"): Tensor {
  return ops.randint(low, high, shape, dtype);
}

/** The int32 numbers from 0 to `count - 1`, shuffled. */
export function permutation(count: number): Tensor {
  return scope(() => ops.permutation(count).cast("int32"));
}
