// A notebook is somebody else's text: opening it runs nothing, and its markup cannot act in the page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { code, display, evaluate, markdown, newProfile, open, pictureShown, settle, texts } from "./page-fixture.mjs";

const SCRIPT = "top.document.body.dataset.ran=1";
const MARKUP = [
  `<script>${SCRIPT}</script>`,
  `<img src="absent.png" onerror="${SCRIPT}">`,
  `<svg onload="${SCRIPT}"><a href="javascript:${SCRIPT}"><text y="20">bait</text></a></svg>`,
  `<iframe srcdoc="<script>${SCRIPT}</script>"></iframe><object data="x"></object>`,
  `<a href=" JaVa&#9;Script:${SCRIPT}">bait</a> <a href="data:text/html,x">bait</a>`,
  `<form action="x"><button>bait</button></form><meta http-equiv="refresh" content="0;url=x"><base href="x/">`,
  `<style>#toolbar { display: none }</style>`,
  `<b data-command="run-all" class="cell" id="status" style="position: fixed; right: 0; top: 0; padding: 0 50px">bait</b>`,
  `<i>kept</i>`,
].join("");

test("opening a notebook runs no code, and its HTML, SVG, Markdown and LaTeX are harmless", async () => {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>${SCRIPT}</script></svg>`;
  const outputs = [
    display({ "text/html": MARKUP }),
    display({ "text/markdown": MARKUP }),
    display({ "image/svg+xml": svg, "text/plain": "figure" }),
    display({ "application/javascript": SCRIPT }),
    display({ "text/html": `<script>${SCRIPT}</script>`, "text/plain": "<a widget>" }),
  ];
  const links = `[bait](javascript:${SCRIPT}) $\\href{javascript:${SCRIPT}}{x}$ ![drawing](drawing.svg)`;
  // The sanitiser must hold without the page's Content-Security-Policy behind it.
  const profile = await newProfile({ bypassCSP: true });
  const cells = [markdown(`${links}\n\n${MARKUP}`), code("opened = True", outputs)];
  const page = await open(cells, { kernel: "browser", profile, files: { "drawing.svg": svg } });
  await Promise.all([pictureShown(page, "figure"), pictureShown(page, "drawing"), page.locator(".katex").waitFor()]);
  await settle(page);

  const forbidden =
    "script, iframe, object, form, button, meta, base, style, [onerror], [onload], [href], [data-command]";
  assert.deepEqual(
    await page
      .locator(`.prose :is(${forbidden}, .cell, #status)`)
      .evaluateAll((all) => all.map((one) => one.outerHTML)),
    [],
  );
  assert.deepEqual(await texts(page, ".prose i"), ["kept", "kept", "kept"]);
  assert.deepEqual(await texts(page, ".outputs :is(.remark, .html pre)"), [
    "This page cannot show application/javascript.",
    "<a widget>",
  ]);
  assert.equal(
    await page.evaluate(() => document.elementFromPoint(innerWidth - 20, 10)?.closest("header")?.id),
    "toolbar",
  );
  assert.match((await page.getByAltText("drawing").getAttribute("src")) ?? "", /^data:/);
  for (const bait of await page.locator(".prose").getByText("bait").all()) await bait.dispatchEvent("click");

  assert.equal(await evaluate(page, "'opened' in globals()"), "False");
  const text = `<img src=x onerror=${SCRIPT}>`;
  assert.match(
    await evaluate(page, `print('${text}')\nraise ValueError('${text}')`),
    /^<img src=x[^]*ValueError: <img src=x/,
  );
  assert.equal(await page.getAttribute("body", "data-ran"), null);
});

test("the page's policy stops a script that got past the sanitiser", async () => {
  const page = await open([]);
  const refused = await page.evaluate(() => {
    document.body.insertAdjacentHTML("beforeend", "<img src=data:, onerror=document.body.dataset.ran=1>");
    return new Promise((resolve) =>
      addEventListener("securitypolicyviolation", (event) => resolve(event.violatedDirective)),
    );
  });
  assert.deepEqual([refused, await page.getAttribute("body", "data-ran")], ["script-src-attr", null]);
});
