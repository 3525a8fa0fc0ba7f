// The loss over the whole run, on a logarithmic scale. Points are merged as it grows, so its cost stays the same.

import { fitted, keepDrawn } from "./canvas.js";
import { cssColour } from "./colours.js";
import { whole } from "./dom.js";

const MOST_POINTS = 240;
const MARGIN = { left: 46, right: 4, top: 8, bottom: 20 };

interface Point {
  step: number;
  loss: number;
  /** The reports that it is the mean of. */
  count: number;
}

export class LossChart {
  readonly #canvas: HTMLCanvasElement;
  #points: Point[] = [];
  #reportsPerPoint = 1;
  #frame = 0;

  constructor(canvas: HTMLCanvasElement) {
    this.#canvas = canvas;
    keepDrawn(canvas, () => this.#draw());
  }

  clear(): void {
    [this.#points, this.#reportsPerPoint] = [[], 1];
    this.#draw();
  }

  add(step: number, loss: number): void {
    if (!(loss > 0 && loss < Infinity)) return;
    const [last, point] = [this.#points.at(-1), { step, loss, count: 1 }];
    if (last && last.count < this.#reportsPerPoint) Object.assign(last, merged(last, point));
    else this.#points.push(point);
    if (this.#points.length >= MOST_POINTS) {
      this.#points = this.#points.flatMap((each, index, all) => (index % 2 ? [merged(all[index - 1], each)] : []));
      this.#reportsPerPoint *= 2;
    }
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw(): void {
    this.#frame = 0;
    const { context, width, height } = fitted(this.#canvas);
    const points = this.#points;
    if (points.length < 2) return;
    const losses = points.map(({ loss }) => loss);
    const [least, most] = [Math.min(...losses) / 1.15, Math.max(...losses) * 1.15];
    const [right, floor, lastStep] = [width - MARGIN.right, height - MARGIN.bottom, points[points.length - 1].step];
    const x = (step: number) => MARGIN.left + ((right - MARGIN.left) * step) / lastStep;
    const y = (loss: number) => floor - ((floor - MARGIN.top) * Math.log(loss / least)) / Math.log(most / least);

    const { color, fontFamily } = getComputedStyle(this.#canvas);
    Object.assign(context, {
      fillStyle: color,
      font: `11px ${fontFamily}`,
      textAlign: "right",
      textBaseline: "middle",
    });
    for (const tick of ticks(least, most)) {
      context.globalAlpha = 0.18;
      context.fillRect(MARGIN.left, Math.round(y(tick)), right - MARGIN.left, 1);
      context.globalAlpha = 1;
      context.fillText(tick < 1e-4 ? tick.toExponential(0) : String(tick), MARGIN.left - 6, y(tick));
    }
    context.fillText(`step ${whole(lastStep)}`, right, height - 7);

    for (const { step, loss } of points) context.lineTo(x(step), y(loss));
    Object.assign(context, { strokeStyle: cssColour(0), lineWidth: 2, lineJoin: "round" }).stroke();
    context.lineTo(right, floor);
    context.lineTo(x(points[0].step), floor);
    const wash = context.createLinearGradient(0, 0, 0, floor);
    wash.addColorStop(0, cssColour(0, 0.25));
    wash.addColorStop(1, cssColour(0, 0.02));
    Object.assign(context, { fillStyle: wash }).fill();
  }
}

function merged(first: Point, second: Point): Point {
  const count = first.count + second.count;
  return { step: second.step, loss: (first.loss * first.count + second.loss * second.count) / count, count };
}

/** A few round numbers between the two. */
function ticks(least: number, most: number): number[] {
  const decades = Math.log10(most / least);
  const digits = decades > 2.2 ? [1] : decades > 0.7 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 6, 8];
  const found = [];
  for (let power = Math.floor(Math.log10(least)); 10 ** power <= most; power += Math.ceil(decades / 6)) {
    found.push(...digits.map((digit) => Number(`${digit}e${power}`)));
  }
  return found.filter((tick) => tick >= least && tick <= most);
}
