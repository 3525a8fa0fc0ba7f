// How the page arrives: its size, its kernel and device, what it says when something is missing, and offline.

import assert from "node:assert/strict";
import { rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  NOTEBOOK,
  code,
  evaluate,
  keys,
  makeSite,
  markdown,
  newProfile,
  notebook,
  open,
  press,
  reload,
  runAll,
  saved,
  settle,
  texts,
  visit,
} from "./page-fixture.mjs";
import { serve } from "./serve.mjs";

const COUNT_GPUS = "from mxnet import npx\nnpx.num_gpus()";

test("the editor needs under 600 KB gzipped, and takes cells while the kernel loads with progress", async (t) => {
  const profile = await newProfile();
  let release = () => {};
  const held = new Promise((resolve) => (release = () => resolve(undefined)));
  await profile.route("**/kernel/worker.js", (route) => held.then(() => route.continue()));
  /** @type {Promise<Buffer>[]} */
  const bodies = [];
  profile.on("response", (response) => response.url().includes("/kernel/") || bodies.push(response.body()));
  const page = await open([code("x = 6")], { kernel: "browser", profile });
  await keys(page, "Enter", "End");
  await page.keyboard.type(" * 7");
  await keys(page, "Shift+Enter");
  await page.keyboard.type("print('x is'); x");
  await keys(page, "Control+Enter");
  assert.deepEqual(await texts(page, "#kernel-state, .prompt"), ["[…]", "[…]", "Loading Python"]);
  const size = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  t.diagnostic(`${size} bytes gzipped, in ${bodies.length} files`);
  assert.ok(size > 100_000 && size < 600_000, `${size} bytes`);

  assert.ok(await page.getByRole("progressbar", { name: "Loading Python" }).isVisible());
  release();
  await page.locator("#progress[value]").waitFor({ state: "attached" });
  await settle(page);
  assert.deepEqual(await texts(page, ".outputs > *"), ["x is\n", "42"]);
  assert.equal(await page.evaluate(() => crossOriginIsolated), false);
});

test("the device is set by the site, over it by the user, and over both by the address", async () => {
  const page = await open([code("")], { kernel: "browser", settings: { device: "webgpu", gpus: 2 } });
  /** @type {(device: RegExp, who: RegExp, gpus: string) => Promise<void>} */
  async function expect(device, who, gpus) {
    assert.equal(await evaluate(page, COUNT_GPUS), gpus);
    assert.match(await page.innerText("#device"), device);
    assert.match(await page.innerText("#status-note"), who);
  }
  await expect(/^WebGPU/, /set by this site/, "2");
  await page.click("#device");
  await page.getByLabel("Compute on").selectOption("cpu");
  await page.getByLabel("Logical GPUs").fill("3");
  await press(page, "Apply and restart");
  await page.locator("#device", { hasText: /^CPU/ }).waitFor();
  await expect(/^CPU/, /set by your settings/, "3");
  await saved(page);
  await page.goto(`${page.site.url}?device=webgpu`);
  await expect(/^WebGPU/, /set by the address/, "3");
});

test("with no hardware adapter the CPU serves gpu(0), and the status bar says why", async () => {
  // The test browser has only a software adapter.
  const page = await open([code("")], { kernel: "browser" });
  assert.match(await evaluate(page, "from mxnet import np, gpu\nnp.ones(2, ctx=gpu(0)) + 1"), /2\., 2\..*gpu\(0\)/);
  assert.match(await page.innerText("#device"), /^CPU/);
  assert.match(await page.innerText("#status-note"), /^No GPU, so the CPU serves gpu\(0\) .*adapter/);
});

test("a wrong address, a missing kernel, a damaged notebook and a damaged site.json are each explained", async () => {
  const profile = await newProfile();
  const site = await makeSite({ [NOTEBOOK]: notebook([code("1")]), "cut.ipynb": '{"cells": [' });
  /** @type {(query: Record<string, string>, explanation: RegExp) => Promise<void>} */
  async function expect(query, explanation) {
    const page = await visit(profile, site.url, query);
    await page.getByRole("alert").getByText(explanation).waitFor();
    assert.equal(await page.locator(".cell").count(), 1);
    await page.close();
  }
  await expect({ device: "cuda" }, /device=cuda.*auto, cpu or webgpu/);
  await expect({ gpus: "many" }, /gpus=many/);
  await expect({ path: "absent.ipynb" }, /Cannot open absent\.ipynb: there is no such file/);
  await expect({ path: "cut.ipynb" }, /Cannot open cut\.ipynb: it is not JSON/);
  await expect({ notebook: "javascript:1" }, /must begin with http/);
  await rm(path.join(site.folder, "kernel"), { recursive: true });
  await expect({}, /Cannot load kernel\/worker\.js/);
  await writeFile(path.join(site.folder, "site.json"), "{");
  await expect({}, /Cannot read site\.json/);
});

test("after one visit the site works with its server gone: other notebooks, LaTeX, late imports and saved work", async () => {
  const other = notebook([
    markdown("$x^2$"),
    code("import fractions, tomllib\nfrom mxnet import np\nprint(np.ones(2) + 1)"),
  ]);
  const { folder } = await makeSite(
    { [NOTEBOOK]: notebook([code("")]), "part/other.ipynb": other },
    { kernel: "browser" },
  );
  const host = await serve(path.dirname(folder));
  const profile = await newProfile({ serviceWorkers: "allow" });
  let page;
  try {
    page = await visit(profile, `${host.url}${path.basename(folder)}/`);
    await press(page, "Files");
    await page.getByText("Works offline.").waitFor();
  } finally {
    await host.close();
  }
  await (await profile.newCDPSession(page)).send("Network.clearBrowserCache");
  await reload(page);
  await press(page, "part");
  await press(page, "other.ipynb");
  await page.locator(".katex").waitFor();
  await runAll(page);
  await saved(page);
  assert.deepEqual(await texts(await reload(page), ".outputs > *"), ["[2. 2.]\n"]);
});
