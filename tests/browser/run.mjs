// Runs a script or notebook in the built web kernel in headless Chromium, and passes on its output and exit status.

import { existsSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { launch } from "./chromium.mjs";
import { serve } from "./serve.mjs";

const USAGE = "usage: node tests/browser/run.mjs [--device cpu|webgpu] [--gpus N] [--mount DIR] [--plain] FILE [ARGS]";
const DIST = fileURLToPath(new URL("../../dist", import.meta.url));

const OPTIONS = /** @type {const} */ ({
  device: { type: "string", default: "auto" },
  gpus: { type: "string" },
  mount: { type: "string" },
  // The build for browsers without JSPI.
  plain: { type: "boolean", default: false },
});

class UsageError extends Error {}

/** Options come before FILE. Every word after it is the program's. */
function parseCommandLine() {
  const words = process.argv.slice(2);
  const { tokens } = parseArgs({ args: words, options: OPTIONS, strict: false, tokens: true });
  const fileAt = tokens.find((token) => token.kind === "positional")?.index ?? words.length;
  const { values } = parseArgs({ args: words.slice(0, fileAt), options: OPTIONS });
  const [file, ...args] = words.slice(fileAt);
  if (file === undefined) throw new UsageError("FILE is missing");
  if (!["auto", "cpu", "webgpu"].includes(values.device)) throw new UsageError("--device must be cpu or webgpu");
  if (values.gpus !== undefined && !/^\d+$/.test(values.gpus)) throw new UsageError("--gpus must be a count");
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new UsageError(`${file} is not a file`);
  if (values.mount !== undefined && !statSync(values.mount, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`--mount: ${values.mount} is not a folder`);
  }
  return { ...values, file, args };
}

/** @type {(folder: string, inner: string) => boolean} */
const contains = (folder, inner) => path.relative(folder, inner).split(path.sep)[0] !== "..";

/**
 * Folders appear at their real paths, so that paths in arguments and tracebacks mean the same in the browser.
 *
 * @param {string} file
 * @param {string | undefined} mount
 */
function layOut(file, mount) {
  const folder = realpathSync(path.dirname(file));
  const first = mount === undefined ? folder : realpathSync(mount);
  const folders = contains(first, folder) ? [first] : [first, folder];
  const cwd = folders.some((mounted) => contains(mounted, process.cwd())) ? process.cwd() : first;
  return { folders, cwd, program: path.join(folder, path.basename(file)) };
}

/**
 * Runs in the page: starts the worker, runs the program, and gives its exit status.
 *
 * @param {{start: object, run: object}} requests
 * @returns {Promise<number>}
 */
function drive({ start, run }) {
  /** @type {(chunks: {name: string, text: string}[]) => Promise<void>} */
  const write = /** @type {any} */ (globalThis).writeToTerminal;
  /** @type {{name: string, text: string}[]} */
  const chunks = [];
  // A call to Node is slow, so whatever arrives during one goes in the next.
  let written = Promise.resolve();
  /** @param {{name: string, text: string}} chunk */
  const print = (chunk) => {
    if (chunks.push(chunk) === 1) written = written.then(() => write(chunks.splice(0)));
  };
  return new Promise((resolve) => {
    /** @param {number} status */
    const finish = (status) => written.then(() => resolve(status));
    /** @param {string} message */
    const fail = (message) => {
      print({ name: "stderr", text: `gradbook: ${message}\n` });
      finish(1);
    };
    const worker = new Worker("kernel/worker.js", { type: "module" });
    worker.onerror = (event) => fail(event.message ?? "the kernel's worker did not load");
    worker.onmessage = ({ data }) => {
      if (data.type === "output" && data.terminal) print(data.terminal);
      else if (data.type === "fatal") fail(data.message);
      else if (data.type === "done") finish(data.exit_code);
    };
    worker.postMessage(start);
    worker.postMessage(run);
  });
}

async function main() {
  const { device, gpus, mount, plain, file, args } = parseCommandLine();
  if (!existsSync(path.join(DIST, "kernel/worker.js"))) {
    throw new Error("the web kernel is not built: run `cargo xtask dist`");
  }
  const { folders, cwd, program } = layOut(file, mount);
  // Unguessable, since any local process can reach a loopback port.
  const routes = Object.fromEntries(folders.map((folder) => [crypto.randomUUID(), folder]));
  const browser = await launch();
  const server = await serve(DIST, routes);
  try {
    const page = await browser.newPage();
    await page.exposeFunction("writeToTerminal", (/** @type {{name: "stdout" | "stderr", text: string}[]} */ chunks) => {
      for (const { name, text } of chunks) process[name].write(text);
    });
    // Any document of the site's origin will do, and this one starts no kernel of its own.
    await page.goto(`${server.url}?list`);
    const mounts = Object.entries(routes).map(([route, folder]) => ({ path: folder, url: `${server.url}${route}/` }));
    return await page.evaluate(drive, {
      start: { type: "start", device, gpus: gpus === undefined ? undefined : Number(gpus), mounts, cwd, plain },
      run: { type: "run", id: 1, path: program, args },
    });
  } finally {
    await browser.close();
    await server.close();
  }
}

// A closed pipe ends the run. Playwright stops the browser on exit.
process.stdout.on("error", () => process.exit(1));

try {
  process.exitCode = await main();
} catch (error) {
  const { message, code } = /** @type {NodeJS.ErrnoException} */ (error);
  const isUsage = error instanceof UsageError || code?.startsWith("ERR_PARSE_ARGS");
  console.error(`run.mjs: ${message}${isUsage ? `\n${USAGE}` : ""}`);
  process.exitCode = isUsage ? 2 : 1;
}
