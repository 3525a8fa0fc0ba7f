// LeNet's page: the pad and its verdict, the confusion matrix, and the filters.

import { drawTiles } from "../shell/canvas.js";
import { showProblem } from "../shell/controls.js";
import { Demo } from "../shell/demo.js";
import { add, byId, percent, say, setShare } from "../shell/dom.js";
import { AREA, KINDS, fashionPicture, fetchFashion } from "./fashion.js";
import { Pad } from "./pad.js";
import type { Settings, View } from "./worker.js";

const chanceRows = KINDS.map((kind) => {
  const row = add(byId("chances"), "li", { textContent: kind });
  return { row, meter: add(row, "div", { className: "meter", role: "meter", ariaLabel: kind }) };
});

const table = byId<HTMLTableElement>("confusion");
const heads = table.createTHead().insertRow();
add(heads, "th", { textContent: "guess →" });
for (const kind of KINDS) add(add(heads, "th", { scope: "col" }), "span", { textContent: kind });
const body = table.createTBody();
const cells = KINDS.map((truth) => {
  const row = body.insertRow();
  add(row, "th", { scope: "row", textContent: truth });
  return KINDS.map((guess) => add(row, "td", { className: guess === truth ? "right" : "" }));
});

function drawChances(chances: Float32Array): void {
  const best = chances.indexOf(Math.max(...chances));
  chanceRows.forEach(({ row, meter }, kind) => {
    row.ariaCurrent = kind === best ? "true" : null;
    meter.ariaValueNow = (100 * chances[kind]).toFixed();
    setShare(meter, chances[kind]);
  });
  say("guess", best < 0 ? "" : `${KINDS[best]}, ${percent(chances[best])}`);
}

function drawConfusion(confusion: Int32Array): void {
  let [right, all] = [0, 0];
  cells.forEach((row, truth) => {
    const counts = confusion.subarray(truth * KINDS.length, (truth + 1) * KINDS.length);
    const total = counts.reduce((sum, count) => sum + count);
    row.forEach((cell, guess) => {
      const share = counts[guess] / total;
      cell.textContent = counts[guess] ? String(counts[guess]) : "";
      cell.classList.toggle("strong", share > 0.6);
      // The root makes rare mistakes visible.
      setShare(cell, guess === truth ? share : 0.8 * Math.sqrt(share));
    });
    [right, all] = [right + counts[truth], all + total];
  });
  say("accuracy", `${percent(right / all)} right`);
}

const pad = new Pad(byId("pad"), () => demo.change());

const demo: Demo<Settings, View> = new Demo<Settings, View>({
  worker: "lenet-worker.js",
  data: () => ({ drawing: pad.levels() }),
  draw(view) {
    drawChances(view.chances);
    drawConfusion(view.confusion);
    drawTiles(byId("filters"), view.filters);
    drawTiles(byId("maps"), view.maps);
  },
});

const examples = fetchFashion("t10k-images");
let examplesShown = 0;

const showExample = () =>
  examples.then(
    (images) => pad.show(fashionPicture(images, examplesShown++ % (images.length / AREA))),
    (error) => showProblem(`The test pictures cannot be shown: ${error.message}`),
  );

byId("clear").onclick = () => pad.show();
byId("example").onclick = showExample;
demo.start();
void showExample();
