// Cells, by mouse and by keyboard, with their Markdown; the themes; a phone; a long notebook.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  PNG,
  choose,
  code,
  display,
  downloadNotebook,
  drawn,
  drop,
  keys,
  markdown,
  newProfile,
  open,
  pictureShown,
  press,
  reload,
  saved,
  sources,
  texts,
} from "./page-fixture.mjs";

/** @import { Page } from "playwright-core" */

/** @param {Page} page */
const kinds = (page) => page.locator(".cell").evaluateAll((cells) => cells.map((cell) => cell.dataset.kind).join(" "));

test("Jupyter's keys add, move, cut, paste, merge and delete cells, and undo it", async () => {
  const page = await open(["a", "b", "c"].map((source) => code(source)));
  const steps = [
    ["j x", "a c"],
    ["v", "a c b"],
    ["Control+Shift+ArrowUp Control+Shift+ArrowUp", "b a c"],
    ["Shift+ArrowDown c End Shift+V", "b a b a c"],
    ["d d", "b a b c"],
    ["z", "b a b a c"],
    ["Shift+Z", "b a b c"],
    ["Home a Enter 7 Escape b Enter 8 Escape", "7 8 b a b c"],
    ["Shift+M", "7 8\n\nb a b c"],
    ["Enter ArrowRight Control+Shift+Minus", "7 8 b a b c"],
    ["ArrowDown 9 ArrowUp 9", "7 8 b9 9a b c"],
  ];
  for (const [pressed, expected] of steps) {
    await keys(page, ...pressed.split(" "));
    assert.equal((await sources(page)).join(" "), expected, pressed);
  }
  await keys(page, "Escape", "Home", "m", "j", "r", "j", "2", "Shift+Enter");
  await page.getByRole("heading", { name: "b9", level: 2 }).waitFor();
  assert.equal(await kinds(page), "markdown raw markdown code code code");
  await keys(page, "h");
  assert.match(await page.getByRole("dialog").innerText(), /Delete\s+D D/);
});

test("the same is done by mouse, and reaches the download with the notebook's metadata", async () => {
  const tagged = { ...code("1 + 1", [display({ "text/plain": "2" })]), metadata: { tags: ["kept"] } };
  const page = await open([markdown("# Old"), tagged, code("unwanted")]);
  await page.getByRole("heading", { name: "Old" }).dblclick();
  await keys(page, "Control+a");
  await page.keyboard.type("# New");
  await press(page.locator(".cell").first(), "Run cell");
  await page.getByRole("heading", { name: "New" }).waitFor();
  for (const index of [2, 1]) {
    await page.locator(".editor").nth(index).click();
    await press(page, "Delete cell");
  }
  await press(page, "Undo");
  await press(page, "Add code below");
  await page.keyboard.type("if True:\nadded = 'é'");
  await press(page, "Move up");
  assert.deepEqual(await texts(page, ".keyword"), ["if"]);

  const { cells, metadata } = await downloadNotebook(page);
  const written = cells.map((/** @type {{source: string[]}} */ cell) => cell.source.join(""));
  assert.deepEqual(written, ["# New", "if True:\n    added = 'é'", "1 + 1"]);
  assert.deepEqual([cells[2].outputs, cells[2].metadata], [[display({ "text/plain": "2" })], { tags: ["kept"] }]);
  assert.deepEqual(metadata, { course: "kept" });
});

test("Markdown has tables, LaTeX, coloured code, and pictures that are attached or lie beside it", async () => {
  const prose = [
    "| a | b |\n|---|--:|\n| $x_1$ | ~~2~~ |",
    "$$\n\\frac{a}{b}\n- c\n$$",
    "\\begin{aligned}\nu &= v\n\\end{aligned}",
    "```python\nimport this\n```",
    "![attached](attachment:a%20dot.png) ![beside](img/dot.png)",
  ];
  const attachments = { "a dot.png": { "image/png": PNG } };
  const png = Buffer.from(PNG, "base64");
  const page = await open([markdown(prose.join("\n\n"), { attachments })], { files: { "img/dot.png": png } });
  await page.locator(".katex").nth(2).waitFor();
  assert.deepEqual(await texts(page, ".prose :is(th, del, .keyword)"), ["a", "b", "2", "import"]);
  assert.deepEqual([await page.locator(".katex-display").count(), await page.locator(".katex-error").count()], [2, 0]);
  await Promise.all([pictureShown(page, "attached"), pictureShown(page, "beside")]);

  await keys(page, "Enter");
  await drop(page.getByRole("textbox"), { "new.png": png }, "image/png");
  await page.getByRole("textbox").getByText("attachment:new.png").waitFor();
  await keys(page, "Control+Enter");
  await pictureShown(page, "new.png");
  assert.deepEqual((await downloadNotebook(page)).cells[0].attachments, {
    ...attachments,
    "new.png": { "image/png": PNG },
  });
});

test("menus, dialogs and panels work by keyboard alone, and Escape leads back to the notebook", async () => {
  const page = await open([code("a")]);
  /** @type {(name: string, key?: string) => Promise<void>} */
  async function reach(name, key = "Shift+Tab") {
    const focused = () => page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);
    for (let presses = 0; (await focused()) !== name; presses += 1) {
      assert.ok(presses < 40, `${key} does not reach ${name}`);
      await keys(page, key);
    }
  }
  await keys(page, "Enter", "Tab", "Escape");
  assert.deepEqual(await sources(page), ["    a"]);
  await reach("New folder");
  await keys(page, "Enter");
  await page.getByRole("dialog").waitFor();
  await page.keyboard.type("data\n");
  await page.getByRole("button", { name: "data", exact: true }).waitFor();
  await reach("Edit");
  await keys(page, "Enter", "ArrowLeft", "Enter");
  await page.locator("#file-name", { hasText: "Untitled.ipynb" }).waitFor();
  await page.keyboard.type("1");
  await keys(page, "Escape");
  await reach("View");
  await keys(page, "Enter");
  await reach("Variables", "ArrowDown");
  await keys(page, "Enter", "Escape", "b");
  await page.getByRole("complementary", { name: "Variables" }).waitFor();
  assert.deepEqual(await sources(page), ["1", ""]);
});

test("the theme follows the system until the user chooses one", async () => {
  const page = await open([code("a")], { profile: await newProfile({ colorScheme: "dark" }) });
  const isDark = async () => {
    await drawn(page);
    const colour = await page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    return Number(colour.match(/\d+/)) < 128;
  };
  assert.equal(await isDark(), true);
  await choose(page, "View", "Light");
  assert.equal(await isDark(), false);
  await reload(page);
  assert.equal(await isDark(), false);
});

test("at a phone's width every control is on the screen, and wide content scrolls by itself", async () => {
  const wide = "wide ".repeat(60);
  const table = display({ "text/html": `<table><tr>${"<td>wide</td>".repeat(60)}</tr></table>` });
  const profile = await newProfile({ viewport: { width: 340, height: 640 }, hasTouch: true, isMobile: true });
  const page = await open([code(wide, [table]), markdown(`$$${wide}$$`)], { profile });
  await page.locator(".katex").waitFor();
  const offScreen = () =>
    page.locator("button:visible, .cell").evaluateAll((parts) => {
      const isCut = (/** @type {DOMRect} */ box) => box.left < -1 || box.right > 341;
      return parts.filter((part) => isCut(part.getBoundingClientRect())).map((part) => part.outerHTML.slice(0, 80));
    });
  assert.deepEqual(await offScreen(), []);
  assert.equal(await page.locator("#notebook").evaluate((main) => main.scrollWidth - main.clientWidth), 0);
  for (const name of ["Files", "More for this cell", "View"]) {
    await page.getByRole("button", { name, exact: true }).tap();
    await drawn(page);
    assert.deepEqual(await offScreen(), [], name);
    await keys(page, "Escape");
  }
});

test("in a notebook of 500 cells, few editors are alive and a keystroke stores only its own cell at once", async () => {
  const picture = display({ "image/png": PNG, "text/plain": "dot", "application/x-ballast": "x".repeat(80_000) });
  const pair = (/** @type {number} */ n) => [markdown(`## Part ${n}`), code(`x = ${n}`, [picture])];
  const page = await open(Array.from({ length: 250 }, (_, n) => pair(n)).flat());
  await press(page, "Contents");
  await press(page, "Part 249");
  await keys(page, "j", "Enter", "End");
  const draft = page.evaluate(() => {
    return new Promise((resolve) =>
      addEventListener("edit", () => resolve(JSON.stringify(localStorage)), { once: true }),
    );
  });
  await drawn(page);
  await page.keyboard.type("0");
  assert.deepEqual(String(await draft).match(/x = \d+/g), ["x = 2490"]);
  assert.ok((await page.locator(".cm-editor").count()) < 60);
  await saved(page);
  const { cells } = await downloadNotebook(await reload(page));
  assert.deepEqual([cells.length, cells[499].source, cells[1].outputs], [500, ["x = 2490"], [picture]]);
});
