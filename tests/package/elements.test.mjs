// `gradbook/elements` and `gradbook/python` from a plain module script, under a strict policy and among hostile styles.

import assert from "node:assert/strict";
import { readFile, symlink } from "node:fs/promises";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { code, display, makeSite, markdown, newProfile, notebook } from "../browser/page-fixture.mjs";

const LIB = fileURLToPath(new URL("../../lib", import.meta.url));
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
const HOST_STYLES = `html { font-size: 62.5% } body { font: 30px cursive; letter-spacing: 3px; text-align: center }
  * { color: red !important; text-transform: uppercase } button, pre { display: none }`;

async function openHost(body, files) {
  const html = `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <link rel="stylesheet" href="host.css"><script type="module" src="app.js"></script>
    <p id="tooltips" class="comment">Ours</p>${body}`;
  const app = 'import "../lib/elements.js";';
  const site = await makeSite({ "host.html": html, "host.css": HOST_STYLES, "app.js": app, ...files });
  await symlink(LIB, `${site.folder}/lib`);
  const page = await (await newProfile()).newPage();
  await page.goto(`${site.url}files/host.html`);
  return page;
}

const styleOf = (part, names) =>
  part.evaluate((element, names) => names.map((name) => getComputedStyle(element).getPropertyValue(name)), names);

test("cells share a kernel, take edits and input, stop, and keep their styles to themselves", async () => {
  const page = await openHost(`<gradbook-cell autorun hidden>base = 40</gradbook-cell>
    <gradbook-cell id="sum">
      if base &lt; 50:
          print(base + 2)
    </gradbook-cell>
    <gradbook-cell id="asks">print(input("Name? ").upper())\nwhile True: pass</gradbook-cell>`);
  const [sum, asks] = [page.locator("#sum"), page.locator("#asks")];
  await sum.getByRole("button", { name: "Run" }).click();
  assert.equal(await sum.locator(".stdout").textContent(), "42\n");

  const line = sum.locator(".cm-line").first();
  const names = ["font-size", "color", "text-transform", "letter-spacing", "text-align"];
  assert.deepEqual(await styleOf(line, names), ["13.6px", "rgb(28, 33, 41)", "none", "normal", "start"]);
  assert.deepEqual(await styleOf(page.locator("p.comment"), ["font-style", "box-sizing"]), ["normal", "content-box"]);
  assert.deepEqual(
    await page.evaluate(() => [document.styleSheets.length, document.adoptedStyleSheets.length]),
    [1, 0],
  );

  await line.click();
  await page.keyboard.press("Control+a");
  await page.keyboard.type("base.bit_l");
  await sum.getByRole("option", { name: "bit_length" }).click();
  await page.keyboard.type("()");
  await page.keyboard.press("Shift+Enter");
  assert.equal(await sum.locator(".result").textContent(), "6");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await sum.getByRole("button", { name: "Revert" }).click();
  assert.equal(await sum.evaluate((cell) => cell.code), "if base < 50:\n    print(base + 2)");

  await asks.getByRole("button", { name: "Run" }).click();
  await asks.getByLabel("Name?").fill("<b>");
  await page.keyboard.press("Enter");
  await asks.locator(".stdout", { hasText: /<B>/ }).waitFor();
  await asks.getByRole("button", { name: "Stop" }).click();
  assert.match(await asks.locator(".error").textContent(), /KeyboardInterrupt/);
  assert.equal(await sum.evaluate((cell) => cell.python.get("base")), 40);

  assert.equal(page.workers().length, 1);
  const closed = page.workers()[0].waitForEvent("close");
  await page.evaluate(() => document.querySelectorAll("gradbook-cell").forEach((cell) => cell.remove()));
  await closed;
});

test("a notebook shows its text safely, draws figures, and stops at its first error", async () => {
  const cells = [
    markdown("# Title\n\n$x^2$ and [data](data/rows.txt) <img src='lost.png' onerror='document.title = 1'>"),
    code("print(open('data/rows.txt').read())", [display({ "text/html": "<i>stored</i><style>i{}</style>" })]),
    code("import matplotlib.pyplot as plt\nplt.imshow([[0, 1], [1, 0]])\nplt.show()"),
    code("1 / 0"),
    code("print('too far')"),
  ];
  const page = await openHost('<gradbook-notebook src="book/a.ipynb" files="data/rows.txt"></gradbook-notebook>', {
    "book/a.ipynb": `\ufeff${notebook(cells)}`,
    "book/data/rows.txt": "rows",
  });
  const book = page.locator("gradbook-notebook");
  await book.locator("math msup").waitFor();
  assert.equal(await book.locator(".outputs .html").innerHTML(), "<i>stored</i>");
  assert.match(await book.getByRole("link").getAttribute("href"), /files\/book\/data\/rows\.txt$/);
  assert.equal(await book.locator("[onerror]").count(), 0);

  assert.equal(await book.evaluate((element) => element.run()), false);
  assert.deepEqual(await book.locator(".stdout").allTextContents(), ["rows\n"]);
  assert.match(await book.locator(".error").textContent(), /ZeroDivisionError/);
  const figure = await book.locator(".picture canvas, canvas.picture").first().boundingBox();
  assert.ok(figure && figure.width > 100, "the figure's pixels are drawn, though the policy refuses data: URLs");

  await book.evaluate((element) => element.setAttribute("src", "book/data/rows.txt"));
  assert.match(await book.getByRole("alert").textContent(), /rows\.txt cannot be opened, as it is not JSON/);
});

test("the kernel's files can come from another folder, and its worker from another origin", async () => {
  const page = await (await newProfile()).newPage();
  const site = await makeSite({ "host.html": "<!doctype html>" });
  await symlink(LIB, `${site.folder}/lib`);
  await symlink(`${LIB}/kernel`, `${site.folder}/moved`);
  const workerUrl = `${site.url.replace("127.0.0.1", "localhost")}moved/worker.js`;
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.goto(`${site.url}files/host.html`);
  const answer = await page.evaluate(
    async ([script, workerUrl]) => {
      const python = await (await import(script)).startPython({ baseUrl: "../moved", workerUrl });
      return python.get("__import__('fractions').Fraction(6, 4).numerator");
    },
    [`${site.url}lib/python.js`, workerUrl],
  );
  assert.equal(answer, 3);
  assert.ok(requested.some((url) => url.includes("/moved/library/common-")));
  assert.deepEqual(
    requested.filter((url) => url.includes("/lib/kernel/")),
    [],
  );
});

test("without JSPI, Stop restarts Python and says so, and files stay", async () => {
  const worker = await readFile(`${LIB}/kernel/worker.js`, "utf8");
  const page = await openHost(
    "<gradbook-cell>open('kept', 'w').close()\nprint('looping')\nwhile True: pass</gradbook-cell>",
    {
      "app.js": 'import { configure } from "../lib/elements.js"; configure({ workerUrl: "old-browser.js" });',
      "old-browser.js": `delete WebAssembly.Suspending;${worker}`,
    },
  );
  await page.getByRole("button", { name: "Run" }).click();
  await page.locator(".stdout").waitFor();
  await page.getByRole("button", { name: "Stop" }).click();
  assert.match(await page.locator(".stderr").textContent(), /restarted/);
  const names = await page.locator("gradbook-cell").evaluate((cell) => cell.python.get("__import__('os').listdir()"));
  assert.deepEqual(names, ["kept"]);
});
