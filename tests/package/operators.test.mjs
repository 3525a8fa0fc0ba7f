// Calls every generated operator with arguments of the right kinds and odd values. None may trap the module.

import * as gb from "gradbook/full";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const ROUNDS = Number(process.env.ROUNDS ?? 40);

let state = 1;
const pick = (choices) => choices[(state = (state * 48271) % 2147483647) % choices.length];
const some = (draw) => Array.from({ length: pick([0, 1, 1, 2, 2, 2, 3, 4]) }, draw);
const whole = () =>
  pick([0, 0, 1, 1, 1, 1, 2, 2, 3, -1, -1, -2, 2 ** 31, 2 ** 32, 2 ** 32 + 1, -(2 ** 31), 2 ** 53 - 1]);
const dtype = () =>
  pick(["float32", "float32", "float32", "float32", "float32", "int32", "bool", "float16", "int64", "uint8"]);
const operand = () =>
  gb
    .randomUniform(pick([[], [0], [2], [2], [2, 2], [2, 2], [2, 0], [2, 2, 2], [2, 2, 2, 2], [1, 5]]), -3, 3)
    .cast(dtype());

const DRAWS = {
  Operand: operand,
  "readonly Tensor[]": () => some(operand),
  boolean: () => pick([true, false]),
  number: () => pick([whole(), whole(), whole(), whole(), 0.5, NaN, -Infinity]),
  "readonly number[]": () => some(whole),
  string: () =>
    pick(["", "clip", "wrap", "max", "sum", "average", "edge", "linear", "nearest", "gru", "ij,jk->ik", "i->é"]),
  'import("../dtype.js").DType': dtype,
};

const declared = ["ops", "full-ops"].map((name) =>
  readFileSync(new URL(`../../lib/generated/${name}.d.ts`, import.meta.url), "utf8"),
);
const signatures = [...declared.join("").matchAll(/function (\w+)\((.*)\): /g)];

await gb.init({ seed: 1 });

test("every operator has a signature", () => {
  assert.deepEqual(signatures.map(([, name]) => name).sort(), Object.keys(gb.ops).sort());
});

test("an operator gives a result or an ordinary error", async () => {
  const traps = [];
  let results = 0;
  for (const [, name, parameters] of signatures) {
    for (let round = 0; round < ROUNDS; round++) {
      let given;
      try {
        const { reads } = gb.scope(() => {
          const types = parameters.split(", ").map((parameter) => parameter.split(": ")[1].split(" | "));
          const values = types.map(([type, optional]) => (optional && pick([true, false]) ? null : DRAWS[type]()));
          given = values.map((value) => (Array.isArray(value) ? `[${value}]` : String(value)));
          return { reads: [gb.ops[name](...values)].flat().map((result) => result.data()) };
        });
        await Promise.all(reads);
        results++;
      } catch (error) {
        const isOrdinary =
          error instanceof Error &&
          !((error.cause ?? error) instanceof WebAssembly.RuntimeError) &&
          !/has a bug/.test(error.message);
        if (!isOrdinary) traps.push(`${name}(${given.join(", ")}): ${error}`);
      }
    }
  }
  assert.deepEqual(traps, []);
  assert.ok(results > signatures.length * 5, `only ${results} calls succeeded`);
});

test("running out of memory is an error, after which the engine goes on", async () => {
  await assert.rejects(async () => gb.zeros([2 ** 28 - 1], "float64").data(), RangeError);
  assert.equal(await gb.ones([3]).sum().item(), 3);
});
