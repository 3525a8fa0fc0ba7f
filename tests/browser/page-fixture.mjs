// What the page's tests share: sites made from dist/, native servers, and the moves of a user.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, readFile, readdir, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before } from "node:test";
import { fileURLToPath } from "node:url";
import { launch } from "./chromium.mjs";
import { serve } from "./serve.mjs";

/** @import { BrowserContext, BrowserContextOptions, Locator, Page } from "playwright-core" */
/** @typedef {Record<string, string | Uint8Array>} Files By path. */
/** @typedef {"browser" | "native" | "none"} Kernel With "none" Python never finishes loading, which saves time. */

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));
const BINARY = fileURLToPath(new URL("../../target/release/gradbook", import.meta.url));
const PATIENCE_MS = 90_000;
/** @type {Kernel[]} */
export const KERNELS = ["browser", "native"];
export const NOTEBOOK = "test.ipynb";

/** @type {string} */
let scratch;
/** @type {Awaited<ReturnType<typeof serve>>} */
let server;
/** @type {import("playwright-core").Browser} */
let browser;
/** @type {(() => Promise<unknown>)[]} */
const cleanups = [];
/** @type {string[]} Uncaught errors, and requests that leave this machine. */
const faults = [];

before(async () => {
  scratch = await mkdtemp(path.join(tmpdir(), "gradbook-page-"));
  [server, browser] = await Promise.all([serve(scratch), launch()]);
});

afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  assert.deepEqual(faults.splice(0), []);
});

after(async () => {
  await Promise.all([browser.close(), server.close()]);
  await rm(scratch, { recursive: true });
});

/** @type {(source: string, outputs?: object[]) => object} */
export const code = (source, outputs = []) => ({
  cell_type: "code",
  source,
  metadata: {},
  outputs,
  execution_count: null,
});
/** @type {(source: string, more?: object) => object} */
export const markdown = (source, more) => ({ cell_type: "markdown", source, metadata: {}, ...more });
/** @param {object} data */
export const display = (data) => ({ output_type: "display_data", data, metadata: {} });
/** @param {object[]} cells */
export const notebook = (cells) =>
  JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata: { course: "kept" }, cells });

/** @type {(folder: string, files: Files) => Promise<void>} */
async function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    await writeFile(path.join(folder, name), content);
  }
}

/** Gives a site new files. @type {(folder: string, files: Files, settings?: object) => Promise<void>} */
export async function publish(folder, files, settings) {
  const listed = Object.entries(files).map(([name, content]) => {
    return { path: name, size: Buffer.byteLength(content), sha256: createHash("sha256").update(content).digest("hex") };
  });
  await writeFiles(path.join(folder, "files"), files);
  await writeFile(path.join(folder, "site.json"), JSON.stringify({ files: listed, ...settings }));
}

/**
 * A static site under a path of its own, or a folder that `gradbook notebook` serves.
 *
 * @param {Files} files
 * @param {{kernel?: Kernel, settings?: object}} [options] `settings` go into site.json.
 * @returns {Promise<{url: string, folder: string, stop?: () => Promise<unknown>}>}
 */
export async function makeSite(files, { kernel = "none", settings } = {}) {
  const folder = await mkdtemp(path.join(scratch, "site-"));
  if (kernel === "native") {
    await writeFiles(folder, files);
    const env = { ...process.env, GRADBOOK_PAGE: DIST };
    const child = spawn(BINARY, ["notebook", folder, "--port", "0", "--no-browser"], {
      env,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const exited = once(child, "exit");
    const stop = () => (child.kill(), exited);
    cleanups.push(stop);
    const failed = exited.then(([status]) => [`gradbook notebook ended with status ${status}`]);
    const [url] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
    assert.match(url, /^http/);
    return { url, folder, stop };
  }
  const own = ["files", "site.json", ...(kernel === "none" ? ["kernel"] : [])];
  for (const name of await readdir(DIST)) {
    if (!own.includes(name)) await symlink(path.join(DIST, name), path.join(folder, name));
  }
  if (kernel === "none") await writeFiles(folder, { "kernel/worker.js": "" });
  await publish(folder, files, settings);
  return { url: `${server.url}${path.basename(folder)}/`, folder };
}

/** A browser profile with empty storage. @param {BrowserContextOptions} [options] */
export async function newProfile(options) {
  const context = await browser.newContext({ serviceWorkers: "block", ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on(
    "request",
    (request) => /^http(?!:\/\/(127\.0\.0\.1|localhost):)/.test(request.url()) && faults.push(request.url()),
  );
  cleanups.push(() => context.close());
  return context;
}

/** @param {Page} page */
async function loaded(page) {
  await page.locator("#toolbar:not([inert])").waitFor();
  await drawn(page);
  return page;
}

/** Opens a tab. @type {(profile: BrowserContext, url: string, query?: Record<string, string>) => Promise<Page>} */
export async function visit(profile, url, query = {}) {
  const address = new URL(url);
  for (const [name, value] of Object.entries(query)) address.searchParams.set(name, value);
  const page = await profile.newPage();
  await page.goto(address.href);
  return loaded(page);
}

/** @type {(page: Page) => Promise<Page>} */
export const reload = (page) => page.reload().then(() => loaded(page));

/**
 * Opens a notebook in a new profile.
 *
 * @param {object[]} cells
 * @param {{kernel?: Kernel, files?: Files, settings?: object, query?: Record<string, string>, profile?: BrowserContext}} [options]
 */
export async function open(cells, { kernel, files, settings, query, profile } = {}) {
  const site = await makeSite(
    { [NOTEBOOK]: notebook(cells), ...files },
    { kernel, settings: { start: NOTEBOOK, ...settings } },
  );
  return Object.assign(await visit(profile ?? (await newProfile()), site.url, query), { site });
}

/** @param {Page} page */
export const drawn = (page) => page.evaluate(() => new Promise(requestAnimationFrame));
/** @type {(within: Page | Locator, name: string) => Promise<void>} */
export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
/** @type {(page: Page, selector: string) => Promise<string[]>} */
export const texts = (page, selector) => drawn(page).then(() => page.locator(selector).allTextContents());
/** @param {Page} page */
export const saved = (page) => drawn(page).then(() => page.locator("#save-state", { hasText: /^Saved$/ }).waitFor());

/** @type {(page: Page, ...keys: string[]) => Promise<void>} */
export async function keys(page, ...names) {
  for (const name of names) await page.keyboard.press(name);
}

/** @type {(page: Page, menu: string, item: string) => Promise<void>} */
export async function choose(page, menu, item) {
  await press(page, menu);
  await page.locator("#menu").getByText(item).first().click();
}

/** What each cell's editor holds. @param {Page} page */
export async function sources(page) {
  await drawn(page);
  return page.locator(".editor").evaluateAll((editors) => {
    return editors.map((editor) =>
      [...editor.querySelectorAll("pre, .cm-line")].map((line) => line.textContent).join("\n"),
    );
  });
}

/** Waits until the kernel has nothing left to do. @param {Page} page */
export async function settle(page, timeout = PATIENCE_MS) {
  await drawn(page);
  await page.locator("#status:is([data-state=idle], [data-state=stopped])").waitFor({ timeout });
  assert.equal(await page.textContent("#kernel-state"), "Ready", await page.innerText("#banners"));
}

/** @param {Page} page */
export async function runAll(page) {
  await press(page, "Run All");
  await settle(page);
}

/**
 * Runs code in a new cell at the end, and gives its outputs.
 *
 * @type {(page: Page, source: string) => Promise<string>}
 */
export async function evaluate(page, source) {
  await press(page, "Add code at the end");
  await page.keyboard.insertText(source);
  await keys(page, "Control+Enter");
  await settle(page);
  return (await texts(page, ".cell[aria-current] .outputs > *")).join("");
}

/** @type {(page: Page, start: () => Promise<unknown>) => Promise<{name: string, bytes: Buffer}>} */
export async function downloaded(page, start) {
  const [download] = await Promise.all([page.waitForEvent("download"), start()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

/** @param {Page} page */
export async function downloadNotebook(page) {
  return JSON.parse((await downloaded(page, () => choose(page, "File", "Download"))).bytes.toString());
}

/**
 * Pastes into what has the focus, which for a long text is far quicker than typing.
 *
 * @type {(page: Page, text: string) => Promise<void>}
 */
export const paste = (page, text) =>
  page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.activeElement?.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
    );
  }, text);

/** Drops files on an element. @type {(target: Locator, files: Files, type?: string) => Promise<void>} */
export function drop(target, files, type = "") {
  const given = Object.entries(files).map(([name, content]) => ({ name, type, bytes: [...Buffer.from(content)] }));
  return target.evaluate((element, given) => {
    const dataTransfer = new DataTransfer();
    for (const { name, type, bytes } of given)
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name, { type }));
    element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, given);
}

/** Whether the page would ask before it is left. @param {Page} page */
export const asksBeforeLeaving = (page) =>
  page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

/** One green pixel. */
export const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** Waits for a picture to be decoded. @type {(page: Page, description: string) => Promise<unknown>} */
export const pictureShown = (page, description) =>
  page.waitForFunction(
    (alt) => [...document.images].some((image) => image.alt === alt && image.naturalWidth > 0),
    description,
  );

/**
 * Notes, once a frame, how often a figure changed while its cell ran, and whether it ever left its place.
 *
 * @param {Page} page
 * @param {string} text Something that the figure's SVG holds.
 */
export function watchFigure(page, text) {
  return page.evaluateHandle((text) => {
    const seen = { last: "", whileRunning: 0, flickered: false };
    /** @type {HTMLImageElement | null} */
    let figure = null;
    let hadHeight = false;
    const look = () => {
      figure ??= document.querySelector(`.outputs img[src*="${text}"]`);
      if (figure) {
        seen.flickered ||= hadHeight && figure.clientHeight === 0;
        hadHeight = figure.naturalHeight > 0 && figure.clientHeight > 0;
        if (figure.src !== seen.last && figure.closest("[data-state=running]")) seen.whileRunning += 1;
        seen.last = figure.src;
      }
      requestAnimationFrame(look);
    };
    look();
    return seen;
  }, text);
}
