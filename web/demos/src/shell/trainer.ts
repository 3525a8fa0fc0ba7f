// A demo's worker: trains in short bursts, and between them takes the page's wishes and reports to it.

import { type Tensor, evaluate, nextTask, scalar } from "gradbook";
import { startEngine } from "./engine.js";
import type { CommonSettings, Report, Wish } from "./messages.js";

export interface Training<Settings, View> {
  readonly optimizer: { learningRate: number };
  /** Takes settings that have changed without a reset. */
  adjust?(settings: Settings): void;
  /** Gives the loss. */
  step(): Tensor;
  view(): Promise<View>;
  /** Whether more views should follow even in a pause. */
  isViewUnfinished?(): boolean;
  dispose(): void;
}

const BURST_MS = 30;
/** Views take at most this share of the time. */
const VIEW_SHARE = 0.25;
const LEAST_VIEW_GAP_MS = 30;
const RATE_WINDOW_MS = 1500;

const sleep = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export function train<Settings extends CommonSettings, View>(
  begin: (settings: Settings) => Training<Settings, View> | Promise<Training<Settings, View>>,
): void {
  let wish: Wish<Settings>;
  let wake = () => {};
  const nextWish = () => new Promise<void>((resolve) => (wake = resolve));
  const report = (message: Report<View>) => postMessage(message);

  async function carryOut(run: number): Promise<void> {
    const training = await begin(wish.settings);
    const pace = new Pace(await readingDelay());
    let [step, nextViewAt] = [0, 0];
    let seen: Wish<Settings> | undefined;
    try {
      while (wish.run === run) {
        const hasChanged = seen !== wish;
        if (hasChanged) {
          seen = wish;
          training.optimizer.learningRate = wish.settings.learningRate;
          training.adjust?.(wish.settings);
        }
        const started = performance.now();
        if (hasChanged || wish.isPaused || started >= nextViewAt) {
          report({ type: "view", run, step, view: await training.view() });
          nextViewAt = started + Math.max(LEAST_VIEW_GAP_MS, (performance.now() - started) / VIEW_SHARE);
        }
        if (!wish.isPaused) {
          const losses = await pace.burst(() => training.step(), wish.settings.mostStepsPerSecond ?? Infinity);
          const loss = losses.reduce((sum, each) => sum + each) / losses.length;
          report({ type: "progress", run, step: (step += losses.length), loss, stepsPerSecond: pace.rate() });
        } else {
          pace.forget();
          if (seen === wish) await (training.isViewUnfinished?.() ? sleep(LEAST_VIEW_GAP_MS) : nextWish());
        }
        await nextTask();
      }
    } finally {
      training.dispose();
    }
  }

  async function serve(): Promise<void> {
    await nextWish();
    const engine = startEngine(wish.settings.device);
    for (;;) {
      const { run } = wish;
      try {
        report({ type: "device", run, name: (await engine).name });
        await carryOut(run);
      } catch (error) {
        report({ type: "failure", run, message: (error as Error).message });
        while (wish.run === run) await nextWish();
      }
    }
  }

  addEventListener("message", ({ data }) => {
    wish = data;
    wake();
  });
  void serve();
}

/** How long a read takes with no work to wait for. Firefox looks for a GPU's answers only every 100 ms or so. */
async function readingDelay(): Promise<number> {
  const read = () => evaluate(() => scalar(0).add(1));
  // The first one compiles a kernel.
  await read();
  const started = performance.now();
  await read();
  return performance.now() - started;
}

/** Sizes the bursts, so that a GPU is waited for once in many steps, and counts the steps. */
class Pace {
  readonly #burstMs: number;
  #size = 1;
  #recent: { startedAt: number; steps: number }[] = [];

  constructor(readingDelay: number) {
    this.#burstMs = Math.max(BURST_MS, 3 * readingDelay);
  }

  async burst(step: () => Tensor, mostPerSecond: number): Promise<number[]> {
    const startedAt = performance.now();
    const steps = Math.min(this.#size, Math.ceil((mostPerSecond * this.#burstMs) / 1000));
    const losses = await Promise.all(Array.from({ length: steps }, step).map((loss) => loss.item()));
    const taken = performance.now() - startedAt;
    this.#size = Math.max(1, Math.min(2 * steps, Math.round((steps * this.#burstMs) / taken)));
    const early = (1000 * steps) / mostPerSecond - taken;
    if (early > 0) await sleep(early);
    this.#recent = this.#recent.filter((burst) => burst.startedAt > startedAt - RATE_WINDOW_MS);
    this.#recent.push({ startedAt, steps });
    return losses;
  }

  /** By the clock, so with the time that views take. */
  rate(): number {
    const steps = this.#recent.reduce((sum, burst) => sum + burst.steps, 0);
    return (1000 * steps) / (performance.now() - this.#recent[0].startedAt);
  }

  forget(): void {
    this.#recent = [];
  }
}
