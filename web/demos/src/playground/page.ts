// The playground's page: the plane that is drawn on, and the hidden units.

import { drawTiles, fitted, keepDrawn, putPixels } from "../shell/canvas.js";
import { Demo } from "../shell/demo.js";
import { byId, percent, say } from "../shell/dom.js";
import { followPen } from "../shell/pen.js";
import { drawPoints } from "./marks.js";
import { type Point, makePoints } from "./points.js";
import type { Settings, View } from "./worker.js";

const MOST_POINTS = 2000;
/** Between the points of one stroke. */
const SPACING = 0.06;

const plane = byId<HTMLCanvasElement>("plane");
const regions = document.createElement("canvas");
let points: Point[] = [];
let recipe = "";

function drawPlane(): void {
  const { context, width } = fitted(plane);
  context.drawImage(regions, 0, 0, width, width);
  drawPoints(context, points, width);
}

const demo = new Demo<Settings, View>({
  worker: "playground-worker.js",
  data: () => ({ points }),
  prepare({ pattern, noise }) {
    // Points that the visitor has added outlive a change of the network.
    const wanted = pattern === "own" ? pattern : `${pattern} ${noise}`;
    if (wanted !== recipe) points = makePoints(pattern, noise);
    recipe = wanted;
    drawPlane();
  },
  draw(view) {
    putPixels(view.regions, regions);
    drawPlane();
    drawTiles(byId("units"), view.units);
    say("accuracy", `${percent(view.accuracy)} of ${points.length} points right`);
  },
});

followPen(plane, (from, to) => {
  const kind = Number(byId("brush").querySelector<HTMLInputElement>(":checked")?.value);
  const [point, last] = [{ x: 2 * to[0] - 1, y: 2 * to[1] - 1, kind }, points[points.length - 1]];
  if (from !== to && Math.hypot(point.x - last.x, point.y - last.y) < SPACING) return;
  points = [...points, point].slice(-MOST_POINTS);
  drawPlane();
  demo.change();
});

keepDrawn(plane, drawPlane);
demo.start();
