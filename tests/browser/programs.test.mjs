// The Python tests, the conformance programs and the example: natively and in Chromium, on the CPU and on WebGPU.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { KernelSite } from "./kernel_site.mjs";
import { difference, lines } from "./recorded_output.mjs";

const ROOT = realpathSync(fileURLToPath(new URL("../..", import.meta.url)));
const BINARY = path.join(ROOT, "target/release/gradbook");
const GPUS = 2;
const PATIENT = { timeout: 600_000 };

/** @typedef {{runtime: "native" | "browser", device: "cpu" | "webgpu", plain?: boolean}} Place */
/** @typedef {(stream: "stdout" | "stderr", text: string) => void} Write */

/** @type {Place[]} */
const PLACES = [
  { runtime: "native", device: "cpu" },
  { runtime: "native", device: "webgpu" },
  { runtime: "browser", device: "cpu" },
  { runtime: "browser", device: "webgpu" },
];

/** @type {KernelSite} */
let site;

before(async () => {
  site = await KernelSite.open(["tests", "examples"].map((folder) => path.join(ROOT, folder)));
  // While one worker holds the module, the others share the machine code that the browser has made of it.
  await (await site.worker(() => {})).post({ type: "start", device: "cpu" });
});
after(() => site.close());

/** @type {(program: string, device: string, write: Write, signal: AbortSignal) => Promise<number | string>} */
async function runNatively(program, device, write, signal) {
  const cwd = mkdtempSync(path.join(tmpdir(), "gradbook-"));
  try {
    const words = ["run", "--device", device, "--gpus", String(GPUS), program];
    const child = spawn(BINARY, words, { cwd, signal, stdio: ["ignore", "pipe", "pipe"] });
    child.stdout.setEncoding("utf8").on("data", (text) => write("stdout", text));
    child.stderr.setEncoding("utf8").on("data", (text) => write("stderr", text));
    const [status, killedBy] = await once(child, "close");
    return status ?? killedBy;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/**
 * Runs a program, in an empty folder, and gives what it printed. It must succeed.
 *
 * @param {string} file From the repository's root.
 * @param {Place} place
 * @param {AbortSignal} signal
 */
async function run(file, { runtime, device, plain }, signal) {
  const printed = { stdout: "", stderr: "" };
  /** @type {Write} */
  const write = (stream, text) => (printed[stream] += text);
  const program = path.join(ROOT, file);
  const status = await (runtime === "native"
    ? runNatively(program, device, write, signal)
    : site.run(program, [], { device, gpus: GPUS, plain }, write, signal));
  assert.equal(status, 0, `${file} ended with ${status}:\n${printed.stderr.slice(-4000)}`);
  return printed;
}

/** @type {(folder: string, pattern: RegExp) => string[]} */
function programs(folder, pattern) {
  const names = readdirSync(path.join(ROOT, folder), { recursive: true, encoding: "utf8" });
  const found = names.filter((name) => pattern.test(path.basename(name))).sort();
  assert.notEqual(found.length, 0, `${folder} has no programs`);
  return found.map((name) => path.join(folder, name));
}

/** @param {Place} place */
const describePlace = ({ runtime, device, plain }) => `${runtime} ${device}${plain ? " without JSPI" : ""}`;

test("the comparison with a recording sees what matters", () => {
  assert.equal(difference("[1.  2.5] 3\n", "[1.00001 2.5]   3\n"), undefined);
  for (const printed of [
    "[1.001 2.5] 3",
    "[1. 2.5] 3.0",
    "[1. 2.5] 4",
    "(1. 2.5) 3",
    "[1. nan] 3",
    "[1. 2.5] 3\n\n",
    "",
  ]) {
    assert.notEqual(difference("[1. 2.5] 3\n", printed), undefined, printed);
  }
});

for (const place of PLACES) {
  const where = describePlace(place);
  describe(where, { concurrency: 2 }, () => {
    for (const file of programs("tests/python", /^test_.*\.py$/)) {
      test(`${where}: ${file}`, PATIENT, async ({ signal }) => {
        assert.match((await run(file, place, signal)).stderr, /^Ran [1-9]\d* tests? in/m);
      });
    }
    for (const file of programs("tests/conformance", /\.py$/)) {
      test(`${where}: ${file}`, PATIENT, async ({ signal }) => {
        const recorded = readFileSync(path.join(ROOT, file.replace(/py$/, "out")), "utf8");
        const found = difference(recorded, (await run(file, place, signal)).stdout);
        assert.equal(found, undefined, found);
      });
    }
  });
}

test("the first 20 losses of a seeded run agree everywhere", PATIENT, async ({ signal }) => {
  /** @type {{where: string, losses: number[]}[]} */
  const runs = [];
  for (const place of [...PLACES, { ...PLACES[2], plain: true }]) {
    const losses = lines((await run("tests/programs/seeded_sgd.py", place, signal)).stdout).map(Number);
    assert.equal(losses.length, 20, describePlace(place));
    runs.push({ where: describePlace(place), losses });
  }
  for (let step = 0; step < 20; step++) {
    const losses = runs.map((each) => each.losses[step]);
    const table = runs.map(({ where }, index) => `${where}: ${losses[index]}`).join("\n");
    assert.ok(Math.max(...losses) - Math.min(...losses) <= 1e-3, `step ${step}\n${table}`);
  }
});

for (const place of PLACES.slice(0, 2)) {
  test(`${describePlace(place)}: every operator agrees with float64 on the CPU`, PATIENT, async ({ signal }) => {
    assert.match((await run("tests/programs/every_operator.py", place, signal)).stdout, /^\d+ operators agree$/m);
  });
}

for (const place of [PLACES[2], { ...PLACES[2], plain: true }]) {
  test(`${describePlace(place)}: the LeNet example learns`, PATIENT, async ({ signal }) => {
    const last = lines((await run("examples/lenet.ipynb", place, signal)).stdout).at(-1) ?? "";
    assert.match(last, /^test accuracy 0\.\d{3}$/);
    assert.ok(Number(last.split(" ")[2]) >= 0.8, last);
  });
}

/** @type {[string, string, (score: number) => boolean][]} */
const OTHER_EXAMPLES = [
  // With no memory of the number before, the best perplexity would be about 1.45.
  ["char_rnn", "perplexity", (score) => score < 1.35],
  ["fluid_beam_search", "accuracy", (score) => score > 0.95],
  ["gaussian_process", "test error", (score) => score < 0.15],
  ["lstnet", "test error", (score) => score < 0.25],
  ["recommender", "test error", (score) => score < 0.3],
  ["transformer", "test accuracy", (score) => score > 0.95],
];
for (const [name, measure, isGood] of OTHER_EXAMPLES) {
  for (const place of [PLACES[0], PLACES[2]]) {
    test(`${describePlace(place)}: the ${name} example learns`, PATIENT, async ({ signal }) => {
      const last = lines((await run(`examples/${name}.ipynb`, place, signal)).stdout).at(-1) ?? "";
      assert.ok(last.startsWith(measure) && isGood(Number(last.slice(measure.length))), last);
    });
  }
}
