// Times training steps in Chromium: gradbook from TypeScript and from Python, and the peers TensorFlow.js and jax-js.
// It needs lib/ and dist/kernel/ built, and a folder in which the packages of bench/browser/peers.txt are installed.

import { buildSync } from "esbuild";
import { copyFile, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { launch } from "../tests/browser/chromium.mjs";
import { KernelSite } from "../tests/browser/kernel_site.mjs";
import { serve } from "../tests/browser/serve.mjs";

const USAGE =
  "usage: node bench/browser_steps.mjs PEERS_FOLDER [--sizes FILE] [--webgpu] [--only LIBRARY]... [WORKLOAD]...";
const OURS = ["TypeScript", "Python"];
const PEERS = ["TensorFlow.js", "jax-js"];
const WORKLOADS = ["mlp", "lenet", "gru", "transformer", "matmul"];

const here = (/** @type {string} */ file) => path.join(import.meta.dirname, file);
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: "string", default: here("workloads.json") },
    webgpu: { type: "boolean", default: false },
    only: { type: "string", multiple: true, default: [...OURS, ...PEERS] },
  },
});
const [peersFolder, ...named] = positionals;
if (
  !peersFolder ||
  named.some((name) => !WORKLOADS.includes(name)) ||
  options.only.some((name) => ![...OURS, ...PEERS].includes(name))
) {
  console.error(`${USAGE}\nworkloads: ${WORKLOADS.join(", ")}\nlibraries: ${[...OURS, ...PEERS].join(", ")}`);
  process.exit(2);
}
const sizes = JSON.parse(await readFile(options.sizes, "utf8"));
const modules = path.resolve(peersFolder, "node_modules");

const folder = await mkdtemp(path.join(tmpdir(), "gradbook-bench-"));
const sizesFile = path.join(folder, "sizes.json");
await copyFile(options.sizes, sizesFile);
await writeFile(path.join(folder, "index.html"), '<script type="module" src="page.js"></script>');
buildSync({
  entryPoints: [here("browser/page.js")],
  outdir: folder,
  nodePaths: [modules],
  bundle: true,
  format: "esm",
});
const server = await serve(folder, {
  gradbook: here("../lib/wasm"),
  tfjs: path.join(modules, "@tensorflow/tfjs-backend-wasm/dist"),
});
const browser = await launch();

/** @type {(library: string, name: string) => Promise<number>} */
async function inPage(library, name) {
  const page = await browser.newPage();
  try {
    await page.goto(server.url);
    const call = [library, options.webgpu ? "webgpu" : "wasm", name, sizes[name]];
    return (await page.evaluate((given) => /** @type {any} */ (globalThis).measure(...given), call)).ms;
  } finally {
    await page.close();
  }
}

/** @param {string} name */
async function inKernel(name) {
  const site = await KernelSite.open([here("steps"), folder]);
  const text = { stdout: "", stderr: "" };
  try {
    const start = { device: options.webgpu ? "webgpu" : "cpu", cwd: folder };
    const status = await site.run(
      here("steps/with_mxnet.py"),
      ["steady", sizesFile, name],
      start,
      (stream, part) => (text[stream] += part),
    );
    if (status !== 0) throw new Error(text.stderr.trim().split("\n").at(-1));
    return /** @type {number} */ (JSON.parse(text.stdout).ms);
  } finally {
    await site.close();
  }
}

const row = (/** @type {string[]} */ cells) => console.log(`| ${cells.join(" | ")} |`);
const ours = OURS.filter((library) => options.only.includes(library));
try {
  const heads = [
    "workload",
    ...options.only.map((library) => `${library}, ms`),
    ...ours.map((library) => `best peer / ${library}`),
  ];
  row(heads);
  row(heads.map(() => "---"));
  for (const name of named.length ? named : WORKLOADS) {
    /** @type {Map<string, number>} */
    const times = new Map();
    for (const library of options.only) {
      try {
        times.set(library, await (library === "Python" ? inKernel(name) : inPage(library, name)));
      } catch (error) {
        console.error(`${library} fails on ${name}: ${/** @type {Error} */ (error).message.split("\n")[0]}`);
        if (OURS.includes(library)) process.exitCode = 1;
      }
    }
    const best = Math.min(...PEERS.map((library) => times.get(library) ?? Infinity));
    const ratios = ours.map((library) => best / (times.get(library) ?? NaN));
    row([
      name,
      ...options.only.map((library) => times.get(library)?.toFixed(1) ?? "fails"),
      ...ratios.map((ratio) => (Number.isFinite(ratio) ? ratio.toFixed(2) : "")),
    ]);
  }
} finally {
  await Promise.all([browser.close(), server.close(), rm(folder, { recursive: true })]);
}
