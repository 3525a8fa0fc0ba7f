// A training demo's page: passes the controls to the worker, and shows what comes back.

import { LossChart } from "./chart.js";
import { connectControls, describeFailure, isPaused, readSettings, showProblem, showReadings } from "./controls.js";
import { byId, say } from "./dom.js";
import type { CommonSettings, Report, Wish } from "./messages.js";

interface Parts<Settings, View> {
  worker: string;
  /** The settings that are not in the form, such as the data. */
  data(): Partial<Settings>;
  /** Comes before each run. */
  prepare?(settings: Settings): void;
  draw(view: View, step: number): void;
}

export class Demo<Settings extends CommonSettings, View> {
  readonly #parts: Parts<Settings, View>;
  readonly #chart = new LossChart(byId("chart"));
  #worker: Worker | undefined;
  #device: string | undefined;
  #run = 0;

  constructor(parts: Parts<Settings, View>) {
    this.#parts = parts;
  }

  start(): void {
    connectControls({ reset: () => this.reset(), change: () => this.change() });
    this.reset();
  }

  reset(): void {
    this.#run++;
    this.#chart.clear();
    showProblem();
    showReadings();
    this.#parts.prepare?.(readSettings());
    this.#send();
  }

  /** Tells the worker of new data or settings, and lets it train on. */
  change(): void {
    if (readSettings<Settings>().device === this.#device) this.#send();
    else this.reset();
  }

  #send(): void {
    const settings = { ...readSettings<Settings>(), ...this.#parts.data() };
    // An engine keeps its device for life.
    if (!this.#worker || settings.device !== this.#device) {
      this.#worker?.terminate();
      this.#device = settings.device;
      this.#worker = new Worker(this.#parts.worker, { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#receive(data);
      this.#worker.onerror = (event) => this.#fail(describeFailure(event));
      say("device", "Starting…");
    }
    this.#worker.postMessage({ run: this.#run, isPaused: isPaused(), settings } satisfies Wish<Settings>);
  }

  #receive(report: Report<View>): void {
    if (report.run !== this.#run) return;
    if (report.type === "device") {
      Object.assign(byId("device"), { textContent: report.name, title: report.name });
    } else if (report.type === "view") {
      this.#parts.draw(report.view, report.step);
    } else if (report.type === "failure") {
      this.#fail(report.message);
    } else {
      showReadings(report);
      this.#chart.add(report.step, report.loss);
      if (!Number.isFinite(report.loss)) showProblem("The loss has overflowed. Lower the learning rate, then Reset.");
    }
  }

  /** Reset then starts a new worker. */
  #fail(message: string): void {
    this.#worker?.terminate();
    this.#worker = this.#device = undefined;
    say("device", "None");
    showProblem(`Training cannot go on: ${message}`);
  }
}
