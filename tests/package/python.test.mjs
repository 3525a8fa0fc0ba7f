// `gradbook/python` as it is built in lib/, in Node.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { PythonError, startPython } from "gradbook/python";
import { serve } from "../browser/serve.mjs";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const changed = [];
const python = await startPython({
  files: { "data/given.txt": "é", "licence.txt": new URL("../../LICENSE-MIT", import.meta.url) },
  onFileChange: ({ path, kind }) => changed.push(`${kind} ${path}`),
});
after(() => python.dispose());

const text = (bytes) => new TextDecoder().decode(bytes);

test("a network trains on typed arrays, and its weights come back", async () => {
  const x = Float32Array.from({ length: 64 }, (_, index) => Math.sin(index));
  const y = Float32Array.from({ length: 32 }, (_, row) => 2 * x[2 * row] - 3 * x[2 * row + 1]);
  const program = `from mxnet import autograd, gluon, nd
net = gluon.nn.Dense(1, use_bias=False)
net.initialize()
trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": rate})
for _ in range(100):
    with autograd.record():
        loss = gluon.loss.L2Loss()(net(nd.array(x)), nd.array(y))
    loss.backward()
    trainer.step(len(y))`;
  await python.run(program, { variables: { x: { data: x, shape: [32, 2] }, y, rate: 0.9 } });
  const { data, shape, dtype } = await python.get("net.weight.data()");
  assert.deepEqual([shape, dtype], [[1, 2], "float32"]);
  assert.ok(Math.abs(data[0] - 2) < 0.01 && Math.abs(data[1] + 3) < 0.01, String(data));
});

test("values come back as they went", async () => {
  const plain = [
    null,
    true,
    7,
    -0,
    0.1,
    1e300,
    NaN,
    -Infinity,
    2n ** 70n,
    "a\n😀",
    [],
    ["list", []],
    { a: { b: [1] } },
  ];
  await python.set("plain", plain);
  assert.deepEqual(await python.get("plain"), plain);

  const types = [Float32Array, Float64Array, Int8Array, Int16Array, Int32Array, Uint8Array, Uint16Array, Uint32Array];
  const arrays = [...types.map((type) => type.of(9, 1, 2, 3).subarray(1)), BigInt64Array.of(-(2n ** 62n), 1n, 2n)];
  for (const data of [...arrays, new Float32Array(0)]) {
    await python.set("array", data);
    const dtype = data.constructor.name.replace(/^Big|Array$/g, "").toLowerCase();
    assert.deepEqual(await python.get("array"), { data, shape: [data.length], dtype });
  }

  await python.set("grid", { data: Int32Array.of(1, 2, 3, 4, 5, 6), shape: [2, 3] });
  assert.deepEqual(await python.get("[grid.T[::2], grid.sum(), grid[0] > 1, b'ab']"), [
    { data: Int32Array.of(1, 4, 3, 6), shape: [2, 2], dtype: "int32" },
    21,
    { data: Uint8Array.of(0, 1, 1), shape: [3], dtype: "bool" },
    Uint8Array.of(97, 98),
  ]);
});

test("a value is copied when it is given, and calls keep their order", async () => {
  const reused = Float32Array.of(1);
  const calls = [python.set("a", reused), python.run("b = a * 2"), python.set("a", reused.fill(5))];
  assert.deepEqual(await python.get("[a.item(), b.item()]"), [5, 2]);
  await Promise.all(calls);
});

test("what cannot be passed is refused, and the kernel goes on", async () => {
  const loop = [];
  loop.push(loop);
  await assert.rejects(python.set("a", loop), /holds itself/);
  await assert.rejects(python.set("a", new Date()), /a Date cannot be passed/);
  await assert.rejects(python.set("a", { data: new Float32Array(5), shape: [2, 3] }), /\[2, 3\] does not fit 5/);
  await assert.rejects(python.set("a b", 1), { type: "ValueError" });
  await assert.rejects(python.get("object()"), { type: "TypeError" });
  await assert.rejects(python.get("no_such_name"), { type: "NameError" });
  await assert.rejects(python.writeFile("../escaped", ""), /must not contain/);
  assert.equal(await python.get("1 + 1"), 2);
});

test("outputs are streamed and gathered, and an exception rejects", async () => {
  const heard = [];
  const program = `import sys
from IPython.display import clear_output
print("out"); print("err", file=sys.stderr)
display(1); clear_output(wait=True); display(2)
6 * 7`;
  const result = await python.run(program, { onOutput: ({ type }) => heard.push(type) });
  assert.deepEqual(result, { stdout: "out\n", stderr: "err\n", text: "42", displays: [{ "text/plain": "2" }] });
  assert.deepEqual([...new Set(heard)], ["stream", "display_data", "clear_output", "execute_result"]);

  const error = await python.run("def f():\n    raise KeyError('k')\nf()").catch((thrown) => thrown);
  assert.ok(error instanceof PythonError);
  assert.deepEqual([error.type, error.message], ["KeyError", "KeyError: 'k'"]);
  assert.match(error.traceback, /line 2, in f/);
});

test("an interrupt, a signal or a listener's error stops a loop, and keeps the variables", async () => {
  const loop = "kept = 3\nprint('looping')\nwhile True: pass";
  await assert.rejects(python.run(loop, { onOutput: () => python.interrupt() }), { type: "KeyboardInterrupt" });

  const stopper = new AbortController();
  const { signal } = stopper;
  const sleeping = python.run("import time\nprint('asleep')\ntime.sleep(1e4)", {
    signal,
    onOutput: () => stopper.abort(),
  });
  const waiting = python.run("kept = 4", { signal });
  await Promise.all([sleeping, waiting].map((run) => assert.rejects(run, { name: "AbortError" })));

  await assert.rejects(python.run(loop, { onOutput: () => assert.fail("the listener") }), /the listener/);
  assert.equal(await python.get("kept"), 3);
});

test("files go both ways, and outlive a restart", async () => {
  await python.writeFile("deep/bytes.bin", Uint16Array.of(1, 2, 3).subarray(1));
  await python.run("with open('made.txt', 'w') as file: file.write(open('data/given.txt').read() * 2)");
  assert.deepEqual(changed, ["file /home/user/made.txt"]);
  await python.removeFile("data");

  const unfinished = assert.rejects(python.run("while True: pass"), /restarted/);
  await Promise.all([python.restart(), unfinished]);
  await assert.rejects(python.get("file"), { type: "NameError" });
  assert.equal(text(await python.readFile("made.txt")), "éé");
  assert.match(text(await python.readFile("licence.txt")), /MIT|Permission/);
  assert.deepEqual(await python.readFile("deep/bytes.bin"), Uint8Array.of(2, 0, 3, 0));
  await assert.rejects(python.readFile("data/given.txt"), { type: "FileNotFoundError" });
});

test("Python downloads over HTTP", async () => {
  const server = await serve(path.join(ROOT, "licenses"));
  try {
    await python.run("from urllib.request import urlopen", { variables: { site: server.url } });
    assert.match(text(await python.get("urlopen(site + 'RustPython.txt').read()")), /RustPython/);
    await assert.rejects(python.get("urlopen(site + 'missing')"), /404/);
  } finally {
    await server.close();
  }
});

test("a kernel that cannot start says why", async () => {
  await assert.rejects(startPython({ device: "abacus" }), /abacus/);
  await assert.rejects(startPython({ wasmUrl: { plain: "lost.wasm", jspi: "lost.wasm" } }), /lost\.wasm/);
  await assert.rejects(startPython({ workerUrl: "lost.js" }), /lost\.js/);
});

test("a server may import both entry points, and an idle kernel lets its process end", async () => {
  const program = `import "gradbook/elements";
    import { startPython } from "gradbook/python";
    console.log(await (await startPython()).get("6 * 7"));`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], { cwd: ROOT });
  assert.equal(stdout, "42\n");
});

test("an array and a file of more than 64 MiB come through whole", async () => {
  const large = new Float32Array(17 << 20).fill(3, -1);
  await python.run("with open('large.bin', 'wb') as file: file.write(large.tobytes())", { variables: { large } });
  const { data } = await python.get("large");
  assert.deepEqual([data.length, data.at(-2), data.at(-1)], [large.length, 0, 3]);
  await python.restart();
  assert.equal(Buffer.compare(await python.readFile("large.bin"), new Uint8Array(large.buffer)), 0);
});
