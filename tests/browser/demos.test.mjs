// The demo pages in dist/demos/: each learns, answers its controls while it trains, and opens a notebook that learns too.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { makeSite, newProfile, press, settle, texts } from "./page-fixture.mjs";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

const DEMOS = ["playground", "lenet", "transformer", "field", "benchmark"];

/** @type {(address: string, options?: BrowserContextOptions) => Promise<Page>} */
async function openDemo(address, options) {
  const [site, profile] = await Promise.all([makeSite({}, { kernel: "browser" }), newProfile(options)]);
  const page = await profile.newPage();
  await page.goto(`${site.url}demos/${address}`);
  return page;
}

/** Waits until the first number in an element is within bounds. @type {(page: Page, id: string, least: number, most: number) => Promise<number>} */
async function reading(page, id, least, most) {
  const found = await page.waitForFunction(
    ({ id, least, most }) => {
      const problem = document.querySelector("#problem:not([hidden])");
      if (problem) throw new Error(problem.textContent);
      const value = Number(
        document
          .getElementById(id)
          ?.textContent.replaceAll(",", "")
          .match(/[\d.]+(e-\d+)?/)?.[0],
      );
      return value >= least && value <= most && { value };
    },
    { id, least, most },
  );
  return /** @type {{value: number}} */ (await found.jsonValue()).value;
}

/** Goes to step 0 and stays there. @param {Page} page */
async function resetPaused(page) {
  await press(page, "Pause");
  await press(page, "Reset");
  assert.equal(await page.textContent("#step"), "0");
}

/** Each with the loss that guessing would give, and one that only learning can. @type {[string, number, number][]} */
const LOSSES = [
  ["playground", Math.log(3), 0.2],
  ["lenet", Math.log(10), 0.8],
  ["transformer", Math.log(30), 1.9],
  ["field", 0.04, 0.004],
];
for (const [name, guessing, learned] of LOSSES) {
  test(`${name}: the loss falls in a worker, and Pause and Reset answer meanwhile`, async () => {
    const page = await openDemo(`${name}.html`);
    await reading(page, "step", 1, Infinity);
    assert.match((await page.textContent("#device")) ?? "", /^CPU/);
    assert.equal(page.workers().length, 1);

    await resetPaused(page);
    const firstLoss = await page.evaluateHandle(() => {
      const loss = /** @type {HTMLElement} */ (document.getElementById("loss"));
      return {
        seen: new Promise((resolve) =>
          new MutationObserver(() => resolve(loss.textContent)).observe(loss, { childList: true }),
        ),
      };
    });
    await press(page, "Resume");
    assert.ok(Number(await firstLoss.evaluate(({ seen }) => seen)) > 0.8 * guessing, "Reset forgets what was learned");
    await reading(page, "loss", 0, learned);
    await reading(page, "rate", 0.01, Infinity);
  });
}

test("playground: on WebGPU it learns a point that is added by keyboard", async () => {
  const page = await openDemo("playground.html?device=webgpu&pattern=own&noise=0&width=8");
  await page.getByLabel("Green").check();
  await page.focus("#plane");
  for (const key of ["ArrowLeft", "Space", "Space"]) await page.keyboard.press(key);
  await page.getByText("100.0% of 4 points right").waitFor();
  assert.match((await page.textContent("#device")) ?? "", /^WebGPU/);
});

test("lenet: it recognizes trousers that are drawn on the pad", async () => {
  const page = await openDemo("lenet.html");
  await reading(page, "accuracy", 75, 100);
  await press(page, "Clear");
  const pad = await page.locator("#pad").boundingBox();
  assert.ok(pad);
  for (const strokes of [
    [
      [0.39, 0.93],
      [0.41, 0.07],
      [0.59, 0.07],
      [0.61, 0.93],
    ],
    [
      [0.5, 0.07],
      [0.5, 0.28],
    ],
  ]) {
    for (const [index, [x, y]] of strokes.entries()) {
      await page.mouse.move(pad.x + x * pad.width, pad.y + y * pad.height);
      if (index === 0) await page.mouse.down();
    }
    await page.mouse.up();
  }
  await page.locator("#guess", { hasText: "trouser" }).waitFor();
  const counts = await page.locator("#confusion td").allTextContents();
  assert.equal(
    counts.reduce((sum, count) => sum + Number(count), 0),
    1000,
  );
  assert.equal(await page.locator("#filters canvas").count(), 6);
});

test("transformer: it refuses a short text, and writes a pasted one as text", async () => {
  const page = await openDemo("transformer.html?depth=1&width=32&temperature=0.1");
  await page.fill("#text", "too short");
  await press(page, "Learn this text");
  assert.match((await page.textContent("#problem")) ?? "", /at least 50 characters/);
  await page.fill("#text", "<b>é😀 ".repeat(20));
  await press(page, "Learn this text");
  await page
    .locator("#history li", { hasText: "<b>é😀 ".repeat(4) })
    .first()
    .waitFor();
});

test("field: it learns a chosen picture, and names a file that is none", async () => {
  const page = await openDemo("field.html");
  await page.setInputFiles("#file", { name: "notes.png", mimeType: "image/png", buffer: Buffer.from("words") });
  await page.getByText("notes.png is not a picture").waitFor();
  await page.setInputFiles("#file", fileURLToPath(new URL("../../docs/images/notebook.png", import.meta.url)));
  await page.locator("#size", { hasText: /192 × 1[0-8]\d/ }).waitFor();
  await page.waitForFunction(() => {
    const [target, painted] = ["target", "painted"].map((id) => document.getElementById(id)?.getAttribute("height"));
    return target === painted;
  });
  await reading(page, "quality", 20, Infinity);
});

test("benchmark: every workload is timed, and the losses fall", async () => {
  const page = await openDemo("benchmark.html?share=0.25&seconds=0.5");
  await resetPaused(page);
  await press(page, "Resume");
  await page.getByText("Finished").waitFor();
  const rates = await page.locator("td[id$=cpu] strong").allTextContents();
  assert.deepEqual(
    rates.map((rate) => Number(rate.replace(",", "")) > 0),
    Array(6).fill(true),
  );
  const [, first, last] = (await page.textContent("#mlp-cpu"))?.match(/loss (\S+) → (\S+)/) ?? [];
  assert.ok(Number(last) < Number(first), `${first} to ${last}`);
  assert.match((await page.textContent("#webgpu-name")) ?? "", /no hardware GPU/);
});

test("the notebook links to the gallery, and on a phone no demo is wider than the screen", async () => {
  const page = await openDemo("../index.html", { viewport: { width: 360, height: 740 }, hasTouch: true });
  const [gallery] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link", { name: "Demos" }).tap()]);
  await page.close();
  for (const name of DEMOS) {
    await gallery.locator(`.gallery a[href="${name}.html"]`).tap();
    await reading(gallery, "step", 1, Infinity);
    assert.equal(await gallery.evaluate(() => document.documentElement.scrollWidth), 360, name);
    await gallery.goBack();
  }
});

/** What each notebook prints last. @type {Record<string, RegExp>} */
const ENDINGS = {
  playground: /^accuracy (1\.0|0\.9[5-9])/,
  lenet: /^test accuracy 0\.[89]/,
  transformer: /^loss 0\./,
  field: /^PSNR [3-5]\d\./,
  benchmark: /^matrix_product +on cpu\(0\): +[\d.]+ steps a second$/,
};
for (const name of DEMOS) {
  test(`${name}: one click opens a notebook that runs`, async () => {
    const page = await openDemo(`${name}.html`);
    await page.getByRole("link", { name: "Open as a notebook" }).click();
    await page.locator("#file-name", { hasText: `${name}-demo.ipynb` }).waitFor();
    await press(page, "Run All");
    await settle(page, 600_000);
    assert.deepEqual(await texts(page, ".error"), []);
    assert.match((await texts(page, ".stdout")).join("").trim().split("\n").at(-1) ?? "", ENDINGS[name]);
  });
}
