// Colours the plane by the likeliest kind. Scores are interpolated, so a coarse grid gives a smooth boundary.

import { COLOURS } from "../shell/colours.js";

const ZOOM = 5;

/** `scores` has three for each point of a `grid` by `grid` square. */
export function shade(scores: Float32Array, grid: number): ImageData {
  const side = ZOOM * grid;
  const image = new ImageData(side, side);
  const places = Float32Array.from({ length: side }, (_, pixel) => (pixel + 0.5) / ZOOM - 0.5);
  const cells = Int32Array.from(places, (place) => Math.min(grid - 2, Math.max(0, Math.floor(place))));
  const line = new Float32Array(3 * grid);
  for (let row = 0, pixel = 0; row < side; row++) {
    const [above, down] = [3 * grid * cells[row], places[row] - cells[row]];
    line.forEach((_, at) => (line[at] = mix(scores[above + at], scores[above + 3 * grid + at], down)));
    for (let column = 0; column < side; column++, pixel += 4) {
      const at = 3 * cells[column];
      const across = places[column] - cells[column];
      const a = mix(line[at], line[at + 3], across);
      const b = mix(line[at + 1], line[at + 4], across);
      const c = mix(line[at + 2], line[at + 5], across);
      const best = Math.max(a, b, c);
      const lead = 2 * best + Math.min(a, b, c) - a - b - c;
      const colour = COLOURS[best === a ? 0 : best === b ? 1 : 2];
      image.data[pixel] = colour[0];
      image.data[pixel + 1] = colour[1];
      image.data[pixel + 2] = colour[2];
      // Clear at the boundary, and stronger where the network is surer.
      image.data[pixel + 3] = 45 * Math.min(1, 6 * lead) + (65 * lead) / (lead + 2);
    }
  }
  return image;
}

const mix = (from: number, to: number, share: number) => from + (to - from) * share;
