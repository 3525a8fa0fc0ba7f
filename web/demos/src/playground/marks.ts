// Draws the points. Each kind has a shape as well as a colour.

import { cssColour } from "../shell/colours.js";
import type { Point } from "./points.js";

export function drawPoints(context: CanvasRenderingContext2D, points: Point[], side: number): void {
  const radius = Math.max(2.6, side / 125);
  Object.assign(context, { strokeStyle: "#ffffffd0", lineWidth: 1, lineJoin: "round" });
  for (const point of points) {
    const [x, y] = [((point.x + 1) * side) / 2, ((point.y + 1) * side) / 2];
    context.beginPath();
    if (point.kind === 0) context.arc(x, y, radius, 0, 2 * Math.PI);
    else if (point.kind === 1) context.rect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
    else for (const corner of [-1.2, 0, 1.2]) context.lineTo(x + corner * radius, y + (corner ? 0.9 : -1.3) * radius);
    context.closePath();
    context.fillStyle = cssColour(point.kind);
    context.fill();
    context.stroke();
  }
}
