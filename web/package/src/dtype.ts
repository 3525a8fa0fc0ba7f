// Element types, and the typed arrays that hold them.

import { describe } from "./options.js";

/** In the order of the engine's numbers. */
export const DTYPES = [
  "bool",
  "uint8",
  "int8",
  "uint16",
  "int16",
  "uint32",
  "int32",
  "uint64",
  "int64",
  "float16",
  "float32",
  "float64",
] as const;

export type DType = (typeof DTYPES)[number];

/** What `data(dtype)` gives for each dtype. */
export interface TypedArrays {
  bool: Uint8Array<ArrayBuffer>;
  uint8: Uint8Array<ArrayBuffer>;
  int8: Int8Array<ArrayBuffer>;
  uint16: Uint16Array<ArrayBuffer>;
  int16: Int16Array<ArrayBuffer>;
  uint32: Uint32Array<ArrayBuffer>;
  int32: Int32Array<ArrayBuffer>;
  uint64: BigUint64Array<ArrayBuffer>;
  int64: BigInt64Array<ArrayBuffer>;
  float32: Float32Array<ArrayBuffer>;
  float64: Float64Array<ArrayBuffer>;
}

export type NumberArray = TypedArrays[Exclude<keyof TypedArrays, "int64" | "uint64">];

export const ARRAY_CLASSES = {
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  uint64: BigUint64Array,
  int64: BigInt64Array,
  float32: Float32Array,
  float64: Float64Array,
  bool: Uint8Array,
} as const;

export function dtypeNumber(owner: string, dtype: unknown): number {
  const number = DTYPES.indexOf(dtype as DType);
  if (number >= 0) return number;
  throw new TypeError(`${owner}: ${describe(dtype)} is not a dtype. There are: ${DTYPES.join(", ")}`);
}

export function isFloat(dtype: DType): boolean {
  return dtype === "float32" || dtype === "float16" || dtype === "float64";
}

/** Whether a number can take this dtype and stay the same, but for a float's rounding. */
export function holds(dtype: DType, value: number): boolean {
  if (isFloat(dtype)) return true;
  if (dtype === "bool" || !Number.isInteger(value)) return false;
  const span = 2 ** Number(dtype.replace(/\D+/, ""));
  return dtype.startsWith("u") ? value >= 0 && value < span : value >= -span / 2 && value < span / 2;
}
