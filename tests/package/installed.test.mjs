// The tarball, installed: in Node, under tsc, in Vite, and from a plain script.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch } from "../browser/chromium.mjs";
import { serve } from "../browser/serve.mjs";
import { Installation, README_EXAMPLE, ROOT } from "./installation.mjs";

const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
const PLAIN_EXAMPLE = README_EXAMPLE.replace('"gradbook"', '"./node_modules/gradbook/lib/index.js"');
const STRICT = ["--ignoreConfig", "--strict", "--module", "nodenext", "--target", "es2022"];
const TRAINED = /^step 50: loss .*step 200: loss 0\.00\d+\naccuracy 1$/s;

let [app, browser] = [];

before(async () => {
  app = new Installation();
  browser = await launch();
});

after(async () => {
  await browser?.close();
  app?.remove();
});

/** Gives what a page and its workers log, once `count` lines have told the accuracy. Every response has the policy. */
async function visit(url, count, policy) {
  const page = await browser.newPage();
  try {
    if (policy) {
      await page.route("**", async (route) => {
        const response = await route.fetch();
        await route.fulfill({ response, headers: { ...response.headers(), "content-security-policy": policy } });
      });
    }
    const lines = [];
    const finished = new Promise((resolve, reject) => {
      page.on("pageerror", reject);
      page.on("console", (message) => {
        if (message.type() === "error" && !message.location().url.endsWith("favicon.ico"))
          reject(new Error(message.text()));
        if (message.type() === "log") lines.push(message.text());
        if (lines.filter((line) => line.startsWith("accuracy")).length === count) resolve(lines);
      });
    });
    return (await Promise.all([finished, page.goto(url)]))[0];
  } finally {
    await page.close();
  }
}

/** Writes a page that runs the example, and then runs it again in a worker. */
function writePage(folder, example) {
  mkdirSync(app.path(folder), { recursive: true });
  app.write({
    [`${folder}/train.html`]: '<!doctype html><script type="module" src="./train.js"></script>',
    [`${folder}/train.js`]: `${example}\nnew Worker(new URL("./train-worker.js", import.meta.url), { type: "module" });`,
    // Vite builds a worker as a classic script, which cannot await at its top level.
    [`${folder}/train-worker.js`]: example.replace(/\n(.*)/s, "\n(async () => {$1})();"),
  });
}

async function assertTrainsInPageAndWorker(url, policy) {
  const lines = await visit(url, 2, policy);
  assert.match(lines.slice(0, lines.length / 2).join("\n"), TRAINED);
  assert.match(lines.slice(lines.length / 2).join("\n"), TRAINED);
}

test("the README's example passes tsc --strict, and trains in Node", () => {
  const uses =
    'import { init, tensor } from "gradbook/full";\nawait init();\nusing x = tensor([1]);\nconst data: Float32Array = await x.data("float32");';
  app.write({ "readme.mts": README_EXAMPLE, "uses.mts": uses });
  app.run(path.join(ROOT, "node_modules/.bin/tsc"), ...STRICT, "readme.mts", "uses.mts");
  assert.match(app.run("node", "readme.mjs").trim(), TRAINED);
  app.run("node", "uses.mjs");
});

test("importing has no side effect", () => {
  const program = `
    const names = () => Reflect.ownKeys(globalThis).length;
    const before = names();
    for (const name of ["WebAssembly", "fetch", "Worker", "navigator", "document"]) {
      Object.defineProperty(globalThis, name, { get: () => process.exit(2) });
    }
    const added = names() - before;
    const { tensor } = await import("gradbook");
    try { tensor(1); } catch (error) { console.log(names() - before - added, error.message); }`;
  assert.equal(
    app.run("node", "--input-type=module", "--eval", program),
    "0 gradbook has not started: await init() first\n",
  );
});

test("a plain script trains under a strict policy, and downloads less than 700 KB", { timeout: 120_000 }, async (t) => {
  writePage(".", PLAIN_EXAMPLE);
  const server = await serve(app.folder);
  t.after(server.close);
  await assertTrainsInPageAndWorker(`${server.url}train.html`, POLICY);
  const files = [...new Set(server.requested)].filter((file) => file.includes("node_modules"));
  assert.equal(files.filter((file) => file.endsWith(".wasm")).length, 1);
  const size = files.reduce((total, file) => total + gzipSync(readFileSync(file)).length, 0);
  t.diagnostic(`${size} bytes gzipped`);
  assert.ok(size < 700_000, `${size} bytes`);
  assert.ok(statSync(app.path("node_modules/gradbook/NOTICE.md")).isFile());
});

test("Vite's dev server and its build train", { timeout: 120_000 }, async (t) => {
  writePage("vite", README_EXAMPLE);
  const developing = await app.develop();
  t.after(developing.close);
  await assertTrainsInPageAndWorker(`${developing.url}vite/train.html`);

  app.write({ "vite/index.html": readFileSync(app.path("vite/train.html")) });
  app.run("npm", "exec", "--no", "--", "vite", "build", "vite");
  const built = await serve(app.path("vite/dist"));
  t.after(built.close);
  await assertTrainsInPageAndWorker(built.url, POLICY);
});

test(
  "the embedding guide's example passes tsc --strict, and runs in Node and in Vite beside a cell",
  { timeout: 300_000 },
  async (t) => {
    const example = readFileSync(path.join(ROOT, "docs/embedding.md"), "utf8").match(/```ts\r?\n(.*?)```/s)[1];
    const program = `${example}import "gradbook/elements";
    const ran: boolean | undefined = await globalThis.document?.querySelector("gradbook-cell")?.run();
    console.log("accuracy", y.data.join(), ran);`;
    mkdirSync(app.path("python"));
    app.write({
      "python/guide.mts": program,
      "python/index.html":
        '<script type="module" src="./guide.mjs"></script><gradbook-cell>import fractions</gradbook-cell>',
    });
    app.run(path.join(ROOT, "node_modules/.bin/tsc"), ...STRICT, "python/guide.mts");
    assert.match(app.run("node", "python/guide.mjs"), /^540\.0\s+accuracy 70,100,150,220 undefined\n$/);

    const developing = await app.develop();
    t.after(developing.close);
    assert.equal((await visit(`${developing.url}python/`, 1)).at(-1), "accuracy 70,100,150,220 true");
    app.run("npm", "exec", "--no", "--", "vite", "build", "python");
    const built = await serve(app.path("python/dist"));
    t.after(built.close);
    assert.equal((await visit(built.url, 1, POLICY)).at(-1), "accuracy 70,100,150,220 true");
  },
);

/** The README's loop for 10,000 steps, which logs the memory in place of each loss. */
function longLoop(example, device) {
  const edits = [
    ["{ evaluate,", "{ memory, evaluate,"],
    ["init()", `init({ device: "${device}" })`],
    ["step <= 200", "step <= 10_000"],
    ["`step ${step}: loss ${await loss.item()}`", "JSON.stringify((await loss.item(), memory()))"],
  ];
  return edits.reduce((code, [old, fresh]) => (assert.ok(code.includes(old), old), code.replace(old, fresh)), example);
}

function assertFlat(lines) {
  assert.deepEqual([lines.length, lines.at(-1)], [201, "accuracy 1"]);
  // By step 200 the plan is cached and the pool is full.
  const [settled, ...later] = lines.slice(3, -1).map((line) => JSON.parse(line));
  const totals = ({ tensors, bytes, pooledBytes, wasmBytes }) => [tensors, bytes + pooledBytes, wasmBytes];
  for (const counts of later) assert.deepEqual(totals(counts), totals(settled));
}

test("10,000 steps of the README's loop keep wasm's memory flat", () => {
  assertFlat(app.run("node", "--input-type=module", "--eval", longLoop(README_EXAMPLE, "cpu")).trim().split("\n"));
});

test("10,000 steps of the README's loop keep the GPU's memory flat", { timeout: 600_000 }, async (t) => {
  app.write({
    "long.html": '<script type="module" src="long.js"></script>',
    "long.js": longLoop(PLAIN_EXAMPLE, "webgpu"),
  });
  const server = await serve(app.folder);
  t.after(server.close);
  assertFlat(await visit(`${server.url}long.html`, 1));
});
