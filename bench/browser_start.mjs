// Times a first answer from an empty cache, beside Pyodide's start, and how long Stop takes.
// Usage: node bench/browser_start.mjs PYODIDE_FOLDER (the folder of npm's pyodide package)

import { launch } from "../tests/browser/chromium.mjs";
import { DIST } from "../tests/browser/kernel_site.mjs";
import { serve } from "../tests/browser/serve.mjs";

const ROUNDS = 5;

/** Runs in the page. */
async function gradbook() {
  const began = performance.now();
  const worker = new Worker("kernel/worker.js", { type: "module" });
  /** @type {(type: string) => Promise<any>} */
  const next = (type) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) =>
        data.type === "fatal" ? reject(data.message) : data.type === type && resolve(data);
    });
  worker.postMessage({ type: "start" });
  worker.postMessage({ type: "execute", id: 1, code: "from mxnet import np; np.ones(3) + 1" });
  if ((await next("done")).status !== "ok") throw new Error("the first cell failed");
  const answer = performance.now() - began;

  worker.postMessage({ type: "execute", id: 2, code: "print()\nwhile True: pass" });
  await next("output");
  const stopped = performance.now();
  worker.postMessage({ type: "interrupt" });
  await next("done");
  return { "gradbook's first answer": answer, "gradbook's Stop": performance.now() - stopped };
}

/** Runs in the page. Like gradbook, Pyodide starts in a worker. */
async function pyodide() {
  const began = performance.now();
  const code = `import { loadPyodide } from "${location.origin}/pyodide/pyodide.mjs";
    postMessage((await loadPyodide()).runPython("1 + 1"));`;
  const worker = new Worker(URL.createObjectURL(new Blob([code], { type: "text/javascript" })), { type: "module" });
  await new Promise((resolve, reject) => Object.assign(worker, { onmessage: resolve, onerror: reject }));
  return { "Pyodide's start": performance.now() - began };
}

if (process.argv.length !== 3) throw new Error("usage: node bench/browser_start.mjs PYODIDE_FOLDER");
const server = await serve(DIST, { pyodide: process.argv[2] });
const browser = await launch();
/** @type {Record<string, number[]>} */
const times = {};
for (let round = 0; round < ROUNDS; round++) {
  for (const measure of /** @type {(() => Promise<Record<string, number>>)[]} */ ([gradbook, pyodide])) {
    // A new page has a new context, and so its own process and an empty cache.
    const page = await browser.newPage();
    await page.goto(`${server.url}?list`);
    for (const [name, ms] of Object.entries(await page.evaluate(measure))) (times[name] ??= []).push(Math.round(ms));
    await page.close();
  }
}
for (const [name, all] of Object.entries(times)) {
  console.log(`${name}: ${all.toSorted((a, b) => a - b)[ROUNDS >> 1]} ms (the median of ${all.join(", ")})`);
}
await browser.close();
await server.close();
