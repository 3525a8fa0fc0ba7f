// The part of a tensor that owns and reads its elements in the engine.

import { ARRAY_CLASSES, DTYPES, type DType, type NumberArray, type TypedArrays, dtypeNumber } from "./dtype.js";
import { type Handle, engine } from "./engine.js";
import { Resource } from "./resource.js";

export type NestedArray<Leaf = number> = Leaf | NestedArray<Leaf>[];
/** @internal */
export type Bytes = Uint8Array<ArrayBuffer>;

const GONE = -1;

/** Only tensors outside every scope are registered, because that costs more than an operation does. */
let backstop: FinalizationRegistry<Handle> | undefined;

function nest(elements: NumberArray, shape: readonly number[]): NestedArray {
  if (shape.length <= 1) return shape.length ? Array.from(elements) : elements[0];
  const step = elements.length / shape[0];
  return Array.from({ length: shape[0] }, (_, i) => nest(elements.subarray(i * step, (i + 1) * step), shape.slice(1)));
}

export abstract class Stored extends Resource {
  readonly dtype: DType;
  /** @internal The list of the scope that frees it. */
  owner: Stored[] | undefined;
  #handle: Handle;
  #shape: readonly number[] | undefined;

  /** @internal */
  constructor(handle: Handle, owner: Stored[] | undefined) {
    super();
    this.#handle = handle;
    this.dtype = DTYPES[handle & 15];
    this.belongTo(owner);
  }

  /** @internal */
  belongTo(owner: Stored[] | undefined): void {
    this.owner = owner;
    if (this.#handle === GONE) return;
    if (owner) owner.push(this);
    else
      (backstop ??= new FinalizationRegistry((handle) => engine().release(handle))).register(this, this.#handle, this);
  }

  /** @internal */
  get handle(): Handle {
    if (this.#handle === GONE) {
      this.#handle = this.revive();
      this.belongTo(this.owner);
    }
    return this.#handle;
  }

  /** @internal Gives a handle in place of the one that was released. */
  protected revive(): Handle {
    throw new Error("this tensor was disposed. To use one after its scope, step or batch, return it or call keep()");
  }

  /** @internal */
  protected release(): void {
    if (this.#handle === GONE) return;
    if (!this.owner) backstop?.unregister(this);
    engine().release(this.#handle);
    this.#handle = GONE;
  }

  /** @internal */
  read(): Bytes | Promise<Bytes> {
    return engine().read(this.handle);
  }

  get shape(): readonly number[] {
    return (this.#shape ??= Object.freeze(Array.from(engine().shape(this.handle))));
  }

  get rank(): number {
    return this.shape.length;
  }

  /** The number of elements. */
  get size(): number {
    return this.shape.reduce((product, size) => product * size, 1);
  }

  get isDisposed(): boolean {
    return this.#handle === GONE;
  }

  dispose(): void {
    this.release();
  }

  /** Takes it out of its scope, so that it lives until it is disposed. */
  keep(): this {
    if (this.owner) this.belongTo(undefined);
    return this;
  }

  /** Floats truncate to integers, integers wrap, and bool is `!== 0`. */
  abstract cast(dtype: DType): Stored;

  /** A copy of the elements in row-major order. float16 comes as float32, and 64-bit integers as float64. */
  data(): Promise<NumberArray>;
  /** A copy of the elements in row-major order, cast to `dtype`. */
  data<D extends keyof TypedArrays>(dtype: D): Promise<TypedArrays[D]>;
  async data(dtype?: keyof TypedArrays): Promise<TypedArrays[keyof TypedArrays]> {
    const own = this.dtype === "float16" ? "float32" : this.dtype;
    if (dtype === undefined && (own === "int64" || own === "uint64")) {
      return Float64Array.from(await this.data(own), Number);
    }
    const wanted = dtype ?? own;
    if (dtypeNumber("data", wanted) === DTYPES.indexOf("float16")) throw new TypeError("data: ask for float32");
    if (wanted === this.dtype) return new ARRAY_CLASSES[wanted]((await this.read()).buffer);
    const converted = this.cast(wanted);
    const reading = converted.data(wanted);
    converted.dispose();
    return reading;
  }

  /** The elements as nested arrays. Name their type if you know the rank, as in `array<number[][]>()`. */
  async array<Nested extends NestedArray = NestedArray>(): Promise<Nested> {
    const { shape } = this;
    return nest(await this.data(), shape) as Nested;
  }

  /** The only element. */
  async item(): Promise<number> {
    if (this.size !== 1) throw new RangeError(`item: a tensor of shape [${this.shape.join(", ")}] is not one number`);
    return (await this.data())[0];
  }

  /** Logs the dtype, the shape and the elements. */
  async print(): Promise<void> {
    console.log(this.toString(), await this.array());
  }

  override toString(): string {
    return `Tensor(${this.dtype}, ${this.isDisposed ? "disposed" : `[${this.shape.join(", ")}]`})`;
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}
