// Nothing typed is lost: autosave, recovery, conflicts, full storage, and the site's own copies.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import {
  NOTEBOOK,
  asksBeforeLeaving,
  choose,
  code,
  downloaded,
  drop,
  keys,
  newProfile,
  notebook,
  open,
  paste,
  press,
  publish,
  reload,
  saved,
  sources,
  texts,
  visit,
} from "./page-fixture.mjs";

/** @import { Page } from "playwright-core" */

/** Types at the end of the current cell. @type {(page: Page, text: string) => Promise<void>} */
async function append(page, text) {
  await keys(page, "Escape", "Escape", "Enter", "End");
  await page.keyboard.type(text);
}

/** @type {(page: Page, text: string) => import("playwright-core").Locator} */
const notice = (page, text) => page.locator(".notice", { hasText: text });

/** Holds back every timer of the page from now on, and so the autosave. @param {Page} page */
const stopTimers = (page) => page.evaluate(() => void Object.assign(window, { setTimeout: () => 0 }));

for (const [store, kernel] of /** @type {const} */ ([
  ["the browser", "none"],
  ["a native folder", "native"],
])) {
  test(`in ${store}, typing is saved, and what was not yet saved survives a crash`, async () => {
    const page = await open([code("1")], { kernel });
    await append(page, "2");
    await saved(page);
    assert.equal(await asksBeforeLeaving(page), false);
    assert.deepEqual(await sources(await reload(page)), ["12"]);

    await stopTimers(page);
    await append(page, "3");
    await keys(page, "Escape", "b", "Enter", "4");
    assert.deepEqual(await texts(page, "#save-state"), ["Saving…"]);
    const [profile, url] = [page.context(), page.url()];
    // The draft goes from the tab's process to the browser's in the background. A second tab sees when it is there.
    const witness = await profile.newPage();
    await witness.goto(new URL("icon.svg", url).href);
    await witness.waitForFunction(() => JSON.stringify(localStorage).includes('\\"4\\"'));
    const session = await profile.newCDPSession(page);
    await Promise.all([page.waitForEvent("crash"), void session.send("Page.crash").catch(() => {})]);
    const next = await visit(profile, url);
    assert.deepEqual(await sources(next), ["123", "4"]);
    await saved(next);
    assert.deepEqual(await texts(next, ".notice"), []);
  });

  test(`in ${store}, two tabs that edit one notebook get a conflict, which loses neither`, async () => {
    const first = await open([code("0")], { kernel });
    const second = await visit(first.context(), first.url());
    await append(first, "1");
    await saved(first);
    await append(second, "2");
    await notice(second, "changed in another tab").waitFor();
    assert.deepEqual([await texts(second, "#save-state"), await asksBeforeLeaving(second)], [["Not saved"], true]);
    second.on("dialog", (dialog) => dialog.accept());
    await reload(await reload(second));
    await press(notice(second, "changed in another tab"), "Keep both");
    await saved(second);
    assert.deepEqual(
      [await texts(second, "#file-name"), await sources(await reload(second))],
      [["test-2.ipynb"], ["02"]],
    );
    assert.deepEqual(await sources(await reload(first)), ["01"]);
  });
}

test("a change by another program is not overwritten until the user says so", async () => {
  const page = await open([code("0")], { kernel: "native" });
  const file = path.join(page.site.folder, NOTEBOOK);
  const conflict = notice(page, "another program");
  await writeFile(file, notebook([code("100")]));
  await append(page, "1");
  await press(conflict, "Use the other version");
  await conflict.waitFor({ state: "detached" });
  assert.deepEqual(await sources(page), ["100"]);
  await rm(file);
  await append(page, "1");
  await press(conflict, "Use the other version");
  await notice(page, "there is no such file").waitFor();
  await writeFile(file, notebook([code("20000")]));
  await press(conflict, "Use this version");
  await saved(page);
  assert.deepEqual(JSON.parse(await readFile(file, "utf8")).cells[0].source, ["1001"]);
});

test("when storage is full, cached downloads go first, and then the page says so and can still export", async () => {
  const profile = await newProfile();
  await profile.addInitScript(() => {
    if (navigator.storage)
      navigator.storage.persist = async () => Boolean((document.body.dataset.askedToPersist = "yes"));
  });
  const page = await open([code("0")], { profile });
  const session = await profile.newCDPSession(page);
  const { origin } = new URL(page.url());
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 400_000 });
  await drop(page.locator("main"), { "mine.txt": "mine", ".mxnet/datasets/set.bin": randomBytes(300_000) });
  await notice(page, "Added 2 files").waitFor();
  assert.equal(await page.getAttribute("body", "data-asked-to-persist"), "yes");
  const stored = () =>
    page.evaluate(async () => {
      /** @type {(request: IDBRequest) => Promise<any>} */
      const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await result(indexedDB.open(`gradbook:${location.pathname}`));
      return result(database.transaction("files").objectStore("files").getAllKeys());
    });
  assert.deepEqual(await stored(), [".mxnet/datasets/set.bin", "mine.txt"]);

  const text = randomBytes(75_000).toString("hex").replaceAll("00", "\n");
  await keys(page, "Enter");
  await paste(page, text);
  await saved(page);
  assert.deepEqual(await stored(), ["mine.txt", NOTEBOOK]);

  await paste(page, text + text);
  await notice(page, "storage is full").waitFor();
  assert.deepEqual([await stored(), await asksBeforeLeaving(page)], [["mine.txt", NOTEBOOK], true]);
  const archive = unzipSync((await downloaded(page, () => choose(page, "File", "Export all as a zip"))).bytes);
  assert.deepEqual(Object.keys(archive), ["mine.txt", NOTEBOOK]);
  assert.ok(JSON.parse(Buffer.from(archive[NOTEBOOK]).toString()).cells[0].source.join("") === `${text.repeat(3)}0`);

  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await saved(page);
  assert.deepEqual(await texts(page, ".notice.problem"), []);
});

test("where the browser refuses its database, the site still opens, says so, and keeps a draft", async () => {
  const profile = await newProfile();
  await profile.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("it is not allowed", "SecurityError");
    };
  });
  const page = await open([code("0")], { profile });
  await append(page, "1");
  await notice(page, "Cannot save this notebook: it is not allowed.").waitFor();
  page.on("dialog", (dialog) => dialog.accept());
  assert.deepEqual(await sources(await reload(page)), ["01"]);
});

test("two sites on one host keep their files apart", async () => {
  const first = await open([code("0")]);
  await append(first, "1");
  await saved(first);
  await stopTimers(first);
  await append(first, "2");
  const second = await open([code("0")], { profile: first.context() });
  assert.deepEqual(await sources(second), ["0"]);
});

test("when the site's copy changes, the page offers to update or keep both, and Reset goes back to it", async () => {
  const page = await open([code("1")]);
  const offer = notice(page, "new version");
  /** @param {string} source */
  const release = (source) =>
    publish(page.site.folder, { [NOTEBOOK]: notebook([code(source)]) }).then(() => reload(page));
  await release("2");
  assert.deepEqual([await sources(page), await offer.count()], [["2"], 0]);

  await append(page, "0");
  await saved(page);
  await release("3");
  await press(offer, "Keep mine");
  await saved(page);
  assert.deepEqual([await sources(await reload(page)), await offer.count()], [["20"], 0]);

  await release("4");
  await press(offer, "Keep both");
  await offer.waitFor({ state: "detached" });
  assert.deepEqual(await sources(page), ["4"]);
  assert.deepEqual(await sources(await visit(page.context(), page.site.url, { path: "test-2.ipynb" })), ["20"]);

  for (const [source, discard] of /** @type {const} */ ([
    ["5", () => release("5").then(() => press(offer, "Update"))],
    ["5", () => choose(page, "File", "Reset to the site's copy")],
  ])) {
    await append(page, "0");
    await saved(page);
    await discard();
    await press(page, "Discard my changes");
    await page.locator(".editor", { hasText: new RegExp(`^${source}$`) }).waitFor();
    assert.deepEqual([await sources(await reload(page)), await offer.count()], [[source], 0]);
  }
});

test("storage in layout 1, as the first release wrote it, opens", async () => {
  const page = await open([code("")]);
  await page.evaluate(
    async (text) => {
      const site = `gradbook:${location.pathname}`;
      const request = indexedDB.open(site);
      await new Promise((resolve) => (request.onsuccess = resolve));
      const transaction = request.result.transaction("files", "readwrite");
      transaction.objectStore("files").put({ path: "old/work.ipynb", blob: new Blob([text]), version: "v" });
      await new Promise((resolve) => (transaction.oncomplete = resolve));
      const draft = {
        bases: ["5b17817e36cc4fce"],
        cells: [
          ["cell-1", null],
          ["added", ["code", "typed"]],
        ],
      };
      localStorage.setItem(`${site}:1:draft:tab:old/work.ipynb`, JSON.stringify(draft));
    },
    notebook([code("stored")]),
  );
  const next = await visit(page.context(), page.site.url, { path: "old/work.ipynb" });
  assert.deepEqual([await sources(next), await texts(next, ".notice")], [["stored", "typed"], []]);
});
