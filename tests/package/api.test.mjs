// Runs the checks of the API in Node and in Chromium, on the built lib/.

import { buildSync } from "esbuild";
import { memory, nextTask, tensor } from "gradbook";
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { launch } from "../browser/chromium.mjs";
import { serve } from "../browser/serve.mjs";
import { checks, init } from "./checks/index.mjs";

describe("Node", () => {
  before(() => init());
  for (const [name, check] of Object.entries(checks)) test(name, check);

  test("the garbage collector frees what nothing else does", { timeout: 60_000 }, async () => {
    setFlagsFromString("--expose-gc");
    const collect = runInNewContext("gc");
    const kept = tensor([1, 2]);
    for (let count = 0; count < 10_000; count++) kept.add(count);
    while (memory().tensors >= 10_000) await nextTask().then(() => collect());
    assert.deepEqual(await kept.array(), [1, 2]);
  });
});

for (const device of ["cpu", "webgpu"]) {
  describe(`Chromium, ${device}`, () => {
    let [folder, browser, server, page] = [];

    before(async () => {
      folder = mkdtempSync(path.join(tmpdir(), "gradbook-api-"));
      const entry = path.join(import.meta.dirname, "checks/index.mjs");
      buildSync({ entryPoints: [entry], outfile: path.join(folder, "checks.js"), bundle: true, format: "esm" });
      writeFileSync(path.join(folder, "index.html"), "");
      server = await serve(folder, { hosted: path.join(import.meta.dirname, "../../lib/wasm") });
      browser = await launch();
      page = await browser.newPage();
      await page.goto(server.url);
      const start = async (device) =>
        (await import("/checks.js")).init({ device, wasmUrl: (file) => `hosted/${file}` });
      assert.equal((await page.evaluate(start, device)).backend, device);
      assert.equal(path.basename(server.requested.at(-1)), "full-relaxed.wasm");
    });

    after(async () => {
      await Promise.all([browser?.close(), server?.close()]);
      rmSync(folder, { recursive: true });
    });

    for (const name of Object.keys(checks)) {
      test(name, () => page.evaluate(async (name) => (await import("/checks.js")).checks[name](), name));
    }
  });
}
