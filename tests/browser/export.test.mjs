// A site from `gradbook export`, on a static host.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { strToU8, zipSync } from "fflate";
import {
  DIST,
  PNG,
  code,
  markdown,
  newProfile,
  notebook,
  pictureShown,
  reload,
  runAll,
  texts,
  visit,
} from "./page-fixture.mjs";
import { serve } from "./serve.mjs";

const BINARY = fileURLToPath(new URL("../../target/release/gradbook", import.meta.url));

/** @param {import("node:test").TestContext} context */
async function scratchFolder(context) {
  const folder = await mkdtemp(path.join(tmpdir(), "gradbook-export-"));
  context.after(() => rm(folder, { recursive: true }));
  return folder;
}

/** @type {(folder: string, files: Record<string, string | Uint8Array>) => Promise<void>} */
async function writeAll(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    await writeFile(path.join(folder, name), content);
  }
}

/** It has none of this machine's settings for pip or proxies. @type {(cwd: string, words: string[]) => Promise<unknown>} */
const exportBook = (cwd, words) =>
  promisify(execFile)(BINARY, ["export", "book", "--site", "host/any/path", "--device", "cpu", ...words], {
    cwd,
    env: { GRADBOOK_PAGE: DIST, HOME: cwd, PIP_CONFIG_FILE: "/dev/null" },
  });

test("an exported tree has contents, links and pictures, and fetches data on first use", async (context) => {
  const folder = await scratchFolder(context);
  const files = {
    "intro.ipynb": notebook([markdown("# Start here\n[onwards](part%201/nets.ipynb)")]),
    "part 1/nets.ipynb": notebook([markdown("# Nets\n![a dot](../img/dot.png)"), code("open('rows.csv').read()")]),
    "part 1/rows.csv": "1,2",
    "img/dot.png": Buffer.from(PNG, "base64"),
  };
  await writeAll(path.join(folder, "book"), files);
  await exportBook(folder, []);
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

/** An index's files for a package whose module has its NAME. @param {string} name */
function published(name) {
  const wheel = zipSync({
    [`${name}.py`]: strToU8(`NAME = "${name}"`),
    [`${name}-1.dist-info/METADATA`]: strToU8(`Name: ${name}\nVersion: 1\nRequires-Dist: numpy==1.0\n`),
  });
  const file = `${name}-1-py3-none-any.whl`;
  return { [`simple/${name}/index.html`]: `<a href="${file}">${file}</a>`, [`simple/${name}/${file}`]: wheel };
}

test("a recorded course needs no other origin, and keeps what it installs", async (context) => {
  const folder = await scratchFolder(context);
  await writeAll(path.join(folder, "elsewhere"), { ...published("course"), "rows.csv": "1,2\n3,4\n" });
  await writeAll(path.join(folder, "host"), published("later"));
  const [elsewhere, host] = [await serve(path.join(folder, "elsewhere")), await serve(path.join(folder, "host"))];
  context.after(() => Promise.all([elsewhere.close(), host.close()]));
  const download = `open('rows.csv', 'wb').write(requests.get('${elsewhere.url}rows.csv').content)`;
  const cells = ["!pip install course", `import course, requests\n${download}, course.NAME`, "!ls *.csv; head -1 rows.csv"];
  await writeAll(path.join(folder, "book"), { "lesson.ipynb": notebook(cells.map((source) => code(source))) });
  await exportBook(folder, ["--record", "--index-url", `${elsewhere.url}simple`]);
  cells.push("%pip install -q later\nimport later\nlater.NAME");
  await writeAll(path.join(folder, "book"), { "lesson.ipynb": notebook(cells.map((source) => code(source))) });
  await exportBook(folder, ["--index-url", `${host.url}simple`]);
  elsewhere.requested.length = 0;

  const page = await visit(await newProfile(), `${host.url}any/path/`, { path: "lesson.ipynb" });
  const outputs = async () => {
    await runAll(page);
    return (await texts(page, ".outputs > *")).map((text) => text.trim().replace(/^Built in.*numpy\n/, ""));
  };
  const rest = ["(8, 'course')", "rows.csv\n1,2", "'later'"];
  assert.deepEqual(await outputs(), ["Successfully installed course-1", ...rest]);
  await rm(path.join(folder, "host/simple"), { recursive: true });
  await reload(page);
  assert.deepEqual(await outputs(), ["Requirement already satisfied: course 1", ...rest]);
  assert.deepEqual(elsewhere.requested, []);

  const mirror = path.join(folder, "host/any/path/mirror");
  for (const name of await readdir(mirror)) if (name.endsWith(".bin")) await writeFile(path.join(mirror, name), "other");
  assert.match((await outputs())[1], /is not the file that the site's mirror recorded/);
});
