// Adds `gradbook/python` and `gradbook/elements` to the package's lib/, from the site's kernel and the page's model.
// Its argument is the folder of wasm-bindgen's output for the model.

import { cp, mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { licencesOf } from "../../page/js/licences.mjs";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const SITE_KERNEL = join(PACKAGE, "../../dist/kernel");
const MODEL = process.argv[2];
const OUT = join(PACKAGE, "../../lib");

const shared = { bundle: true, minify: true, target: "es2022", absWorkingDir: PACKAGE };

/** Copies all but the scripts, which go into the worker. Gives the paths. */
async function copyKernel() {
  /** @type {{files: {path: string}[]}} */
  const { files } = JSON.parse(await readFile(join(SITE_KERNEL, "manifest.json"), "utf8"));
  const paths = ["manifest.json", ...files.map(({ path }) => path).filter((path) => !path.endsWith(".js"))];
  await rm(join(OUT, "kernel"), { recursive: true, force: true });
  for (const path of paths) await cp(join(SITE_KERNEL, path), join(OUT, "kernel", path));
  await cp(join(MODEL, "model_bg.wasm"), join(OUT, "kernel/model.wasm"));
  return paths;
}

/** A classic script with no imports, which every bundler copies as it is. */
const bundleWorker = () =>
  build({
    ...shared,
    entryPoints: ["src/python/worker.ts"],
    outfile: join(OUT, "kernel/worker.js"),
    format: "iife",
    ignoreAnnotations: true,
    alias: { "gradbook:kernel": join(SITE_KERNEL, "worker.js") },
    define: { "import.meta.url": "location.href" },
  });

/**
 * Bundlers carry a file if its name is spelled out in `new URL(NAME, import.meta.url)`.
 * Without `?no-inline`, Vite would turn a small one into a `data:` URL, which a Content-Security-Policy may refuse.
 *
 * @param {string[]} paths
 * @returns {import("esbuild").Plugin}
 */
function shippedFiles(paths) {
  const url = (/** @type {string} */ path) =>
    `new URL(${JSON.stringify(`./kernel/${path}?no-inline`)}, import.meta.url)`;
  const entries = paths.map((path) => `${JSON.stringify(path)}: ${url(path)}`);
  const contents = `export const kernelFiles = () => ({${entries.join(",")}});
    export const modelFile = () => ${url("model.wasm")};`;
  return {
    name: "shipped",
    setup(bundler) {
      bundler.onResolve({ filter: /^gradbook:shipped$/ }, ({ path }) => ({ path, namespace: "shipped" }));
      bundler.onLoad({ filter: /^/, namespace: "shipped" }, () => ({ contents }));
    },
  };
}

/** @param {string[]} paths */
async function bundleEntryPoints(paths) {
  // Every chunk is beside kernel/, since any of them may hold its URLs.
  for (const name of await readdir(OUT)) if (name.startsWith("embedding-")) await rm(join(OUT, name));
  const { metafile } = await build({
    ...shared,
    entryPoints: { python: "src/python/index.ts", elements: "src/elements/index.ts" },
    outdir: OUT,
    format: "esm",
    splitting: true,
    chunkNames: "embedding-[hash]",
    keepNames: true,
    loader: { ".css": "text" },
    alias: { "gradbook:model": join(MODEL, "model.js") },
    plugins: [shippedFiles(paths)],
    metafile: true,
  });
  const inputs = Object.keys(metafile.inputs).map((file) => join(PACKAGE, file));
  await writeFile(join(OUT, "kernel/elements-licenses.txt"), await licencesOf(inputs));
}

await mkdir(OUT, { recursive: true });
const paths = await copyKernel();
await Promise.all([bundleWorker(), bundleEntryPoints([...paths, "worker.js"])]);
