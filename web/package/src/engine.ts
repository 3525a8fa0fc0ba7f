// The wasm module's exports, from the crate in ../engine, and the one instance of it.

/** A tensor's place in the engine times 16, plus its dtype's number. */
export type Handle = number;

export type Kind = "Tensor" | "Tensors" | "Bool" | "Int" | "Ints" | "Float" | "Scalar" | "Text" | "DType" | "Device";
export type Parameter = [name: string, kind: Kind, optional: boolean];
export type RegistryEntry = [name: string, doc: string, onHost: boolean, several: boolean, parameters: Parameter[]];

export interface Engine {
  start(): void;
  openWebGpu(allowSoftware: boolean): Promise<void>;
  status(): string[];
  seed(seed: number): void;
  counts(): Float64Array;

  upload(bytes: Uint8Array, dtype: number, shape: Uint32Array): Handle;
  read(handle: Handle): Uint8Array<ArrayBuffer> | Promise<Uint8Array<ArrayBuffer>>;
  settle(): undefined | Promise<undefined>;
  moveTo(handle: Handle, host: boolean): Handle;
  shape(handle: Handle): Uint32Array;
  share(handle: Handle, detached: boolean): Handle;
  release(handle: Handle): void;
  variable(initial: Handle): Handle;
  assign(variable: Handle, source: Handle): void;

  registry(): RegistryEntry[];
  callOne(operator: number, encoded: Float64Array, onHost: boolean): Handle;
  callSeveral(operator: number, encoded: Float64Array, onHost: boolean): Uint32Array;
  promote(a: number, b: number): number;
  slice(handle: Handle, ranges: Float64Array): Handle;

  setRecording(on: boolean): boolean;
  endRecording(): void;
  watch(handle: Handle): Handle;
  gradients(result: Handle, targets: Uint32Array, nested: boolean): Float64Array;

  parseSafetensors(file: Uint8Array): [name: string, handle: Handle][];
  writeSafetensors(names: string[], tensors: Uint32Array): Uint8Array<ArrayBuffer>;
}

let running: Engine | undefined;

export function engine(): Engine {
  if (running) return running;
  throw new Error("gradbook has not started: await init() first");
}

export function setEngine(started: Engine): void {
  running = started;
}
