// The kernel's module worker: takes the page's messages, and gives the interpreter one request at a time.
// docs/python.md lists the messages.

import { ProvidedFiles } from "./files.js";
import { Host } from "./host.js";
import { bestBuild, load } from "./loader.js";
import { relocate } from "./locations.js";
import { blockingNetwork, waitingNetwork } from "./network.js";
import { send } from "./outbox.js";

/**
 * @typedef {object} Start
 * @property {string} [device]
 * @property {number} [gpus]
 * @property {Record<string, import("./files.js").Contents | null>} [files]
 * @property {import("./files.js").Mount[]} [mounts]
 * @property {string} [cwd]
 * @property {string} [site] The address of a site.json, for its mirror and pip's settings.
 * @property {boolean} [plain] Use the plain build even where the other would load.
 * @property {Record<string, string>} [urls] Where the kernel's own files are, if they are not beside this script.
 * @property {Int32Array} [stopFlag] In shared memory. Setting it interrupts even a build that takes no messages as it runs.
 *
 * @typedef {import("./loader.js").Kernel} Kernel
 */

const HOME = "/home/user";
const OUT_OF_MEMORY =
  "the kernel ran out of memory: a browser gives it 4 GiB. " +
  "Use less data at once, or run the notebook with `gradbook notebook`";
const QUERIES = ["complete", "inspect", "variables", "get_value", "set_values"];

/** @type {ProvidedFiles | undefined} Set as soon as a start is asked for. */
let files;
/** @type {{kernel: Kernel, host: Host} | undefined} */
let started;
/** Keeps the interpreter from being entered while a cell is suspended in it. */
let queue = Promise.resolve();
/** @type {{interrupted: boolean, running: boolean}[]} The cells and programs that have not finished, oldest first. */
const unfinished = [];
let dead = false;

/**
 * After a trap the module's memory cannot be trusted, so nothing more runs.
 *
 * @param {unknown} cause
 */
function die(cause) {
  if (dead) return;
  dead = true;
  const message = cause instanceof Error ? cause.message : String(cause);
  // A panic has told its reason before it traps. Rust's only silent trap is a failed allocation.
  const isSilentTrap = cause instanceof WebAssembly.RuntimeError && message.includes("unreachable");
  send({ type: "fatal", message: isSilentTrap ? OUT_OF_MEMORY : message });
}

/** @param {() => Promise<void>} job */
function enqueue(job) {
  queue = queue.then(() => (dead ? undefined : job())).catch(die);
}

/** @param {Start} request */
function start(request) {
  const { device = "auto", gpus, files: given = {}, mounts = [], cwd = HOME, plain, urls, stopFlag, site } = request;
  if (gpus !== undefined && !(Number.isInteger(gpus) && gpus >= 0 && gpus < 2 ** 31)) {
    throw new Error(`gpus must be a count, not ${gpus}`);
  }
  relocate(urls);
  const build = plain ? "plain" : bestBuild();
  const canWait = build === "jspi";
  const network = canWait ? waitingNetwork : blockingNetwork;
  const provided = (files = new ProvidedFiles({ files: given, mounts, cwd }, network));
  enqueue(async () => {
    const { kernel, library } = await load(build, (loaded, total) => send({ type: "progress", loaded, total }));
    const host = new Host({ canWait, network, files: provided, library, die, stopFlag, site });
    const status = JSON.parse(await kernel.start(host, String(device), gpus, String(cwd)));
    started = { kernel, host };
    send({ type: "ready", ...status, build, can_wait: canWait });
  });
}

/**
 * @param {unknown} id
 * @param {(kernel: Kernel) => Promise<string>} call
 * @param {boolean} isQuery
 */
function request(id, call, isQuery) {
  const state = { interrupted: false, running: false };
  if (!isQuery) unfinished.push(state);
  enqueue(async () => {
    const { kernel, host } = /** @type {NonNullable<typeof started>} */ (started);
    host.id = id;
    state.running = true;
    if (state.interrupted) host.interrupt();
    const reply = JSON.parse(await call(kernel));
    host.takeInterrupt();
    if (!isQuery) unfinished.shift();
    send({ ...reply, type: "done", id });
  });
}

/** An interrupt is for the oldest unfinished cell, even if the kernel is still starting. */
function interrupt() {
  const [oldest] = unfinished;
  if (oldest?.running) started?.host.interrupt();
  else if (oldest) oldest.interrupted = true;
}

/** @param {any} message */
function receive(message) {
  const { type, id, code, path, args = [] } = message;
  if (type === "interrupt") return interrupt();
  if (type === "input_reply")
    return started?.host.answerInput(typeof message.value === "string" ? message.value : null);
  if (!files) throw new Error("the kernel must be started first");
  if (type === "start") throw new Error("the kernel has already started");
  if (type === "files") return files.apply(message.changes);
  if (QUERIES.includes(type)) {
    const json = JSON.stringify(message);
    return request(id, (kernel) => kernel.query(json), true);
  }
  if (type === "execute") {
    if (typeof code !== "string") throw new Error("execute needs code, as a string");
    return request(id, (kernel) => kernel.execute(code), false);
  }
  if (type !== "run") throw new Error(`there is no request of type ${type}`);
  if (!Array.isArray(args) || ![path, ...args].every((word) => typeof word === "string")) {
    throw new Error("run needs a path and args, as strings");
  }
  return request(id, (kernel) => kernel.run(path, args), false);
}

addEventListener("message", ({ data }) => {
  const isFirstStart = data?.type === "start" && !files;
  try {
    if (isFirstStart) start(data);
    else receive(data ?? {});
  } catch (error) {
    if (isFirstStart) die(error);
    else send({ type: "done", id: data?.id, status: "error", message: /** @type {Error} */ (error).message });
  }
});

// A trap while the engine polls the GPU has no request to reject.
addEventListener("unhandledrejection", (event) => die(event.reason));
