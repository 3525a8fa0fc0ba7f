// What every demo has: the form of settings, Pause and Reset, and the readings beside them.

import { byId, rounded, say, whole } from "./dom.js";

type Field = HTMLInputElement | HTMLSelectElement;

const form = byId<HTMLFormElement>("settings");
const fields = [...form.querySelectorAll<Field>("[name]")];

function valueOf(field: Field): string | number {
  if (field.dataset.scale === "log") return Number((10 ** Number(field.value)).toPrecision(2));
  return field.dataset.scale === "linear" || field.type === "range" ? Number(field.value) : field.value;
}

function showValue(field: Field): void {
  const output = field.parentElement?.querySelector("output");
  if (output) output.textContent = field.ariaValueText = String(valueOf(field));
}

export const readSettings = <Settings>() =>
  Object.fromEntries(fields.map((field) => [field.name, valueOf(field)])) as Settings;

export interface Reactions {
  /** For the button, and for a field with `data-resets`. */
  reset(): void;
  /** For any other field, and for a pause or its end. */
  change(): void;
}

let isPausedByUser = false;

/** A hidden tab should not drain the battery. */
export const isPaused = (): boolean => isPausedByUser || document.hidden;

/** The address may set a field, as in `?device=cpu`. */
export function connectControls({ reset, change }: Reactions): void {
  const wanted = new URLSearchParams(location.search);
  for (const field of fields) {
    const usual = field.value;
    field.value = wanted.get(field.name) ?? usual;
    if (field instanceof HTMLSelectElement && field.selectedIndex < 0) field.value = usual;
    showValue(field);
    // A label names its first labelable child, which may be the `output`.
    field.ariaLabel = field.parentElement?.firstChild?.textContent?.trim() ?? null;
    field.addEventListener("input", () => {
      showValue(field);
      ("resets" in field.dataset ? reset : change)();
    });
  }
  form.onsubmit = (event) => event.preventDefault();
  byId("reset").onclick = reset;
  byId("pause").onclick = () => {
    isPausedByUser = !isPausedByUser;
    say("pause", isPausedByUser ? "Resume" : "Pause");
    change();
  };
  document.addEventListener("visibilitychange", change);
}

export function showReadings(readings?: { step: number; loss?: number; stepsPerSecond: number }): void {
  say("step", whole(readings?.step ?? 0));
  say("rate", readings ? rounded(readings.stepsPerSecond) : "–");
  say("loss", readings?.loss === undefined ? "–" : rounded(readings.loss));
}

/** With no text, takes the last problem away. */
export function showProblem(text = ""): void {
  Object.assign(byId("problem"), { textContent: text, hidden: !text });
}

/** A script that fails to load gives an event with no message. */
export const describeFailure = ({ message }: ErrorEvent): string => message ?? "the worker's script did not load";
