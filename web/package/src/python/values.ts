// Values on their way to Python and back. python/runtime/_gradbook_runner/exchange.py is the other side.

/** Where the bytes of arrays travel, as files. */
export const EXCHANGE = "/tmp/.exchange";

const ARRAY_TYPES = {
  float32: Float32Array,
  float64: Float64Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  bool: Uint8Array,
};

type Dtype = keyof typeof ARRAY_TYPES;

export type TypedArray = (typeof ARRAY_TYPES)[Dtype]["prototype"] | Uint8ClampedArray;

/** An array with its shape. The last axis changes fastest. */
export interface PythonArray<Data extends TypedArray = TypedArray> {
  data: Data;
  shape: readonly number[];
  /** Towards Python it is needed only for `bool`. */
  dtype?: Dtype;
}

export type Value =
  | null
  | undefined
  | boolean
  | number
  | bigint
  | string
  | ArrayBuffer
  | TypedArray
  | PythonArray
  | readonly Value[]
  | { readonly [key: string]: Value };

export type Packed =
  | null
  | boolean
  | number
  | string
  | ["list", Packed[]]
  | ["dict", [string, Packed][]]
  | ["int" | "float" | "bytes", string]
  | ["array", string, Dtype, readonly number[]];

/** `keep` takes bytes and gives the path at which Python will find them. */
export function pack(value: Value, keep: (bytes: Uint8Array) => string, within: object[] = []): Packed {
  if (value === null || value === undefined) return null;
  if (typeof value === "boolean" || typeof value === "string") return value;
  if (typeof value === "bigint") return ["int", String(value)];
  if (typeof value === "number") {
    if (Object.is(value, -0)) return ["float", "-0"];
    return Number.isSafeInteger(value) ? value : ["float", String(value)];
  }
  if (value instanceof ArrayBuffer) return ["bytes", keep(new Uint8Array(value.slice(0)))];
  if (ArrayBuffer.isView(value)) return packArray({ data: value, shape: [value.length] }, keep);
  if (isArrayWithShape(value)) return packArray(value, keep);
  if (within.includes(value)) throw new TypeError("a value that holds itself cannot be passed to Python");
  const packPart = (part: Value) => pack(part, keep, [...within, value]);
  if (Array.isArray(value)) return ["list", Array.from(value, packPart)];
  if (![Object.prototype, null].includes(Object.getPrototypeOf(value))) {
    throw new TypeError(`a ${value.constructor?.name} cannot be passed to Python`);
  }
  return ["dict", Object.entries(value).map(([key, part]) => [key, packPart(part)])];
}

function isArrayWithShape(value: object): value is PythonArray {
  const { data, shape } = value as Partial<PythonArray>;
  const hasNothingElse = Object.keys(value).every((key) => ["data", "shape", "dtype"].includes(key));
  return ArrayBuffer.isView(data) && Array.isArray(shape) && hasNothingElse;
}

function packArray({ data, shape, dtype }: PythonArray, keep: (bytes: Uint8Array) => string): Packed {
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  const typed = data instanceof Uint8ClampedArray ? bytes : data;
  const fitting = (Object.keys(ARRAY_TYPES) as Dtype[]).filter((name) => typed instanceof ARRAY_TYPES[name]);
  const chosen = dtype ?? fitting[0];
  if (!chosen || !fitting.includes(chosen)) {
    throw new TypeError(`a ${data.constructor.name} cannot be passed to Python${dtype ? ` as ${dtype}` : ""}`);
  }
  const isShape = shape.every((length) => Number.isSafeInteger(length) && length >= 0);
  if (!isShape || shape.reduce((size, length) => size * length, 1) !== data.length) {
    throw new RangeError(`the shape [${shape.join(", ")}] does not fit ${data.length} elements`);
  }
  return ["array", keep(bytes.slice()), chosen, shape];
}

export function unpack(packed: Packed, files: ReadonlyMap<string, Uint8Array>): Value {
  if (!Array.isArray(packed)) return packed;
  switch (packed[0]) {
    case "list":
      return packed[1].map((part) => unpack(part, files));
    case "dict":
      return Object.fromEntries(packed[1].map(([key, part]) => [key, unpack(part, files)]));
    case "int":
      return BigInt(packed[1]);
    case "float":
      return Number(packed[1]);
    case "bytes":
      return files.get(packed[1]);
    case "array": {
      const [, path, dtype, shape] = packed;
      return { data: new ARRAY_TYPES[dtype](files.get(path)?.buffer as ArrayBuffer), shape, dtype };
    }
  }
}
