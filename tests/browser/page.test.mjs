// The site in dist/ as a visitor finds it: the LeNet example trains in Chromium, with JSPI and without.
// The other page-*.test.mjs files test one topic each.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  DIST,
  code,
  evaluate,
  keys,
  newProfile,
  open,
  press,
  reload,
  saved,
  settle,
  texts,
  visit,
  watchFigure,
} from "./page-fixture.mjs";
import { serve } from "./serve.mjs";

const TRAINING_PATIENCE_MS = 900_000;

/** @param {import("playwright-core").BrowserContext} profile */
async function trainLenet(profile) {
  const host = await serve(DIST);
  try {
    const page = await visit(profile, host.url);
    assert.equal(await page.title(), "lenet.ipynb · gradbook");
    const watch = await watchFigure(page, "loss");
    await press(page, "Run All");
    await settle(page, TRAINING_PATIENCE_MS);
    assert.deepEqual(await texts(page, ".error, .notice"), []);

    const { whileRunning, flickered } = await watch.jsonValue();
    assert.ok(whileRunning >= 3, `${whileRunning} plots were shown during training`);
    assert.equal(flickered, false);
    const ending = (await texts(page, ".outputs > *")).at(-1) ?? "";
    assert.ok(Number(ending.match(/test accuracy (0\.\d{3})\s*$/)?.[1]) >= 0.8, ending);
    await saved(page);
    return page;
  } finally {
    await host.close();
  }
}

async function profileWithoutJspi() {
  const profile = await newProfile();
  await profile.route("**/kernel/worker.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({
      response,
      body: `delete WebAssembly.Suspending; delete WebAssembly.promising;${await response.text()}`,
    });
  });
  return profile;
}

test("Run All trains LeNet to 0.80, with a loss plot that changes as it goes", async () => {
  await trainLenet(await newProfile());
});

test("LeNet trains without JSPI", async () => {
  const page = await trainLenet(await profileWithoutJspi());
  assert.match(await page.innerText("#status-note"), /JSPI/);
});

test("without JSPI, files, downloads and imports work, and Stop and input() explain their limit", async () => {
  const page = await open([code("")], {
    kernel: "browser",
    profile: await profileWithoutJspi(),
    files: { "given.txt": "given" },
  });
  const program = `import fractions, tomllib, urllib.request
fetched = urllib.request.urlopen('${page.site.url}files/given.txt').read().decode()
with open('both.txt', 'w') as file: file.write(fetched + open('given.txt').read())`;
  assert.equal(await evaluate(page, program), "");
  await saved(page);
  assert.equal(await evaluate(await reload(page), "open('both.txt').read()"), "'givengiven'");
  assert.match(await evaluate(page, "input()"), /JSPI/);

  await keys(page, "b", "Enter");
  await page.keyboard.insertText("print('looping')\nwhile True: pass");
  await keys(page, "Control+Enter");
  await page.locator(".stdout", { hasText: "looping" }).waitFor();
  await press(page, "Stop");
  await press(page.locator(".notice", { hasText: "lacks JSPI" }), "Restart Python");
  assert.equal(await evaluate(page, "1 + 1"), "2");
});
