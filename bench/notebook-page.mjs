// Times the page in dist/: opening a notebook of 500 cells and 20 MB, typing in it, and Stop.
// Usage: node bench/notebook-page.mjs

import { randomBytes } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { crc32, deflateSync } from "node:zlib";
import { launch } from "../tests/browser/chromium.mjs";
import { serve } from "../tests/browser/serve.mjs";

/** A PNG of noise, 60 KB, which is 80 KB in a notebook. */
function picture() {
  const [width, height] = [200, 100];
  /** @param {number} value */
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer).swap32();
  /** @type {(type: string, data: Buffer) => Buffer} */
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const header = Buffer.concat([word(width), word(height), Buffer.of(8, 2, 0, 0, 0)]);
  const rows = Array.from({ length: height }, () => [Buffer.of(0), randomBytes(3 * width)]).flat();
  const chunks = [chunk("IHDR", header), chunk("IDAT", deflateSync(Buffer.concat(rows))), chunk("IEND", Buffer.of())];
  return Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), ...chunks]).toString("base64");
}

function longNotebook() {
  const cells = Array.from({ length: 250 }, (_, part) => [
    {
      cell_type: "markdown",
      metadata: {},
      source: `## Part ${part}\n${"Some *text* with `code`. ".repeat(12)} $x^{${part}}$`,
    },
    {
      cell_type: "code",
      metadata: {},
      source: `def step_${part}(x):\n${"    x = x * 2 + len('text')  # A comment.\n".repeat(8)}`,
      execution_count: part + 1,
      outputs: [{ output_type: "display_data", metadata: {}, data: { "image/png": picture() } }],
    },
  ]);
  return JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata: {}, cells: cells.flat() });
}

/** @type {(what: string, milliseconds: number) => void} */
const report = (what, milliseconds) => console.log(`${what}: ${milliseconds.toFixed(0)} ms`);

/**
 * The time since the page was asked for, at the first frame that has so many of these elements.
 *
 * @type {(page: import("playwright-core").Page, selector: string, count?: number) => Promise<number>}
 */
async function whenShown(page, selector, count = 1) {
  const time = await page.waitForFunction(
    ({ selector, count }) => document.querySelectorAll(selector).length >= count && performance.now(),
    { selector, count },
  );
  return Number(await time.jsonValue());
}

const folder = await mkdtemp(path.join(tmpdir(), "gradbook-bench-"));
const text = longNotebook();
await writeFile(path.join(folder, "long.ipynb"), text);
const server = await serve(fileURLToPath(new URL("../dist", import.meta.url)), { data: folder });
const browser = await launch();
try {
  const page = await browser.newPage({ serviceWorkers: "block" });
  await page.goto(`${server.url}?notebook=data/long.ipynb`, { waitUntil: "commit" });
  console.log(`500 cells, ${(text.length / 1e6).toFixed(1)} MB, with an empty cache`);
  report("on screen", await whenShown(page, ".cm-editor"));
  report("every output in the page", await whenShown(page, ".outputs img", 250));

  await page.waitForSelector("#status[data-state=idle]");
  for (const key of ["End", "Enter"]) await page.keyboard.press(key);
  const delays = await page.evaluateHandle(() => {
    /** @type {number[]} */
    const seen = [];
    // A timer that is set in a frame's callback fires after that frame has been painted.
    /** @param {() => void} callback */
    const afterPaint = (callback) => requestAnimationFrame(() => setTimeout(callback));
    addEventListener("keydown", ({ timeStamp }) => afterPaint(() => seen.push(performance.now() - timeStamp)), true);
    return seen;
  });
  await page.keyboard.type("total = sum(x * y for x, y in pairs)  # typed across autosaves\n", { delay: 60 });
  const sorted = (await delays.jsonValue()).sort((a, b) => a - b);
  report("key to paint, median", sorted[sorted.length >> 1]);
  report("key to paint, worst", Math.max(...sorted));

  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(
    "from mxnet import np\nx = np.ones((64, 64))\nprint('go')\nwhile True: (x @ x).sum().item()",
  );
  await page.keyboard.press("Control+Enter");
  await page.waitForSelector("[aria-current] .stdout");
  const stop = page.locator("[data-command=stop]");
  const pressed = await stop.evaluate((/** @type {HTMLElement} */ button) => (button.click(), performance.now()));
  report("Stop to KeyboardInterrupt", (await whenShown(page, ".error")) - pressed);
} finally {
  await Promise.all([browser.close(), server.close(), rm(folder, { recursive: true })]);
}
