// The neural field's page: takes a picture that is chosen, dropped or pasted, and shows the network's copy.

import { contextOf, putPixels } from "../shell/canvas.js";
import { showProblem } from "../shell/controls.js";
import { Demo } from "../shell/demo.js";
import { byId, say, whole } from "../shell/dom.js";
import { drawScene } from "./scene.js";
import type { Settings, View } from "./worker.js";

/** A picture is scaled so that its longer side has this many pixels. */
const SIDE = 192;

const [target, chooser] = [byId<HTMLCanvasElement>("target"), byId<HTMLInputElement>("file")];
const context = contextOf(target);
let picture: ImageData;

function setPicture(width: number, height: number, paint: () => void): void {
  Object.assign(target, { width, height });
  // What is transparent is learned as white.
  Object.assign(context, { fillStyle: "#fff", imageSmoothingQuality: "high" }).fillRect(0, 0, width, height);
  paint();
  picture = context.getImageData(0, 0, width, height);
  say("size", `${width} × ${height}`);
}

const demo = new Demo<Settings, View>({
  worker: "field-worker.js",
  data: () => ({ picture }),
  draw({ painted, quality, weights }) {
    putPixels(painted, byId("painted"));
    say("quality", `PSNR ${quality.toFixed(1)} dB`);
    say("weights", `${whole(weights)} weights stand for ${whole(3 * painted.width * painted.height)} colour values.`);
  },
});

async function learn(file: File | undefined): Promise<void> {
  if (!file) return;
  const bitmap = await createImageBitmap(file).catch(() => undefined);
  if (!bitmap) return showProblem(`${file.name} is not a picture that this browser can read. Try a JPEG, PNG or WebP.`);
  const scale = SIDE / Math.max(bitmap.width, bitmap.height);
  const [width, height] = [bitmap.width, bitmap.height].map((length) => Math.max(1, Math.round(length * scale)));
  setPicture(width, height, () => context.drawImage(bitmap, 0, 0, width, height));
  bitmap.close();
  demo.reset();
}

const showDropping = (isOver: boolean) => document.body.toggleAttribute("data-dropping", isOver);

byId("choose").onclick = () => chooser.click();
chooser.onchange = () => learn(chooser.files?.[0]).finally(() => (chooser.value = ""));
document.onpaste = (event) => learn(event.clipboardData?.files[0]);
document.ondragleave = () => void showDropping(false);
document.ondragover = (event) => {
  event.preventDefault();
  showDropping(true);
};
document.ondrop = (event) => {
  event.preventDefault();
  showDropping(false);
  void learn(event.dataTransfer?.files[0]);
};

setPicture(SIDE, SIDE, () => drawScene(context, SIDE, SIDE));
demo.start();
