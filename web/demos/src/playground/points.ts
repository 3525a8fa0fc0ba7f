// The playground's patterns of points, in a square from -1 to 1.

export interface Point {
  x: number;
  y: number;
  /** 0, 1 or 2. */
  kind: number;
}

const polar = (radius: number, turns: number, kind: number): Point => {
  return { x: radius * Math.cos(2 * Math.PI * turns), y: radius * Math.sin(2 * Math.PI * turns), kind };
};

/** `along` goes from 0 to 1 as `index` counts the points. */
const PATTERNS = {
  spiral: (index: number, along: number) => polar(0.08 + 0.82 * along, (index % 3) / 3 + 0.9 * along, index % 3),
  rings: (index: number) => polar(0.15 + 0.33 * (index % 3), Math.random(), index % 3),
  moons(index: number, along: number) {
    const { x, y, kind } = polar(0.55, (along + (index % 2)) / 2, index % 2);
    return { x: x + (kind ? 0.28 : -0.28), y: y + (kind ? 0.14 : -0.14), kind };
  },
  squares() {
    const [column, row] = [Math.floor(4 * Math.random()), Math.floor(4 * Math.random())];
    const within = (cell: number) => 0.46 * (cell - 1.5) + 0.36 * (Math.random() - 0.5);
    return { x: within(column), y: within(row), kind: (column + row) % 2 };
  },
  own: (index: number) => polar(0.5, index / 3, index),
};

export type Pattern = keyof typeof PATTERNS;

export function makePoints(pattern: Pattern, noise: number): Point[] {
  const count = pattern === "own" ? 3 : 300;
  const jitter = () => noise * Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
  return Array.from({ length: count }, (_, index) => {
    const { x, y, kind } = PATTERNS[pattern](index, index / count);
    return { x: x + jitter(), y: y + jitter(), kind };
  });
}
