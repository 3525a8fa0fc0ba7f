// The example app, type-checked, built by Vite and used in Chromium.
// `ENCODER=FOLDER` gives it a real encoder, with the files of the example's default one, in place of a small table.

import { load, init } from "gradbook";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { launch } from "../browser/chromium.mjs";
import { serve } from "../browser/serve.mjs";
import { Installation, ROOT } from "./installation.mjs";
import { writeSmallEncoder } from "./small_encoder.mjs";

test("the example trains in a worker, stops, and resumes after a reload", { timeout: 300_000 }, async (t) => {
  const app = new Installation();
  t.after(() => app.remove());
  app.run(path.join(ROOT, "node_modules/.bin/tsc"));
  app.run("npm", "run", "build");
  writeSmallEncoder(app.path("encoder"), readFileSync(app.path("index.html"), "utf8"));
  const server = await serve(app.path("dist"), { encoder: process.env.ENCODER ?? app.path("encoder") });
  const browser = await launch();
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const shown = async (id, pattern) => {
    const text = await page
      .locator(id)
      .filter({ hasText: new RegExp(`${pattern.source}|Error`) })
      .textContent();
    return text.match(pattern) ?? assert.fail(text);
  };
  const classify = async (text) => {
    await page.fill("#message", text);
    await page.click("#ask button");
    return shown("#answer", /^(\w+), (\d+)% sure after (\d+) epochs/);
  };

  await page.goto(`${server.url}?encoder=encoder/`);
  await page.fill("#epochs", "1000000");
  await page.click("#train");
  await shown("#status", /^Epoch \d\d+/);
  await page.click("#stop");
  const [, stoppedAt] = await shown("#status", /^Stopped. Epoch (\d+)/);

  await page.reload();
  assert.equal((await classify("My parcel has not arrived"))[3], stoppedAt);
  await page.fill("#epochs", String(Number(stoppedAt) + 60));
  await page.click("#train");
  await shown("#status", new RegExp(`^Trained for ${Number(stoppedAt) + 60} epochs`));
  const questions = {
    delivery: "The parcel was damaged",
    billing: "I was charged for the invoice twice",
    account: "I forgot how to log in",
  };
  for (const [label, text] of Object.entries(questions)) assert.equal((await classify(text))[1], label);
  assert.equal(server.requested.filter((file) => file.endsWith("model.onnx")).length, 1);

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  await init();
  assert.deepEqual(load(readFileSync(await download.path())).bias.shape, [3]);
});
