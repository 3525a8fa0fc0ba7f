// Drawing on a canvas by mouse, touch or keyboard.

/** From 0 to 1, from the top left. */
export type Spot = readonly [x: number, y: number];

const KEY_STEP = 1 / 28;
const ARROWS: Record<string, Spot> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value: number) => Math.min(1, Math.max(0, value));

/** At the start of a stroke, `from` is `to`. */
export function followPen(canvas: HTMLCanvasElement, stroke: (from: Spot, to: Spot) => void): void {
  const marker = Object.assign(document.createElement("span"), { className: "pen" });
  canvas.after(marker);
  canvas.tabIndex = 0;
  let spot: Spot = [0.5, 0.5];
  let isDown = false;

  const move = (to: Spot, down: boolean) => {
    const from = spot;
    spot = [clamp(to[0]), clamp(to[1])];
    if (down) stroke(isDown ? from : spot, spot);
    isDown = down;
    marker.classList.toggle("down", down);
    marker.style.left = `${canvas.offsetLeft + spot[0] * canvas.clientWidth}px`;
    marker.style.top = `${canvas.offsetTop + spot[1] * canvas.clientHeight}px`;
  };
  const spotOf = (event: PointerEvent): Spot => [
    event.offsetX / canvas.clientWidth,
    event.offsetY / canvas.clientHeight,
  ];

  canvas.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    canvas.setPointerCapture(event.pointerId);
    isDown = false;
    move(spotOf(event), true);
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && move(spotOf(event), true);
  canvas.onpointerup = canvas.onpointercancel = canvas.onblur = canvas.onfocus = () => move(spot, false);
  canvas.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (arrow) move([spot[0] + KEY_STEP * arrow[0], spot[1] + KEY_STEP * arrow[1]], isDown);
    else if (event.key === " " || event.key === "Enter") move(spot, !isDown);
    else return;
    event.preventDefault();
  };
}
