// Draws the picture on each card of the gallery, from what its demo starts with.

import { drawScene } from "../field/scene.js";
import { fashionPicture, fetchFashion } from "../lenet/fashion.js";
import { drawPoints } from "../playground/marks.js";
import { makePoints } from "../playground/points.js";
import { shade } from "../playground/shading.js";
import { fitted, keepDrawn, putPixels } from "../shell/canvas.js";
import { cssColour } from "../shell/colours.js";
import { byId } from "../shell/dom.js";

type Painter = (context: CanvasRenderingContext2D, width: number, height: number) => void;

function illustrate(demo: string, paint: Painter): void {
  const canvas = byId<HTMLCanvasElement>(demo);
  keepDrawn(canvas, () => {
    const { context, width, height } = fitted(canvas);
    paint(context, width, height);
  });
}

const GRID = 80;
const spiral = makePoints("spiral", 0.015);
const nearness = Float32Array.from({ length: 3 * GRID * GRID }, (_, index) => {
  const cell = Math.floor(index / 3);
  const [x, y] = [cell % GRID, Math.floor(cell / GRID)].map((place) => (2 * place + 1) / GRID - 1);
  const arm = (index % 3) / 3 + (0.9 * (Math.hypot(x, y) - 0.08)) / 0.82;
  return 4 * Math.cos(Math.atan2(y, x) - 2 * Math.PI * arm);
});
const regions = putPixels(shade(nearness, GRID));

illustrate("playground", (context, width, height) => {
  context.translate(0, (height - width) / 2);
  context.drawImage(regions, 0, 0, width, width);
  drawPoints(context, spiral, width);
});

illustrate("transformer", (context, width, height) => {
  const lines = [
    "Tq;hk,e wzo.rrb aT!mu ekx nw",
    "The she ond tor the wand hen",
    "The fox sad to the rive, and",
    "The fox asked the river why",
  ];
  const { color } = getComputedStyle(context.canvas);
  context.font = `${height / 8.6}px Charter, "Iowan Old Style", Georgia, serif`;
  lines.forEach((line, row) => {
    Object.assign(context, { fillStyle: row === 3 ? cssColour(0) : color, globalAlpha: 0.22 + 0.26 * row });
    context.fillText(line, 0.07 * width, height * (0.25 + 0.19 * row), 0.86 * width);
  });
});

illustrate("field", (context, width, height) => {
  drawScene(context, width, height);
  // From coarse to fine, as the network learns it.
  context.imageSmoothingEnabled = false;
  for (const [columns, share] of [
    [120, 0.6],
    [48, 0.375],
  ]) {
    const small = Object.assign(document.createElement("canvas"), { width: columns, height: columns / 2 });
    drawScene(small.getContext("2d") as CanvasRenderingContext2D, columns, columns / 2);
    context.drawImage(small, 0, 0, columns * share, columns / 2, 0, 0, width * share, height);
  }
});

illustrate("benchmark", (context, width, height) => {
  [0.35, 0.8, 0.5, 0.62, 0.22, 0.86].forEach((length, row) => {
    const top = height * (0.15 + 0.1 * row + 0.06 * Math.floor(row / 2));
    context.fillStyle = cssColour(2 * (row % 2));
    context.beginPath();
    context.roundRect(0.07 * width, top, length * width, 0.07 * height, height);
    context.fill();
  });
});

const images = await fetchFashion("t10k-images");
illustrate("lenet", (context, width, height) => {
  const pitch = width / 8.4;
  context.fillRect(0, 0, width, height);
  for (let index = 0; index < 32; index++) {
    const [x, y] = [(0.28 + (index % 8)) * pitch, (0.18 + Math.floor(index / 8)) * pitch];
    context.drawImage(putPixels(fashionPicture(images, index)), x, y, 0.84 * pitch, 0.84 * pitch);
  }
});
