// The benchmark's results: a row for each workload, and a column for each device.

import { add, byId, rounded, setShare } from "../shell/dom.js";
import type { Name } from "./worker.js";

export type Backend = "cpu" | "webgpu";

const ROWS: Record<Name, [title: string, detail: string]> = {
  mlp: ["Perceptron", "two dense layers"],
  lenet: ["LeNet", "two convolutions on 28 × 28"],
  gru: ["GRU", "many small operations"],
  transformer: ["Transformer", "two layers, with Adam"],
  resnet: ["ResNet", "two residual blocks"],
  matmul: ["Matrix product", "forward only, with no loss"],
};
const COLUMNS: Record<Backend, string> = { cpu: "CPU", webgpu: "WebGPU" };

export const NAMES = Object.keys(ROWS) as Name[];

const table = byId<HTMLTableElement>("results");
const cellOf = (name: Name, backend: Backend) => byId(`${name}-${backend}`);

export function clearTable(): void {
  table.tBodies[0].replaceChildren();
  for (const name of NAMES) {
    const row = table.tBodies[0].insertRow();
    add(add(row, "th", { scope: "row", textContent: ROWS[name][0] }), "small", { textContent: ROWS[name][1] });
    for (const backend of ["cpu", "webgpu"] as const) {
      add(row, "td", { id: `${name}-${backend}` });
      showResult(name, backend, 0, "\u00a0");
      describeColumn(backend, "");
    }
  }
}

export function describeColumn(backend: Backend, description: string): void {
  const head = Object.assign(byId(`${backend}-name`), { textContent: COLUMNS[backend] });
  add(head, "small", { textContent: description });
}

/** A rate of 0 is no result. */
export function showResult(name: Name, backend: Backend, stepsPerSecond: number, remark: string): void {
  const cell = cellOf(name, backend);
  cell.dataset.rate = String(stepsPerSecond);
  cell.replaceChildren();
  add(cell, "strong", { textContent: stepsPerSecond ? rounded(stepsPerSecond) : "–" });
  add(cell, "div", { className: "meter" });
  add(cell, "small", { textContent: remark });
  const cells = [...(cell.parentElement?.querySelectorAll("td") ?? [])];
  const best = Math.max(...cells.map((each) => Number(each.dataset.rate)));
  for (const each of cells) setShare(each, Number(each.dataset.rate) / best);
}

export function showBusy(name: Name, backend: Backend, isBusy: boolean): void {
  cellOf(name, backend).ariaBusy = isBusy ? "true" : null;
}

/** With tabs between the cells, as a spreadsheet takes it. */
export function tableText(): string {
  const textOf = (cell: HTMLElement) =>
    cell.querySelector("strong")?.textContent ?? cell.innerText.replaceAll("\n", ": ");
  return [...table.rows].map((row) => [...row.cells].map(textOf).join("\t")).join("\n");
}
