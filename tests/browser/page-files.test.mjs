// The file browser, the files that Python sees, and notebooks that come by URL or link.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import {
  KERNELS,
  NOTEBOOK,
  PNG,
  choose,
  code,
  display,
  downloaded,
  drop,
  evaluate,
  keys,
  makeSite,
  markdown,
  newProfile,
  notebook,
  open,
  paste,
  pictureShown,
  press,
  reload,
  runAll,
  saved,
  settle,
  sources,
  texts,
  visit,
} from "./page-fixture.mjs";

/** @import { Page } from "playwright-core" */

/** @type {(page: Page, names: string[]) => Promise<unknown>} */
const listed = (page, names) =>
  page.waitForFunction((expected) => {
    return [...document.querySelectorAll("#file-list .name")].map((name) => name.textContent).join("|") === expected;
  }, names.join("|"));

/** @type {(page: Page, name: string) => Promise<void>} */
async function answerName(page, name) {
  await page.getByLabel("Name", { exact: true }).fill(name);
  await keys(page, "Enter");
}

for (const kernel of KERNELS) {
  test(`with the ${kernel} kernel, Python and the file browser see the same files, on this visit and the next`, async () => {
    const page = await open([code("")], { kernel, files: { "data/given.txt": "given" } });
    await settle(page);
    const odd = "é #?%<b>.csv";
    await drop(page.locator("main"), { [odd]: "a,b", "doomed.txt": "" });
    await listed(page, ["data", "doomed.txt", NOTEBOOK, odd]);
    const program = `import os\nos.remove('doomed.txt')\nos.mkdir('out')
with open('out/sum.txt', 'w') as file: file.write(open('${odd}').read() + open('data/given.txt').read())`;
    assert.equal(await evaluate(page, program), "");
    await listed(page, ["data", "out", NOTEBOOK, odd]);

    await choose(page, "Actions for out", "Rename");
    await answerName(page, "data");
    await page.getByText("data already exists.").waitFor();
    await answerName(page, "results");
    await listed(page, ["data", "results", NOTEBOOK, odd]);
    await choose(page, `Actions for ${odd}`, "Delete");
    await press(page.getByRole("dialog"), "Delete");
    await listed(page, ["data", "results", NOTEBOOK]);
    const look = "import os\nsorted(os.listdir()), open('results/sum.txt').read()";
    const seen = `(['data', 'results', '${NOTEBOOK}'], 'a,bgiven')`;
    assert.equal(await evaluate(page, look), seen);
    await saved(page);
    assert.equal(await evaluate(await reload(page), look), seen);

    await press(page, "results");
    await press(page, "sum.txt");
    assert.match(await page.getByRole("dialog").innerText(), /a,bgiven/);
    const { name, bytes } = await downloaded(page, () => press(page, "Download"));
    assert.deepEqual([name, bytes.toString()], ["sum.txt", "a,bgiven"]);
    const archive = unzipSync((await downloaded(page, () => choose(page, "File", "Export all"))).bytes);
    assert.equal(Buffer.from(archive["results/sum.txt"]).toString(), "a,bgiven");
    assert.ok(NOTEBOOK in archive);
  });

  test(`with the ${kernel} kernel, each notebook runs in its folder and keeps its variables while another is open`, async () => {
    const chapter = notebook([code("x = open('here.txt').read()"), markdown("# End\n[back](../test.ipynb)")]);
    const files = { "part one/a.ipynb": chapter, "part one/here.txt": "near" };
    const page = await open([markdown("[on](part%20one/a.ipynb#End)")], { kernel, files, query: { path: NOTEBOOK } });
    await page.getByRole("link", { name: "on", exact: true }).click();
    await page.locator(".cell[aria-current]", { hasText: "End" }).waitFor();
    await runAll(page);
    await page.getByRole("link", { name: "back" }).click();
    await page.locator("#file-name", { hasText: NOTEBOOK }).waitFor();
    assert.equal(await evaluate(page, "'x' in globals()"), "False");
    await page.goBack();
    await page.locator("#file-name", { hasText: "a.ipynb" }).waitFor();
    assert.equal(await evaluate(page, "x"), "'near'");
  });
}

test("notebooks are made, renamed, uploaded without replacing others, and deleted", async () => {
  const page = await open([code("")]);
  await press(page, "New notebook");
  await page.keyboard.type("1");
  await page.click("#file-name");
  await answerName(page, "mine");
  await listed(page, ["mine.ipynb", NOTEBOOK]);
  await saved(page);
  assert.deepEqual([await sources(await reload(page)), await texts(page, "#file-name")], [["1"], ["mine.ipynb"]]);

  const fromNotepad = `\ufeff${notebook([code("2\r\n3")])}\r\n`;
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Upload")]);
  await chooser.setFiles({ name: "mine.ipynb", mimeType: "application/json", buffer: Buffer.from(fromNotepad) });
  await press(page, "Keep both");
  await page.locator("#file-name", { hasText: "mine-2.ipynb" }).waitFor();
  await keys(page, "Enter");
  assert.deepEqual(await sources(page), ["2\n3"]);
  await page.keyboard.type("4");
  await choose(page, "Actions for mine-2.ipynb", "Delete");
  await press(page.getByRole("dialog"), "Delete");
  await listed(page, ["mine.ipynb", NOTEBOOK]);
  await listed(await reload(page), ["mine.ipynb", NOTEBOOK]);
});

test("a notebook opens from a URL with its pictures, and is stored only once it is changed", async () => {
  const png = Buffer.from(PNG, "base64");
  const far = await makeSite({ "far one.ipynb": notebook([code("1"), markdown("![dot](dot.png)")]), "dot.png": png });
  const page = await open([], { query: { notebook: `${far.url}files/far%20one.ipynb` } });
  await pictureShown(page, "dot");
  await listed(page, [NOTEBOOK]);
  await keys(page, "Enter", "2");
  await listed(page, ["far one.ipynb", NOTEBOOK]);
  await saved(page);
  assert.equal((await sources(await reload(page)))[0], "21");
  assert.match(page.url(), /\?path=far\+one\.ipynb$/);
});

test("a small notebook is shared in a link, and a large or damaged one says why not", async () => {
  const page = await open([markdown("# é 😀"), code("1 + 1", [display({ "text/plain": "private" })])]);
  await choose(page, "File", "Share as a link");
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await keys(page, "Escape");
  const friend = await visit(await newProfile(), link);
  assert.deepEqual([await sources(friend), await texts(friend, ".outputs > *")], [["# é 😀", "1 + 1"], []]);
  assert.deepEqual(await texts(friend, "#file-name"), ["test-2.ipynb"]);
  const cut = await visit(friend.context(), link.slice(0, -20));
  await cut.getByText("the link is damaged or was cut short").waitFor();

  await keys(page, "Escape", "End", "Enter");
  await paste(page, Array.from({ length: 3000 }, () => Math.random().toString(36)).join("\n"));
  await choose(page, "File", "Share as a link");
  await page.getByText("too large for a link").waitFor();
});

test("a native notebook outlives a reload, a crash of its kernel and a move to the browser", async () => {
  const waiting = `import os, time
from IPython.display import display
kept = 7
live = display('old', display_id=True)
print('before')
while not os.path.exists('go'): time.sleep(0.02)
print('after')
live.update('new')`;
  const page = await open([code(waiting)], { kernel: "native" });
  await press(page, "Run All");
  await page.locator(".stdout", { hasText: "before" }).waitFor();
  await saved(page);
  await reload(page);
  await page.locator(".cell[data-state=running]").waitFor();
  await drop(page.locator("main"), { go: "" });
  await settle(page);
  assert.deepEqual(
    [(await texts(page, ".stdout")).join(""), await texts(page, ".prompt")],
    ["before\nafter\n", ["[1]"]],
  );

  assert.deepEqual(await texts(page, ".result"), ["'new'"]);

  await choose(page, "Native", "This browser");
  const inBrowser = "import os\nopen('from-browser.txt', 'w').close()\n'kept' in globals(), os.path.exists('go')";
  assert.equal(await evaluate(page, inBrowser), "(False, True)");
  await choose(page, "This browser", "Native");
  assert.equal(await evaluate(page, "kept, os.path.exists('from-browser.txt')"), "(7, True)");

  await press(page, "Add code at the end");
  await page.keyboard.insertText("os._exit(3)");
  await keys(page, "Control+Enter");
  await press(page.getByRole("alert"), "Restart Python");
  assert.equal(await evaluate(page, "'kept' in globals()"), "False");
  await saved(page);
  assert.equal(JSON.parse(await readFile(path.join(page.site.folder, NOTEBOOK), "utf8")).cells.length, 5);

  await page.site.stop?.();
  await keys(page, "b");
  await page.getByText("Cannot save this notebook: gradbook notebook does not answer.").waitFor();
});

test("an empty native folder gives a blank notebook, whose kernel follows it to a new name", async () => {
  const site = await makeSite({}, { kernel: "native" });
  const page = await visit(await newProfile(), site.url);
  await evaluate(page, "kept = 7");
  await saved(page);
  await page.click("#file-name");
  await answerName(page, "work/first");
  await listed(page, ["work"]);
  await press(page, "New notebook");
  assert.equal(await evaluate(page, "'kept' in globals()"), "False");
  await saved(page);
  await page.goto(new URL("?path=work/first.ipynb", site.url).href);
  assert.equal(await evaluate(page, "kept"), "7");
  assert.deepEqual(await texts(page, ".notice"), []);
});
