// Times the benchmark's workloads on one device, a few steps for each request.

import { type Sizes, type Workload, defaultSizes, workloads } from "../../../../bench/browser/workloads.js";
import { startEngine } from "../shell/engine.js";
import type { CommonSettings } from "../shell/messages.js";

export type Name = keyof Sizes;

export type Request = { device: CommonSettings["device"] } | { name: Name; share: number };
export type Started = Awaited<ReturnType<typeof startEngine>>;
export type Timed = { milliseconds: number; loss: number }[];

const BURST_MS = 100;

let current: { name: Name; workload: Workload } | undefined;

function begin(name: Name, share: number): Workload {
  const sizes = defaultSizes[name];
  const scaled = "batch" in sizes ? { ...sizes, batch: sizes.batch * share } : { n: sizes.n * Math.sqrt(share) };
  return workloads[name](scaled as never);
}

async function time(name: Name, share: number): Promise<Timed> {
  if (current?.name !== name) {
    current?.workload.dispose();
    current = undefined;
    current = { name, workload: begin(name, share) };
  }
  const timed: Timed = [];
  for (const end = performance.now() + BURST_MS; performance.now() < end;) {
    const started = performance.now();
    const loss = await current.workload.step();
    timed.push({ milliseconds: performance.now() - started, loss });
  }
  return timed;
}

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  ("device" in data ? startEngine(data.device) : time(data.name, data.share)).then(
    (answer) => postMessage({ answer }),
    (error) => postMessage({ failure: error.message }),
  );
});
