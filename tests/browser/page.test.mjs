// The notebook page in dist/, with its real kernel, as a user works it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, afterEach, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launch } from "./chromium.mjs";
import { serve } from "./serve.mjs";

/** @typedef {import("playwright-core").Page} Page */

const PATIENCE_MS = 60_000;
const TRAINING_PATIENCE_MS = 900_000;

/** @type {Awaited<ReturnType<typeof serve>>} */
let server;
/** @type {Awaited<ReturnType<typeof launch>>} */
let browser;
/** @type {string[]} Uncaught errors, and requests for anything outside the site. */
const faults = [];

before(async () => {
  // Serving the whole clone puts the site under a sub-path.
  server = await serve(fileURLToPath(new URL("../..", import.meta.url)));
  browser = await launch();
});

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});

after(async () => {
  await browser.close();
  await server.close();
});

/** @param {string} source */
const code = (source) => ({ cell_type: "code", source, metadata: {}, outputs: [], execution_count: null });
/** @param {string} source */
const markdown = (source) => ({ cell_type: "markdown", source, metadata: {} });

/**
 * @param {object[] | null} cells What the page finds in place of the example, or null for the example itself.
 * @param {{query?: string, prepare?: (page: Page) => Promise<unknown>}} [options]
 */
async function open(cells, { query = "?device=cpu", prepare } = {}) {
  const site = new URL("dist/", server.url).href;
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    if (request.url().startsWith("http") && !request.url().startsWith(site)) faults.push(request.url());
  });
  const json = { nbformat: 4, nbformat_minor: 4, metadata: { course: "kept" }, cells };
  if (cells) await page.route("**/examples/lenet.ipynb", (route) => route.fulfill({ json }));
  await prepare?.(page);
  await page.goto(`${site}index.html${query}`);
  await page.locator("#notebook:not([aria-busy])").waitFor();
  await drawn(page);
  return page;
}

/** @param {Page} page */
const drawn = (page) => page.evaluate(() => new Promise(requestAnimationFrame));
/** @type {(page: Page, name: string) => Promise<void>} */
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
/** @type {(page: Page, selector: string) => Promise<string[]>} */
const texts = (page, selector) => page.locator(selector).allTextContents();

/** Waits until the kernel has nothing left to do. @param {Page} page */
async function settle(page, timeout = PATIENCE_MS) {
  await drawn(page);
  await page.locator("#status:is([data-state=idle], [data-state=stopped])").waitFor({ timeout });
  assert.equal(await page.textContent("#kernel-state"), "Ready", await page.innerText("#status"));
}

/** @param {object[]} cells */
async function openAndRun(cells) {
  const page = await open(cells);
  await press(page, "Run All");
  await settle(page);
  return page;
}

/**
 * Notes, once a frame, the first figure's picture and whether its element or its place was ever lost.
 * @param {Page} page
 */
function watchFigure(page) {
  return page.evaluateHandle(() => {
    const seen = { pictures: /** @type {string[]} */ ([]), whileRunning: 0, flickered: false };
    /** @type {HTMLImageElement | null} */
    let figure = null;
    let hadHeight = false;
    const look = () => {
      figure ??= document.querySelector(".outputs img");
      if (figure) {
        seen.flickered ||= hadHeight && figure.clientHeight === 0;
        hadHeight = figure.naturalHeight > 0 && figure.clientHeight > 0;
        if (figure.src !== seen.pictures.at(-1)) {
          seen.pictures.push(figure.src);
          if (figure.closest("[data-state=running]")) seen.whileRunning += 1;
        }
      }
      requestAnimationFrame(look);
    };
    look();
    return seen;
  });
}

/** Whether the page would ask before it is left. @param {Page} page */
const asksBeforeLeaving = (page) => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

const SQUARE = `
import time
from IPython.display import SVG, clear_output, display
def square(side):
    return SVG(f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}"><text>é#%</text></svg>')
`;

test("cells can be edited and queued before the kernel has loaded", async () => {
  let release = () => {};
  const held = new Promise((resolve) => (release = () => resolve(undefined)));
  const page = await open([code("x = 6")], {
    prepare: (page) => page.route("**/kernel/worker.js", (route) => held.then(() => route.continue())),
  });
  await page.getByRole("textbox").click();
  await page.keyboard.type(" * 7");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("print('x is'); x");
  await page.keyboard.press("Control+Enter");
  await drawn(page);
  assert.deepEqual(await texts(page, "#kernel-state, .prompt"), ["[…]", "[…]", "Loading Python"]);
  release();
  await settle(page);
  assert.deepEqual(await texts(page, ".outputs > *"), ["x is\n", "42"]);
  assert.deepEqual(await texts(page, ".prompt"), ["[1]", "[2]"]);
  assert.equal(await page.evaluate(() => crossOriginIsolated), false);
});

test("Run All stops at an error and shows its line", async () => {
  const page = await openAndRun([code("print('first')"), code("share = 1 / 0"), code("print('never')")]);
  assert.deepEqual(await texts(page, ".stdout"), ["first\n"]);
  assert.match(await page.innerText(".error"), /share = 1 \/ 0[^]*ZeroDivisionError/);
  assert.deepEqual(await texts(page, ".prompt"), ["[1]", "[2]", "[ ]"]);
});

test("Restart ends a running cell and forgets the variables", async () => {
  const page = await open([code("print('x' in globals())"), code("x = 1\nprint('looping', flush=True)\nwhile True: pass")]);
  await press(page, "Run All");
  await page.locator("[data-state=running] .stdout", { hasText: "looping" }).waitFor();
  assert.deepEqual(await texts(page, ".prompt"), ["[1]", "[*]"]);
  await press(page, "Restart");
  await page.getByRole("textbox").first().press("Control+Enter");
  await settle(page);
  assert.deepEqual(await texts(page, ".stdout"), ["False\n", "looping\n"]);
  assert.deepEqual(await texts(page, ".prompt"), ["[1]", "[ ]"]);
});

test("markup in text stays text, and a figure runs no script", async () => {
  const markup = "<img src=x onerror=document.title=1>";
  const script = "<script>top.document.title = 1</script>";
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">${script}</svg>`;
  const page = await openAndRun([
    markdown(`**bold** ${markup} [link](javascript:document.title=1)`),
    code(`from IPython.display import SVG\nprint('${markup}')\nSVG('${svg}')`),
    code(`'${markup}'`),
    code(`raise ValueError('${markup}')`),
  ]);
  for (const place of [".cell[data-rendered] > .prose", ".stdout", ".result", ".error"]) {
    assert.ok((await page.innerText(place)).includes(markup), place);
  }
  assert.deepEqual(await texts(page, ".prose strong"), ["bold"]);
  assert.equal(await page.locator("#cells :is(a, script, [onerror])").count(), 0);
  await page.locator(".outputs img").evaluate((/** @type {HTMLImageElement} */ image) => image.decode());
  assert.equal(await page.title(), "lenet.ipynb · gradbook");
});

test("a carriage return redraws its line, and a flood keeps its ends", async () => {
  const page = await openAndRun([
    code("for done in (10, 50, 100):\n    print(f'\\r{done}%', end='', flush=True)"),
    code("for number in range(30000):\n    print(number)"),
  ]);
  const [progress, flood] = await texts(page, ".stdout");
  assert.equal(progress, "100%");
  assert.match(flood, /^0\n1\n[^]*lines left out: 29000[^]*\n29999\n$/);
});

for (const [way, program] of Object.entries({
  "its display id": "shown = display(square(10), display_id=True)\n@each\ndef _(side): shown.update(square(side))",
  "clear_output(wait=True)": "@each\ndef _(side): clear_output(wait=True); time.sleep(0.05); display(square(side))",
})) {
  test(`a figure is replaced in place through ${way}`, async () => {
    const each = "def each(show):\n    for side in range(20, 60, 2):\n        show(side)\n        time.sleep(0.1)";
    const page = await open([code(SQUARE + each), code(program)]);
    const watch = await watchFigure(page);
    await press(page, "Run All");
    await settle(page);
    await page.waitForFunction(() => document.querySelector("main")?.querySelector("img")?.naturalWidth === 58);
    const { whileRunning, flickered } = await watch.jsonValue();
    assert.equal(await page.locator(".outputs > *").count(), 1);
    assert.ok(whileRunning >= 2, `${whileRunning} pictures were shown while the cell ran`);
    assert.equal(flickered, false);
  });
}

test("a PNG is shown", async () => {
  const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
  const page = await openAndRun([
    code(`import base64\nclass Dot:\n    def _repr_png_(self): return base64.b64decode('${png}')\nDot()`),
  ]);
  await page.waitForFunction(() => document.querySelector("main")?.querySelector("img")?.naturalWidth === 1);
});

test("edits, added and deleted cells reach the download, and leaving warns until then", async () => {
  const page = await openAndRun([markdown("# Old"), code("1 + 1"), code("unwanted = 1")]);
  assert.equal(await asksBeforeLeaving(page), false);
  await page.getByRole("heading", { name: "Old" }).dblclick();
  await page.keyboard.press("Control+a");
  await page.keyboard.type("# New");
  await page.keyboard.press("Shift+Enter");
  await page.getByRole("heading", { name: "New" }).waitFor();
  for (const cell of [page.locator(".cell").nth(2), page.locator(".cell").nth(1)]) {
    await cell.hover();
    await cell.getByRole("button", { name: "Delete cell" }).click();
  }
  await press(page, "Undo delete");
  await press(page, "Add code at the end");
  await page.keyboard.type("if True:\nadded = 'é'");
  assert.equal(await asksBeforeLeaving(page), true);

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  const saved = JSON.parse(await readFile(await download.path(), "utf8"));
  assert.equal(download.suggestedFilename(), "lenet.ipynb");
  const sources = saved.cells.map((/** @type {{source: string[]}} */ cell) => cell.source.join(""));
  assert.deepEqual(sources, ["# New", "1 + 1", "if True:\n    added = 'é'"]);
  assert.deepEqual(saved.cells[1].outputs[0].data, { "text/plain": "2" });
  assert.deepEqual(saved.metadata, { course: "kept" });
  assert.equal(await asksBeforeLeaving(page), false);
});

test("the address chooses the device, and the status bar shows it", async () => {
  for (const [device, name] of Object.entries({ cpu: /^CPU/, webgpu: /^WebGPU/ })) {
    const page = await open([code("from mxnet import npx\nnpx.num_gpus()")], { query: `?device=${device}&gpus=3` });
    await press(page, "Run All");
    await settle(page);
    assert.match(await page.innerText("#device"), name);
    assert.match(await page.innerText("#status-note"), new RegExp(`device=${device}`));
    assert.deepEqual(await texts(page, ".outputs > *"), ["3"]);
  }
});

test("with no hardware adapter the CPU stands in, and the status bar says why", async () => {
  // The test browser has only a software adapter.
  const page = await open([], { query: "" });
  await settle(page);
  assert.match(await page.innerText("#device"), /^CPU/);
  assert.match(await page.innerText("#status-note"), /GPU/);
});

test("a wrong address, a missing kernel and a missing notebook are each explained", async () => {
  /** @type {(file: string) => (page: Page) => Promise<unknown>} */
  const without = (file) => (page) => page.route(`**/${file}`, (route) => route.fulfill({ status: 404 }));
  /** @type {[Parameters<typeof open>[1], RegExp][]} */
  const cases = [
    [{ query: "?device=cuda" }, /device=cuda.*auto, cpu or webgpu/],
    [{ query: "?gpus=many" }, /gpus=many/],
    [{ prepare: without("kernel/worker.js") }, /Cannot load kernel\/worker\.js/],
    [{ prepare: without("examples/lenet.ipynb") }, /Cannot open examples\/lenet\.ipynb.*404/],
  ];
  for (const [options, explanation] of cases) {
    const page = await open([code("1")], options);
    await page.getByText(explanation).waitFor();
    await page.close();
  }
});

test("Run All trains LeNet to 0.80, with a loss plot that changes as it goes", async () => {
  const page = await open(null, { query: "" });
  const watch = await watchFigure(page);
  await press(page, "Run All");
  await settle(page, TRAINING_PATIENCE_MS);
  assert.deepEqual(await texts(page, ".error"), []);

  const { pictures, whileRunning, flickered } = await watch.jsonValue();
  assert.ok(whileRunning >= 3, `${whileRunning} plots were shown during training`);
  assert.match(decodeURIComponent(pictures[pictures.length - 1]), /loss/i);
  assert.equal(flickered, false);
  const ending = await page.locator(".outputs > *").last().innerText();
  assert.ok(Number(ending.match(/test accuracy (0\.\d{3})\s*$/)?.[1]) >= 0.8, ending);
});
