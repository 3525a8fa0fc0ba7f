// Chooses the build that this browser can run, and downloads it with the Python that it starts with.

import { Library } from "./library.js";
import { locate } from "./locations.js";
import { fetchOk } from "./network.js";

/**
 * @typedef {object} Kernel The exports of src/lib.rs. They give JSON; in the JSPI build, a promise of it.
 * @property {(options: {module_or_path: WebAssembly.Module}) => Promise<unknown>} default
 * @property {(host: object, device: string, gpus: number | undefined, cwd: string) => Promise<string>} start
 * @property {(code: string) => Promise<string>} execute
 * @property {(path: string, args: string[]) => Promise<string>} run
 * @property {(request: string) => Promise<string>} query
 */

/** A module whose one function uses `i8x16.relaxed_swizzle`. */
const RELAXED_SIMD_PROBE = Uint8Array.from([
  ...[0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
  ...[1, 5, 1, 0x60, 0, 1, 0x7b],
  ...[3, 2, 1, 0],
  ...[10, 15, 1, 13, 0, 0x41, 0, 0xfd, 0x0f, 0x41, 0, 0xfd, 0x0f, 0xfd, 0x80, 0x02, 0x0b],
]);

const PROGRESS_INTERVAL_MS = 50;

export const bestBuild = () =>
  "Suspending" in WebAssembly && WebAssembly.validate(RELAXED_SIMD_PROBE) ? "jspi" : "plain";

/**
 * @param {"jspi" | "plain"} build
 * @param {(loaded: number, total: number) => void} onProgress Hears of the module's bytes, which are most of all.
 */
export async function load(build, onProgress) {
  const [kernel, module, library] = await Promise.all([
    /** @type {Promise<Kernel>} */ (import(`./${build}/kernel.js`)),
    compile(`${build}/kernel_bg.wasm`, onProgress),
    loadLibrary(),
  ]);
  await kernel.default({ module_or_path: module });
  return { kernel, library };
}

async function loadLibrary() {
  const library = new Library(await (await fetchOk(locate("library/index.json"))).json());
  await library.fetchStartupBundles(async (url) => new Uint8Array(await (await fetchOk(url)).arrayBuffer()));
  return library;
}

/**
 * @param {string} path
 * @param {(loaded: number, total: number) => void} onProgress
 */
async function compile(path, onProgress) {
  const [response, total] = await Promise.all([fetchOk(locate(path)), sizeOf(path)]);
  // Counting a copy leaves the browser free to cache what it compiles from the original.
  const counted = count(response.clone(), (loaded) => onProgress(Math.min(loaded, total), total));
  const compiled =
    response.headers.get("content-type") === "application/wasm"
      ? WebAssembly.compileStreaming(response)
      : response.arrayBuffer().then((bytes) => WebAssembly.compile(bytes));
  return (await Promise.all([compiled, counted]))[0];
}

/**
 * A server that compresses does not tell the size that a reader will count.
 *
 * @param {string} path
 */
async function sizeOf(path) {
  /** @type {{files: {path: string, size: number}[]}} */
  const { files } = await (await fetchOk(locate("manifest.json"))).json();
  return files.find((file) => file.path === path)?.size ?? 0;
}

/**
 * @param {Response} response
 * @param {(loaded: number) => void} report
 */
async function count(response, report) {
  const reader = response.body?.getReader();
  let [loaded, reportedAt] = [0, -Infinity];
  for (let chunk; (chunk = (await reader?.read())?.value);) {
    loaded += chunk.length;
    if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) continue;
    reportedAt = performance.now();
    report(loaded);
  }
  report(loaded);
}
