// The picture that the neural field starts with: a sunset over hills and a lake.

const RIDGES = [
  { colour: "#b4508f", level: 0.5, height: 0.075, waves: 9 },
  { colour: "#6a3287", level: 0.58, height: 0.06, waves: 13 },
  { colour: "#2c1e5c", level: 0.66, height: 0.035, waves: 7 },
];

export function drawScene(context: CanvasRenderingContext2D, width: number, height: number): void {
  const fill = (style: string | CanvasGradient, outline: () => void) => {
    context.fillStyle = style;
    context.beginPath();
    outline();
    context.fill();
  };
  const fade = (from: number, to: number, colours: string[]) => {
    const gradient = context.createLinearGradient(0, from * height, 0, to * height);
    colours.forEach((colour, index) => gradient.addColorStop(index / (colours.length - 1), colour));
    return gradient;
  };
  const polygon = (corners: number[][]) => () => corners.forEach(([x, y]) => context.lineTo(x * width, y * height));
  const sunX = 0.64 * width;

  fill(fade(0, 0.55, ["#1b2a78", "#8a4aa8", "#f4747a", "#ffd07a"]), () => context.rect(0, 0, width, height));
  fill("#fff3c4", () => context.arc(sunX, 0.39 * height, 0.12 * height, 0, 2 * Math.PI));
  for (const { colour, level, height: rise, waves } of RIDGES) {
    const ridge = Array.from({ length: 101 }, (_, index) => {
      const x = index / 100;
      return [x, level + rise * (0.7 * Math.sin(waves * x + 9 * level) + 0.3 * Math.sin(2.7 * waves * x))];
    });
    fill(colour, polygon([...ridge, [1, 1], [0, 1]]));
  }
  fill(fade(0.72, 1, ["#f08a78", "#5a3d96", "#16205c"]), () => context.rect(0, 0.72 * height, width, height));
  for (let ripple = 0; ripple < 6; ripple++) {
    const reach = (0.13 - 0.017 * ripple) * height;
    fill("#ffe2a0", () =>
      context.roundRect(sunX - reach, (0.745 + 0.038 * ripple) * height, 2 * reach, 0.014 * height, 9),
    );
  }
  const boat = (corners: number[][]) => polygon(corners.map(([x, y]) => [0.26 + (x * height) / width, y]));
  fill(
    "#fff8ee",
    boat([
      [0, 0.6],
      [0, 0.84],
      [-0.11, 0.84],
    ]),
  );
  fill(
    "#37d0c0",
    boat([
      [0.015, 0.66],
      [0.015, 0.84],
      [0.09, 0.84],
    ]),
  );
  fill(
    "#120f33",
    boat([
      [-0.13, 0.855],
      [0.12, 0.855],
      [0.08, 0.9],
      [-0.09, 0.9],
    ]),
  );
}
