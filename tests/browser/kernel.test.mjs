// The kernel worker's protocol, in both builds, and run.mjs.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { startKernel } from "./kernel_client.mjs";
import { DIST, KernelSite } from "./kernel_site.mjs";

/** @typedef {import("./kernel_site.mjs").Message} Message */

const PATIENT = { timeout: 600_000 };
const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "gradbook-")));
const bytes = (/** @type {string} */ text) => new TextEncoder().encode(text);

/** @type {KernelSite} */
let site;
/** The URL of `folder`. */
let served = "";

before(async () => {
  writeFileSync(path.join(folder, "served.txt"), "from the site");
  site = await KernelSite.open([folder]);
  served = site.mounts[0].url;
});

after(async () => {
  await site.close();
  rmSync(folder, { recursive: true });
});

const start = (/** @type {Message} */ settings) => startKernel(site, settings);

/** @param {Message[]} messages */
const changesIn = (messages) =>
  messages
    .flatMap((message) => (message.type === "files" ? message.changes : []))
    .map(({ path: where, kind, data }) => [
      where.replace("/home/user/", ""),
      data ? Buffer.from(data).toString() : kind,
    ]);

for (const build of ["jspi", "plain"]) {
  describe(`the ${build} build`, PATIENT, () => {
    const plain = build === "plain";
    /** @type {Awaited<ReturnType<typeof start>>} */
    let kernel;

    before(async () => {
      const files = {
        "given.txt": bytes("given"),
        "spin.py": bytes("def forever():\n    while True:\n        pass\n"),
        "/home/user/empty": null,
        "/home/user/site/lazy.txt": { url: `${served}served.txt`, size: 13 },
        "/home/user/site/gone.txt": { url: `${served}gone.txt`, size: 1 },
      };
      kernel = await start({ plain, files, cwd: "/home/user/work", gpus: 2 });
    });
    after(() => kernel.stop());

    test("reports its download, then its device", async () => {
      const ready = await kernel.until((message) => message.type === "ready");
      assert.deepEqual([ready.build, ready.can_wait, ready.backend], [build, !plain, "cpu"]);
      const { loaded, total } = kernel.log[kernel.log.indexOf(ready) - 1];
      const { length } = readFileSync(path.join(DIST, "kernel", build, "kernel_bg.wasm"));
      assert.deepEqual([loaded, total], [length, length]);
    });

    test("a first array needs under 7 MB gzipped, and later imports fetch the rest", async () => {
      const { requested } = site.server;
      requested.length = 0;
      const fresh = await start({ plain });
      assert.equal(await fresh.value("from mxnet import np\nnp.ones(3) + 1"), "array([2., 2., 2.])");
      const files = [...new Set(requested)].filter((file) => file.startsWith(DIST));
      const bundles = files.filter((file) => file.endsWith(".bin")).map((file) => path.basename(file).split("-")[0]);
      const imported = await fresh.value("import sys\n' '.join(sorted(sys.modules))");
      assert.deepEqual(bundles, ["startup"], `web/library/tiers.rs lacks one of ${imported}`);
      assert.ok(files.some((file) => file.endsWith(".wasm")));
      const size = files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
      assert.ok(size < 7e6, `${size} bytes`);
      assert.equal(await fresh.value("import colorsys\ncolorsys.rgb_to_hsv(1, 0, 0)"), "(0.0, 1.0, 1)");
      await fresh.stop();
    });

    test("none of the Paddle face is downloaded until it is imported", async () => {
      const { requested } = site.server;
      requested.length = 0;
      const fresh = await start({ plain });
      /** @type {{file: string, entries: [string, number][]}[]} */
      const index = JSON.parse(readFileSync(path.join(DIST, "kernel/library/index.json"), "utf8"));
      const holders = index.filter(({ entries }) => entries.some(([entry]) => entry.includes("/paddle/")));
      const hasArrived = () => holders.some(({ file }) => requested.some((sent) => sent.endsWith(file)));
      await fresh.value("import inspect\nfrom mxnet import gluon\nlen(inspect.getsource(gluon.Trainer))");
      assert.equal(hasArrived(), false);
      assert.equal(await fresh.value("import paddle.fluid as fluid\nfluid.in_dygraph_mode()"), "False");
      assert.equal(hasArrived(), true);
      await fresh.stop();
    });

    test("cells give text, values and errors, and share their variables", async () => {
      const first = await kernel.execute("x = 6\nprint('héllo')\nx * 7");
      assert.deepEqual([first.text, first.value, first.reply.status], ["héllo\n", "42", "ok"]);
      const second = await kernel.execute("def f():\n    return x / 0\nf()");
      assert.deepEqual([second.error.ename, second.reply.status], ["ZeroDivisionError", "error"]);
      assert.match(second.error.traceback.join("\n"), /return x \/ 0/);
      assert.equal(second.reply.execution_count, first.reply.execution_count + 1);
      const split = await kernel.execute(
        "import sys\nfor byte in 'é'.encode(): sys.stdout.buffer.write(bytes([byte]))",
      );
      assert.equal(split.text, "é");
    });

    test("a flood of text arrives whole", async () => {
      const { text } = await kernel.execute("for i in range(20000): print(i)");
      assert.equal(text, Array.from({ length: 20000 }, (_, index) => `${index}\n`).join(""));
    });

    test("queries wait for a running cell", async () => {
      kernel.begin(
        "import time\nfrom mxnet import np, npx\ntime.sleep(0.2)\nweights = np.ones((2, 3), ctx=npx.gpu(1))",
      );
      const { matches } = await kernel.ask({ type: "complete", code: "weig", cursor: 4 });
      assert.deepEqual(
        matches.map((/** @type {Message} */ match) => match.text),
        ["weights"],
      );
      assert.equal((await kernel.ask({ type: "inspect", code: "len", cursor: 3 })).found, true);
      const { variables } = await kernel.ask({ type: "variables" });
      const { shape, device } = variables.find((/** @type {Message} */ variable) => variable.name === "weights");
      assert.deepEqual([shape, device], [[2, 3], "gpu(1)"]);
    });

    test("a malformed request is refused, and the kernel lives", async () => {
      const changes = [{ path: "a", kind: "file" }];
      for (const request of [{ type: "dance" }, { type: "execute" }, { type: "start" }, { type: "files", changes }]) {
        const { status, message } = await kernel.ask(request);
        assert.deepEqual([status, typeof message], ["error", "string"]);
      }
      assert.equal(await kernel.value("1 + 1"), "2");
    });

    test("Python sees the page's files, and their changes", async () => {
      const read = "import os\nopen('given.txt').read(), open('../site/lazy.txt').read(), os.listdir('../empty')";
      assert.equal(await kernel.value(read), "('given', 'from the site', [])");
      assert.match((await kernel.execute("open('../site/gone.txt').read()")).error.evalue, /404/);
      await kernel.handle.evaluate((worker) => {
        const changes = [
          { path: "/home/user/work/given.txt", kind: "file", data: new Blob(["changed"]) },
          { path: "/home/user/work/new/module.py", kind: "file", data: new Blob(["answer = 42"]) },
          { path: "/home/user/site", kind: "removed" },
        ];
        worker.postMessage({ type: "files", changes });
      });
      const again = "from new.module import answer\nopen('given.txt').read(), answer, os.path.exists('../site')";
      assert.equal(await kernel.value(again), "('changed', 42, False)");
    });

    test("the page hears of what Python changes in the home folder", async () => {
      const changes = async (/** @type {string} */ code) => changesIn((await kernel.execute(code)).messages);
      const write =
        "import os, pathlib\nos.mkdir('a')\npathlib.Path('a/b').write_text('one')\nopen('/tmp/c', 'w').close()";
      assert.deepEqual(await changes(write), [
        ["work/a", "folder"],
        ["work/a/b", "one"],
      ]);
      const moved = [
        ["work/z", "folder"],
        ["work/z/b", "one"],
        ["work/a", "removed"],
      ];
      assert.deepEqual(await changes("os.rename('a', 'z')"), moved);
      // A file that is being rewritten is not reported as empty when another is closed.
      const open = "file = open('z/b', 'wb', buffering=0)\nopen('d', 'w').close()\nfile.write(b'two')";
      assert.deepEqual(await changes(open), [
        ["work/d", ""],
        ["work/z/b", "two"],
      ]);
      assert.deepEqual(await changes("file.close()\nopen('d').read()\nos.remove('z/b')"), [["work/z/b", "removed"]]);
    });

    test("downloads arrive whole or not at all", async () => {
      const download = (/** @type {string} */ name) =>
        `import _gradbook_host\n_gradbook_host.download('${served}${name}', '/tmp/got', lambda *_: None)`;
      assert.equal(await kernel.value(`${download("served.txt")}\nopen('/tmp/got').read()`), "'from the site'");
      assert.match((await kernel.execute(download("gone.txt"))).error.evalue, /404/);
      assert.equal(await kernel.value("open('/tmp/got').read()"), "'from the site'");
    });

    test("urllib and requests download, and tell a refusal from a server out of reach", async () => {
      const url = `'${served}served.txt'`;
      const both = `urlopen(${url}).read(), open(urlretrieve(${url})[0]).read()`;
      assert.equal(await kernel.value(`from urllib.request import *\n${both}`), "(b'from the site', 'from the site')");
      const statuses = `[(r.status_code, r.text) for r in map(requests.get, [${url}, '${served}gone.txt'])]`;
      assert.equal(await kernel.value(`import requests\n${statuses}`), "[(200, 'from the site'), (404, '')]");
      // To a browser this is another origin, and the server sends no CORS header.
      const refused = await kernel.execute(`requests.get(${url.replace("127.0.0.1", "localhost")})`);
      assert.match(`${refused.error.ename}: ${refused.error.evalue}`, /^ConnectionError.*CORS.*Upload/);
    });

    test("a file of any size behaves like bytes in memory, and takes no wasm memory", async () => {
      const random = `
import io, random
draw, model = random.Random(1), io.BytesIO()
with open('/tmp/paged', 'w+b', 0) as file:
    for _ in range(60):
        place, size = draw.randrange(3) * 2**20 + draw.randrange(99), draw.choice([1, 70, 2**20 + 5])
        place, data, action = max(place - 50, 0), bytes([draw.randrange(1, 256)]) * size, draw.randrange(3)
        file.seek(place), model.seek(place)
        if action == 0:
            file.write(data), model.write(data)
        elif action == 1:
            file.truncate(place)
            model = io.BytesIO(model.getvalue()[:place].ljust(place, bytes(1)))
        else:
            assert file.read(size) == model.read(size)
open('/tmp/paged', 'rb').read() == model.getvalue()`;
      assert.equal(await kernel.value(random), "True");
      const huge = "with open('/tmp/huge', 'w+b') as f:\n  f.seek(5 << 30), f.write(b'end'), f.seek(-4, 2)\n  end = f.read()";
      assert.equal(await kernel.value(`${huge}\nend`), "b'\\x00end'");
      const { error } = await kernel.execute("open('/tmp/huge', 'rb').read()");
      assert.match(`${error.ename}: ${error.evalue}`, /^MemoryError.*in parts.*4 GiB/);
    });

    test("deep recursion is an error", async () => {
      assert.equal((await kernel.execute("def down(): down()\ndown()")).error.ename, "RecursionError");
      assert.equal((await kernel.execute("import json\njson.loads('[' * 100000)")).error.ename, "RecursionError");
    });

    if (plain) {
      test("input() and WebGPU explain their limit", async () => {
        assert.match((await kernel.execute("input()")).error.evalue, /JSPI/);
        const refused = await start({ plain, device: "webgpu" });
        assert.match((await refused.until((message) => message.type === "fatal")).message, /JSPI/);
        await refused.stop();
      });
      return;
    }

    test("running out of memory is an error with advice, and the kernel lives on", async () => {
      const spare = await start({});
      const fills = ["from mxnet import np\nnp.ones((2**16, 2**16)).asnumpy()"];
      fills.push("kept = []\nwhile True: kept.append(bytes(2**24))");
      for (const code of fills) {
        const { error } = await spare.execute(code);
        assert.match(`${error.ename}: ${error.evalue}`, /^MemoryError.*smaller batch/);
      }
      assert.equal(await spare.value("del kept\nlen(bytes(2**29))"), "536870912");
      await spare.stop();
    });

    test("input() asks the page", async () => {
      const cell = kernel.begin("input('Name? ')");
      const { prompt, password } = await cell.first("input_request");
      assert.deepEqual([prompt, password], ["Name? ", false]);
      await kernel.post({ type: "input_reply", value: "Zoë" });
      assert.equal((await cell.finished).value, "'Zoë'");
    });

    for (const endless of [
      "while True: pass",
      "import itertools\nsum(0 for _ in itertools.count())",
      "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(99)",
      "import spin\nspin.forever()",
      "import time\ntime.sleep(1e6)",
      "while True: print('flood')",
      "from mxnet import np\nwhile True: float(np.ones(9).sum())",
      "input()",
    ]) {
      test(`Stop keeps the variables: ${endless.split("\n").at(-1)}`, async () => {
        const cell = kernel.begin(`kept = ${endless.length}\nprint('started')\n${endless}`);
        await cell.first("output");
        await kernel.post({ type: "interrupt" });
        assert.equal((await cell.finished).error.ename, "KeyboardInterrupt");
        assert.equal(await kernel.value("kept"), String(endless.length));
      });
    }

    test("Stop may land on any instruction of a generator", async () => {
      for (let padding = 0; padding < 24; padding++) {
        const term = `(${"n, ".repeat(padding % 6)}n,)[0]`;
        const cell = kernel.begin(`print('started')\n${"_ = 0\n".repeat(padding)}sum(${term} for n in range(10**9))`);
        await cell.first("output");
        await kernel.post({ type: "interrupt" });
        assert.equal((await cell.finished).error.ename, "KeyboardInterrupt");
      }
    });

    test("Stop is forgotten when idle, and remembered during the start", async () => {
      await kernel.post({ type: "interrupt" });
      assert.equal(await kernel.value("import time\ntime.sleep(0.1)\n1"), "1");
      const fresh = await start({});
      const cell = fresh.begin("while True: pass");
      await fresh.post({ type: "interrupt" });
      assert.equal((await cell.finished).error.ename, "KeyboardInterrupt");
      await fresh.stop();
    });
  });
}

test("a browser without JSPI gets the plain build", PATIENT, async () => {
  const reply = await site.page.evaluate(() => {
    const code = `import "data:text/javascript,delete WebAssembly.Suspending; delete WebAssembly.promising";
      import "${location.origin}/kernel/worker.js";`;
    const worker = new Worker(URL.createObjectURL(new Blob([code], { type: "text/javascript" })), { type: "module" });
    worker.postMessage({ type: "start" });
    return new Promise((resolve) => (worker.onmessage = ({ data }) => data.type !== "progress" && resolve(data)));
  });
  assert.deepEqual([reply.type, reply.build, reply.backend], ["ready", "plain", "cpu"]);
  assert.match(reply.note, /JSPI/);
});

test("WebGPU computes, on a page that is not isolated", PATIENT, async () => {
  assert.equal(await site.page.evaluate(() => crossOriginIsolated), false);
  const kernel = await start({ device: "webgpu" });
  assert.equal((await kernel.until((message) => message.type === "ready")).backend, "webgpu");
  assert.equal(await kernel.value("from mxnet import np\nfloat((np.arange(4) * 2).sum())"), "12.0");
  await kernel.stop();
});

test("run.mjs passes on arguments, output and the exit status, from any folder", PATIENT, () => {
  const script = fileURLToPath(new URL("run.mjs", import.meta.url));
  /** @type {(...words: string[]) => [number | null, string, string]} */
  const run = (...words) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...words], {
      cwd: folder,
      encoding: "utf8",
    });
    return [status, stdout, stderr];
  };
  mkdirSync(path.join(folder, "inner"));
  const program = "import sys\nprint(sys.argv[1:], open('served.txt').read())\nsys.stderr.write('oh')\nsys.exit(3)";
  writeFileSync(path.join(folder, "inner/main.py"), program);
  const ran = run("--device", "cpu", "--mount", ".", "inner/main.py", "--device", "a b");
  assert.deepEqual(ran, [3, "['--device', 'a b'] from the site\n", "oh"]);
  assert.equal(run("--device", "tpu", "inner/main.py")[0], 2);
  assert.equal(run("absent.py")[0], 2);
});
