// Runs a script or notebook in the built web kernel in headless Chromium, and passes on its output and exit status.

import { realpathSync, statSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { KernelSite } from "./kernel_site.mjs";

const USAGE = "usage: node tests/browser/run.mjs [--device cpu|webgpu] [--gpus N] [--mount DIR] [--plain] FILE [ARGS]";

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

async function main() {
  const { device, gpus, mount, plain, file, args } = parseCommandLine();
  const { folders, cwd, program } = layOut(file, mount);
  const site = await KernelSite.open(folders);
  try {
    const start = { device, gpus: gpus === undefined ? undefined : Number(gpus), cwd, plain };
    return await site.run(program, args, start, (name, text) => process[name].write(text));
  } finally {
    await site.close();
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
