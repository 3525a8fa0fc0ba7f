// Drawing that the demos share: sharp canvases, pixels, and tiles of signed numbers.

import { COLOURS } from "./colours.js";
import { add } from "./dom.js";
import type { Tiles } from "./messages.js";

export const contextOf = (canvas: HTMLCanvasElement) => canvas.getContext("2d") as CanvasRenderingContext2D;

/** Clears a canvas and matches it to the screen's pixels. The context counts in CSS pixels. */
export function fitted(canvas: HTMLCanvasElement) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const context = contextOf(canvas);
  const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  if (canvas.width === size.width && canvas.height === size.height) context.reset();
  else Object.assign(canvas, size);
  context.scale(devicePixelRatio, devicePixelRatio);
  return { context, width, height };
}

/** Calls `draw` now, and whenever the canvas's size or the theme changes. */
export function keepDrawn(canvas: HTMLCanvasElement, draw: () => void): void {
  new ResizeObserver(draw).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}

/** Gives the canvas the image's size too. */
export function putPixels(image: ImageData, canvas = document.createElement("canvas")): HTMLCanvasElement {
  if (canvas.width !== image.width || canvas.height !== image.height) {
    Object.assign(canvas, { width: image.width, height: image.height });
  }
  contextOf(canvas).putImageData(image, 0, 0);
  return canvas;
}

/** Blue is positive and orange negative. Zero is clear, which suits either theme. */
export function drawTiles(parent: HTMLElement, { side, values }: Tiles): void {
  const area = side * side;
  const count = values.length / area;
  while (parent.children.length > count) parent.lastElementChild?.remove();
  for (let tile = 0; tile < count; tile++) {
    const own = values.subarray(tile * area, (tile + 1) * area);
    const largest = own.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-6);
    const image = new ImageData(side, side);
    own.forEach((value, pixel) => {
      image.data.set(COLOURS[value < 0 ? 1 : 0], 4 * pixel);
      image.data[4 * pixel + 3] = (255 * Math.abs(value)) / largest;
    });
    putPixels(image, (parent.children[tile] as HTMLCanvasElement) ?? add(parent, "canvas"));
  }
}
