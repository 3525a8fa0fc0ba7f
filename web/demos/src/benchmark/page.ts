// The benchmark's page: takes one device after the other through the workloads.

import {
  connectControls,
  describeFailure,
  isPaused,
  readSettings,
  showProblem,
  showReadings,
} from "../shell/controls.js";
import { byId, rounded, say } from "../shell/dom.js";
import type { CommonSettings } from "../shell/messages.js";
import { type Backend, NAMES, clearTable, describeColumn, showBusy, showResult, tableText } from "./table.js";
import type { Name, Request, Started, Timed } from "./worker.js";

interface Settings extends Pick<CommonSettings, "device"> {
  share: number;
  seconds: number;
}

/** These plan and compile. */
const WARM_UP_STEPS = 2;
const LEAST_TIMED_STEPS = 3;

/** A run that is reset waits for ever, on a worker that has ended or a `resume` that has been replaced. */
let worker: Worker | undefined;
let resume = () => {};

function ask<Answer>(request: Request): Promise<Answer> {
  return new Promise((resolve, reject) => {
    if ("device" in request) {
      worker?.terminate();
      worker = new Worker("benchmark-worker.js", { type: "module" });
    }
    Object.assign(worker as Worker, {
      onmessage: ({ data }: MessageEvent) =>
        "failure" in data ? reject(new Error(data.failure)) : resolve(data.answer),
      onerror: (event: ErrorEvent) => reject(new Error(describeFailure(event))),
    }).postMessage(request);
  });
}

async function measure(name: Name, backend: Backend, { share, seconds }: Settings): Promise<void> {
  const steps: Timed = [];
  for (let times: number[] = []; times.length < LEAST_TIMED_STEPS || sum(times) < 1000 * seconds;) {
    while (isPaused()) await new Promise<void>((resolve) => (resume = resolve));
    steps.push(...(await ask<Timed>({ name, share })));
    times = steps.slice(WARM_UP_STEPS).map(({ milliseconds }) => milliseconds);
    if (times.length === 0) continue;
    const median = times.sort((a, b) => a - b)[times.length >> 1];
    const [first, { loss }] = [steps[0].loss, steps[steps.length - 1]];
    const learning = name === "matmul" ? "" : `, loss ${rounded(first)} → ${rounded(loss)}`;
    // A browser's clock may be too coarse for one step.
    const stepsPerSecond = 1000 / (median || sum(times) / times.length);
    showResult(name, backend, stepsPerSecond, `${rounded(1000 / stepsPerSecond)} ms${learning}`);
    showReadings({ step: steps.length, loss: learning ? loss : undefined, stepsPerSecond });
  }
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

async function measureDevice(backend: Backend, settings: Settings): Promise<void> {
  const started = await ask<Started>({ device: backend === "cpu" ? "cpu" : settings.device });
  if (started.backend !== backend) return describeColumn(backend, "This browser offers no hardware GPU.");
  describeColumn(backend, started.description);
  say("device", started.name);
  for (const name of NAMES) {
    showBusy(name, backend, true);
    await measure(name, backend, settings).catch((error) => showResult(name, backend, 0, error.message));
    showBusy(name, backend, false);
  }
}

async function runAll(): Promise<void> {
  const settings = readSettings<Settings>();
  const backends = ({ auto: ["cpu", "webgpu"], cpu: ["cpu"], webgpu: ["webgpu"] } as const)[settings.device];
  resume = () => {};
  clearTable();
  showProblem();
  showReadings();
  say("state", "Measuring…");
  for (const backend of backends) {
    await measureDevice(backend, settings).catch((error) => showProblem(`A device did not start: ${error.message}`));
  }
  worker?.terminate();
  say("state", "Finished");
}

byId("copy").onclick = async () => {
  try {
    await navigator.clipboard.writeText(tableText());
    say("state", "Copied");
  } catch {
    showProblem("This browser does not let the page copy. Select the table, and copy it yourself.");
  }
};
connectControls({ reset: runAll, change: () => resume() });
void runAll();
