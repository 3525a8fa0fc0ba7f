// Times one library's step in the page. browser_steps.mjs bundles this file.

import { init } from "gradbook";
import { peers } from "./peers.js";
import { workloads } from "./workloads.ts";

const LEAST_STEPS = 3;
const PATIENCE_MS = 1000;

async function gradbook(backend, name, sizes) {
  await init({ device: backend === "wasm" ? "cpu" : backend, wasmUrl: (file) => `/gradbook/${file}` });
  return workloads[name](sizes).step;
}

globalThis.measure = async (library, backend, name, sizes) => {
  const step = await (peers[library] ?? gradbook)(backend, name, sizes);
  const timed = async () => {
    const start = performance.now();
    if (!Number.isFinite(await step())) throw new Error("the loss is not finite");
    return performance.now() - start;
  };
  const first = await timed();
  const times = [];
  for (const start = performance.now(); times.length < LEAST_STEPS || performance.now() - start < PATIENCE_MS;) {
    times.push(await timed());
  }
  return { ms: times.sort((a, b) => a - b)[times.length >> 1], first_ms: first };
};
