// The pad: a black square that is drawn on in white, and read at the data set's size.

import { contextOf, putPixels } from "../shell/canvas.js";
import { followPen } from "../shell/pen.js";
import { AREA, SIDE } from "./fashion.js";

export class Pad {
  readonly #context: CanvasRenderingContext2D;
  readonly #side: number;
  readonly #onChange: () => void;

  /** The canvas's side is a multiple of `SIDE`. */
  constructor(canvas: HTMLCanvasElement, onChange: () => void) {
    canvas.getContext("2d", { willReadFrequently: true });
    const [context, side] = [contextOf(canvas), canvas.width];
    [this.#context, this.#side, this.#onChange] = [context, side, onChange];
    // The photographs are seldom pure white.
    Object.assign(context, {
      strokeStyle: "#d0d0d0",
      lineWidth: side / 9,
      lineCap: "round",
      imageSmoothingEnabled: false,
    });
    followPen(canvas, (from, to) => {
      context.beginPath();
      context.moveTo(from[0] * side, from[1] * side);
      // A line of no length would not be drawn.
      context.lineTo(to[0] * side + 0.01, to[1] * side);
      context.stroke();
      onChange();
    });
  }

  /** With no picture, clears the pad. */
  show(picture?: ImageData): void {
    this.#context.fillRect(0, 0, this.#side, this.#side);
    if (picture) this.#context.drawImage(putPixels(picture), 0, 0, this.#side, this.#side);
    this.#onChange();
  }

  levels(): Uint8Array {
    const [side, zoom] = [this.#side, this.#side / SIDE];
    const { data } = this.#context.getImageData(0, 0, side, side);
    const sums = new Uint32Array(AREA);
    for (let y = 0; y < side; y++) {
      const row = SIDE * Math.floor(y / zoom);
      for (let x = 0; x < side; x++) sums[row + Math.floor(x / zoom)] += data[4 * (y * side + x)];
    }
    return Uint8Array.from(sums, (sum) => sum / zoom ** 2);
  }
}
