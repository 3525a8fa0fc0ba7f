// Builds dist/demos/ from this folder and the npm package in lib/.

import { cp, mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));
const OUT = here("../../dist/demos");
const FASHION = here("../../python/faces/gradbook/datasets/fashion_sample");

const page = (/** @type {string} */ name) => readFile(here(`pages/${name}`), "utf8");

/** @type {Record<string, {label: string, title: string, summary: string}>} */
const DEMOS = JSON.parse(await page("demos.json"));
const GALLERY = {
  title: "Watch a network learn",
  summary: "Each of these trains from scratch as you open it, in this tab, on your own GPU or CPU.",
};

/** Fills each `{name}`, and those in what fills it. @type {(html: string, parts: Record<string, string>) => string} */
const fill = (html, parts) => html.replaceAll(/\{(\w+)\}/g, (_, name) => fill(parts[name], parts));

/** The transformer's page starts with its notebook's text. */
async function defaultText() {
  /** @type {{cells: {source: string[]}[]}} */
  const { cells } = JSON.parse(await readFile(here("notebooks/transformer-demo.ipynb"), "utf8"));
  const text = cells.map(({ source }) => source.join("").match(/^text = """\\\n([^]*?)"""/)?.[1]).find(Boolean);
  if (!text) throw new Error("notebooks/transformer-demo.ipynb has no cell that begins with its text");
  return text.replaceAll("\\\n", "").replaceAll(/[&<{]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

async function writePages() {
  const [frame, bar, side, chart] = await Promise.all(
    ["frame", "bar", "side", "chart"].map((name) => page(`${name}.html`)),
  );
  const cards = Object.entries(DEMOS).map(
    ([name, { title, summary }]) =>
      `<li><a class="card" href="${name}.html"><canvas id="${name}" aria-hidden="true"></canvas><h2>${title}</h2><p>${summary}</p></a></li>`,
  );
  const shared = { bar, side, chart, cards: cards.join("\n"), text: await defaultText() };
  for (const [name, words] of Object.entries({ ...DEMOS, index: GALLERY })) {
    const links = Object.entries(DEMOS).map(
      ([other, { label }]) => `<a href="${other}.html"${other === name ? ' aria-current="page"' : ""}>${label}</a>`,
    );
    const parts = { ...shared, ...words, name, links: links.join(""), content: await page(`${name}.html`) };
    await writeFile(`${OUT}/${name}.html`, fill(frame, parts));
  }
}

function bundleScripts() {
  const scripts = Object.keys(DEMOS).flatMap((name) => [
    { in: here(`src/${name}/page.ts`), out: name },
    { in: here(`src/${name}/worker.ts`), out: `${name}-worker` },
  ]);
  const entryPoints = [
    ...scripts,
    { in: here("src/gallery/page.ts"), out: "index" },
    { in: here("style/demos.css"), out: "demos" },
  ];
  return build({ entryPoints, outdir: OUT, bundle: true, minify: true, format: "esm", target: "es2022" });
}

async function copyFiles() {
  await cp(here("notebooks"), `${OUT}/notebooks`, { recursive: true });
  await cp(here("../../lib/wasm"), `${OUT}/wasm`, { recursive: true, filter: (path) => !/full[^/]*$/.test(path) });
  // Some hosts unpack a file whose name ends in .gz, and some don't.
  for (const name of await readdir(FASHION))
    await cp(`${FASHION}/${name}`, `${OUT}/data/${name.replace(/-idx.*/, ".bin")}`);
}

await rm(OUT, { recursive: true, force: true });
await mkdir(OUT, { recursive: true });
await Promise.all([writePages(), bundleScripts(), copyFiles()]);
