// Finds and makes the pages' elements, and words their numbers. Loading it gives a page the notebook's theme.

import { preference } from "../../../page/js/store/preferences.js";

document.documentElement.dataset.theme = JSON.parse(preference("theme", "..") ?? '"system"');

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as Found;
}

export { add } from "../../../package/src/elements/dom.js";

export const say = (id: string, text: string): void => void (byId(id).textContent = text);

/** For a `.meter` or a cell of the confusion matrix, from 0 to 1. */
export const setShare = (element: HTMLElement, share: number): void =>
  element.style.setProperty("--share", String(share || 0));

export const whole = (count: number): string => Math.round(count).toLocaleString("en");
export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export function rounded(value: number): string {
  if (Math.abs(value) >= 100) return whole(value);
  return Math.abs(value) < 1e-4 && value !== 0 ? value.toExponential(1) : value.toPrecision(3);
}
