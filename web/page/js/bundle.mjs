// trunk's hook. It adds to the site the page's scripts and KaTeX, their licences, the examples, and the service worker.

import { createHash } from "node:crypto";
import { cp, mkdir, readFile, readdir, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { build } from "esbuild";
import { licencesOf } from "./licences.mjs";

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("trunk runs this script: try `cargo xtask page`");

const START = "lenet.ipynb";
const options = { bundle: true, minify: true, outdir: site };

/** @param {string} site */
async function addScripts(site) {
  const entryPoints = ["web/page/js/boot.js", "web/page/js/browser.js"];
  const chunkNames = "parts/[name]-[hash]";
  const { metafile } = await build({
    ...options,
    entryPoints,
    format: "esm",
    splitting: true,
    chunkNames,
    metafile: true,
  });

  await mkdir(join(site, "licenses"), { recursive: true });
  await writeFile(join(site, "licenses/page.txt"), await licencesOf(Object.keys(metafile.inputs)));
}

/** Every browser that runs the page reads WOFF2, so KaTeX's older font files are left out. */
const addKatexStyle = () =>
  build({
    ...options,
    entryPoints: ["node_modules/katex/dist/katex.css"],
    loader: { ".woff2": "file" },
    external: ["*.woff", "*.ttf"],
    assetNames: "fonts/[name]",
  });

/** @param {string} site */
async function addExamples(site) {
  const names = (await readdir("examples")).filter((name) => name.endsWith(".ipynb")).sort();
  const files = names.map(async (path) => {
    await cp(join("examples", path), join(site, "files", path));
    const bytes = await readFile(join("examples", path));
    /** @type {{cell_type: string, source: string | string[]}[]} */
    const cells = JSON.parse(bytes.toString()).cells;
    const prose = cells.filter((cell) => cell.cell_type === "markdown").map((cell) => [cell.source].flat().join(""));
    const title = prose.join("\n").match(/^# (.+)/m)?.[1];
    return { path, size: bytes.length, sha256: createHash("sha256").update(bytes).digest("hex"), title };
  });
  await writeFile(join(site, "site.json"), JSON.stringify({ start: START, files: await Promise.all(files) }));
}

/** @param {string} site */
async function addServiceWorker(site) {
  const entries = await readdir(site, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile())
    .map((entry) => relative(site, join(entry.parentPath, entry.name)));
  const pageFiles = paths
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => !/^(files\/|licen[sc]e)/i.test(path));
  const define = { "globalThis.PAGE_FILES": JSON.stringify(pageFiles.sort()) };
  await build({ ...options, entryPoints: ["web/page/js/service-worker.js"], define });
}

await Promise.all([addScripts(site), addKatexStyle(), addExamples(site)]);
await addServiceWorker(site);
