// A site from `gradbook export`, on a static host.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import {
  DIST,
  PNG,
  code,
  markdown,
  newProfile,
  notebook,
  pictureShown,
  runAll,
  texts,
  visit,
} from "./page-fixture.mjs";
import { serve } from "./serve.mjs";

const BINARY = fileURLToPath(new URL("../../target/release/gradbook", import.meta.url));

test("an exported tree has contents, links and pictures, and fetches data on first use", async (context) => {
  const folder = await mkdtemp(path.join(tmpdir(), "gradbook-export-"));
  context.after(() => rm(folder, { recursive: true }));
  const files = {
    "intro.ipynb": notebook([markdown("# Start here\n[onwards](part%201/nets.ipynb)")]),
    "part 1/nets.ipynb": notebook([markdown("# Nets\n![a dot](../img/dot.png)"), code("open('rows.csv').read()")]),
    "part 1/rows.csv": "1,2",
    "img/dot.png": Buffer.from(PNG, "base64"),
  };
  for (const [name, content] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(folder, "book", name)), { recursive: true });
    await writeFile(path.join(folder, "book", name), content);
  }
  const words = ["export", "book", "--site", "host/any/path", "--device", "cpu"];
  await promisify(execFile)(BINARY, words, { cwd: folder, env: { ...process.env, GRADBOOK_PAGE: DIST } });
  const host = await serve(path.join(folder, "host"));
  context.after(() => host.close());
  const dataFetches = () => host.requested.filter((file) => file.endsWith("rows.csv")).length;

  const page = await visit(await newProfile(), `${host.url}any/path/`);
  await page.getByText("Nets", { exact: true }).first().waitFor();
  await page.getByText("Start here", { exact: true }).first().click();
  await page.getByRole("link", { name: "onwards" }).click();
  await pictureShown(page, "a dot");
  assert.equal(dataFetches(), 0);
  await runAll(page);
  assert.deepEqual(await texts(page, ".outputs > *"), ["'1,2'"]);
  assert.equal(dataFetches(), 1);
});
