// The kernel's module worker: loads the build that this browser can run, and gives it one request at a time.
// docs/python.md lists the messages.

import { ProvidedFiles } from "./files.js";
import { fetchBlocking, fetchStreaming } from "./network.js";

/**
 * @typedef {object} Start
 * @property {"start"} type
 * @property {string} [device]
 * @property {number} [gpus]
 * @property {Record<string, Uint8Array>} [files]
 * @property {import("./files.js").Mount[]} [mounts]
 * @property {string} [cwd]
 * @property {boolean} [plain] Use the plain build even where the other would load.
 *
 * @typedef {{type: "execute", id: unknown, code: string}} Execute
 * @typedef {{type: "run", id: unknown, path: string, args?: string[]}} Run
 *
 * @typedef {object} Kernel The exports of src/lib.rs. They give JSON; in the JSPI build, a promise of it.
 * @property {() => Promise<unknown>} default
 * @property {(host: object, device: string, gpus: number | undefined, cwd: string) => Promise<string>} start
 * @property {(code: string) => Promise<string>} execute
 * @property {(path: string, args: string[]) => Promise<string>} run
 */

const HOME = "/home/user";

/** How often running code gives way, at its next output or sleep, so that an interrupt can arrive. */
const PAUSE_INTERVAL_MS = 100;

/** A module whose one function uses `i8x16.relaxed_swizzle`. */
const RELAXED_SIMD_PROBE = Uint8Array.from([
  ...[0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
  ...[1, 5, 1, 0x60, 0, 1, 0x7b],
  ...[3, 2, 1, 0],
  ...[10, 15, 1, 13, 0, 0x41, 0, 0xfd, 0x0f, 0x41, 0, 0xfd, 0x0f, 0xfd, 0x80, 0x02, 0x0b],
]);

/** @type {Kernel | undefined} */
let kernel;
/** @type {Execute | Run | undefined} */
let running;
let queue = Promise.resolve();
let interrupted = false;
let dead = false;

/**
 * After a trap the module's memory cannot be trusted, so nothing more runs.
 *
 * @param {unknown} cause
 */
function die(cause) {
  if (dead) return;
  dead = true;
  postMessage({ type: "fatal", message: cause instanceof Error ? cause.message : String(cause) });
}

/** @param {number} milliseconds */
const timer = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {number} milliseconds */
function spin(milliseconds) {
  const end = performance.now() + milliseconds;
  while (performance.now() < end);
}

/**
 * What src/worker_host.rs calls. Only a build that can suspend may be given promises.
 *
 * @param {ProvidedFiles} files
 * @param {boolean} canSuspend
 */
function makeHost(files, canSuspend) {
  let lastPause = performance.now();
  return {
    /** @param {string} json */
    publish: (json) => postMessage({ type: "output", id: running?.id, ...JSON.parse(json) }),
    die,
    now: () => performance.now(),
    sleep: canSuspend ? timer : spin,
    pause() {
      if (!canSuspend || performance.now() - lastPause < PAUSE_INTERVAL_MS) return undefined;
      lastPause = performance.now();
      return timer(0);
    },
    takeInterrupt() {
      const taken = interrupted;
      interrupted = false;
      return taken;
    },
    openUrl: canSuspend ? fetchStreaming : fetchBlocking,
    /** @param {string} path */
    listFolder: (path) => JSON.stringify(files.list(path)),
    /** @param {string} path */
    readFile: (path) => files.read(path),
  };
}

/** @param {Start} request */
async function start({ device = "auto", gpus, files = {}, mounts = [], cwd = HOME, plain = false }) {
  if (kernel) throw new Error("the kernel has already started");
  const canSuspend = !plain && "Suspending" in WebAssembly && WebAssembly.validate(RELAXED_SIMD_PROBE);
  const build = /** @type {Kernel} */ (await import(`./${canSuspend ? "jspi" : "plain"}/kernel.js`));
  await build.default();
  const host = makeHost(new ProvidedFiles(files, mounts, cwd), canSuspend);
  const status = await build.start(host, device, gpus, cwd);
  kernel = build;
  postMessage({ type: "ready", ...JSON.parse(status) });
}

/** @param {Start | Execute | Run} request */
async function handle(request) {
  if (dead) return;
  if (request.type === "start") return start(request);
  if (!["execute", "run"].includes(request.type)) throw new Error(`there is no request of type ${request.type}`);
  if (!kernel) throw new Error("the kernel must be started first");
  running = request;
  interrupted = false;
  const outcome = request.type === "run" ? kernel.run(request.path, request.args ?? []) : kernel.execute(request.code);
  postMessage({ type: "done", id: request.id, ...JSON.parse(await outcome) });
  running = undefined;
}

// The queue keeps the interpreter from being entered while a cell is suspended in it.
addEventListener("message", ({ data }) => {
  if (data?.type === "interrupt") interrupted = true;
  else queue = queue.then(() => handle(data)).catch(die);
});

// A trap while the engine polls the GPU has no request to reject.
addEventListener("unhandledrejection", (event) => die(event.reason));
