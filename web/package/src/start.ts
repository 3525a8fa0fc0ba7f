// Loads the wasm module and opens a device, and reports on the running engine.

import { type Engine, engine, setEngine } from "./engine.js";
import { unbundled } from "./locate.js";
import { checkCount, describe, withDefaults } from "./options.js";

export interface InitOptions {
  /** `"auto"` takes a hardware WebGPU adapter, or else the CPU. `"webgpu"` takes a software adapter too. */
  device?: "auto" | "cpu" | "webgpu";
  /** As `setSeed`. By default each start draws other numbers. */
  seed?: number;
  /** Gives the URL of a file of `lib/wasm/` from its name, for a copy that you host. */
  wasmUrl?: (fileName: string) => string | URL;
}

export interface DeviceInfo {
  readonly backend: "cpu" | "webgpu";
  /** The hardware in words. */
  readonly description: string;
  /** Why `"auto"` did not take a GPU. */
  readonly note?: string;
}

export interface MemoryInfo {
  /** Those that have not been disposed, variables included. */
  readonly tensors: number;
  /** What tensors occupy, on the CPU and the GPU. */
  readonly bytes: number;
  /** What has been freed, and is held for reuse. */
  readonly pooledBytes: number;
  /** The size of WebAssembly's memory, which never shrinks. */
  readonly wasmBytes: number;
}

/** @internal One build of the engine: wasm-bindgen's script, and its module. */
export interface Build {
  bindings: object;
  fileName: string;
  url: URL;
}

type Bindings = Engine & { default(source: { module_or_path: Response | Uint8Array }): Promise<Exports> };
type Exports = { memory: WebAssembly.Memory };

interface NodeProcess {
  cwd(): string;
  getBuiltinModule(name: "node:fs/promises"): { readFile(url: URL): Promise<Uint8Array> };
  getBuiltinModule(name: "node:module"): { createRequire(from: string): { resolve(name: string): string } };
  getBuiltinModule(name: "node:url"): { pathToFileURL(path: string): URL };
}

/** A module with one function, which applies `f32x4.relaxed_madd` to its three vectors. */
const RELAXED_SIMD_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 8, 1, 96, 3, 123, 123, 123, 1, 123, 3, 2, 1, 0, 10, 13, 1, 11, 0, 32, 0, 32, 1, 32, 2,
  253, 133, 2, 11,
];

let starting: { isFull: boolean; opened: Promise<void> } | undefined;
let running: { device: DeviceInfo; exports: Exports } | undefined;

/** Not an import, which bundlers for the browser would try to resolve. */
function nodeProcess(): NodeProcess | undefined {
  const { process } = globalThis as { process?: NodeProcess };
  return process?.getBuiltinModule ? process : undefined;
}

function defaultUrl({ url, fileName }: Build): URL {
  const node = nodeProcess();
  if (!node || !String(url).startsWith("/")) return unbundled(url);
  // webpack gives a server the path that browsers would ask for, so the installed file is read instead.
  const installed = node
    .getBuiltinModule("node:module")
    .createRequire(`${node.cwd()}/`)
    .resolve(`gradbook/wasm/${fileName}`);
  return node.getBuiltinModule("node:url").pathToFileURL(installed);
}

async function fetchModule(url: string | URL): Promise<Response | Uint8Array> {
  const node = nodeProcess();
  if (node && String(url).startsWith("file:")) return node.getBuiltinModule("node:fs/promises").readFile(new URL(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

async function open(build: Build, choice: string, wasmUrl: InitOptions["wasmUrl"]): Promise<void> {
  const bindings = build.bindings as Bindings;
  const url = wasmUrl ? wasmUrl(build.fileName) : defaultUrl(build);
  let exports: Exports;
  try {
    exports = await bindings.default({ module_or_path: await fetchModule(url) });
  } catch (cause) {
    throw new Error(`init: cannot load ${url}: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
  bindings.start();
  let note: string | undefined;
  if (choice !== "cpu") {
    try {
      if (!(globalThis.navigator && "gpu" in navigator)) throw new Error("webgpu: this browser or runtime has none");
      await bindings.openWebGpu(choice === "webgpu");
    } catch (error) {
      if (choice === "webgpu") throw error;
      note = (error as Error).message;
    }
  }
  const [backend, description] = bindings.status() as [DeviceInfo["backend"], string];
  running = { device: Object.freeze({ backend, description, ...(note && { note }) }), exports };
  setEngine(bindings);
  setSeed(Math.floor(Math.random() * 2 ** 53));
}

/** @internal Starts the build that this runtime can load, unless an engine runs already. */
export async function start(isFull: boolean, plain: Build, relaxed: Build, options: InitOptions): Promise<DeviceInfo> {
  const given = withDefaults("init", options, { device: "auto", seed: undefined, wasmUrl: undefined });
  if (!["auto", "cpu", "webgpu"].includes(given.device)) {
    throw new RangeError(`init: device must be "auto", "cpu" or "webgpu", not ${describe(given.device)}`);
  }
  if (isFull && starting?.isFull === false) {
    throw new Error('init: the smaller engine has started already. Call the init of "gradbook/full" first');
  }
  const build = WebAssembly.validate(Uint8Array.from(RELAXED_SIMD_PROBE)) ? relaxed : plain;
  starting ??= { isFull, opened: open(build, given.device, given.wasmUrl) };
  await starting.opened.catch((error: unknown) => {
    starting = undefined;
    throw error;
  });
  if (given.device !== "auto" && given.device !== device().backend) {
    throw new Error(`init: gradbook runs on ${device().backend} already, and cannot change to ${given.device}`);
  }
  if (given.seed !== undefined) setSeed(given.seed);
  return device();
}

function started(): NonNullable<typeof running> {
  engine();
  return running!;
}

/** What computes. */
export function device(): DeviceInfo {
  return started().device;
}

/** Restarts the random numbers. One seed gives the same draws on every device. */
export function setSeed(seed: number): void {
  engine().seed(checkCount("setSeed", "the seed", seed, 0));
}

export function memory(): MemoryInfo {
  const [tensors, bytes, pooledBytes] = engine().counts();
  return { tensors, bytes, pooledBytes, wasmBytes: started().exports.memory.buffer.byteLength };
}

/** Resolves after the thread's waiting messages and input have had their turn. Timers would be throttled. */
export function nextTask(): Promise<void> {
  const { setImmediate } = globalThis as { setImmediate?: (callback: () => void) => void };
  return new Promise((resolve) => {
    if (setImmediate) return void setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
