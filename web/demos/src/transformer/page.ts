// The transformer's page: the text, the sample that is being written, and the earlier ones.

import { showProblem } from "../shell/controls.js";
import { Demo } from "../shell/demo.js";
import { add, byId, say, whole } from "../shell/dom.js";
import type { Settings, View } from "./worker.js";

const LEAST_CHARACTERS = 50;
const MOST_CHARACTERS = 2_000_000;
const LARGEST_ALPHABET = 5000;
/** The oldest few stay, to show how far it has come. */
const [FIRST_KEPT, MOST_KEPT] = [3, 20];

const [box, sample, history] = [byId<HTMLTextAreaElement>("text"), byId("sample"), byId("history")];
let text = box.defaultValue;
let lastRecorded = "";

function record(written: string, step: number): void {
  if (written === lastRecorded) return;
  lastRecorded = written;
  const item = document.createElement("li");
  add(item, "span", { textContent: `step ${whole(step)}` });
  add(item, "span", { textContent: written });
  history.prepend(item);
  if (history.children.length > MOST_KEPT) history.children[MOST_KEPT - FIRST_KEPT].remove();
}

const demo = new Demo<Settings, View>({
  worker: "transformer-worker.js",
  data: () => ({ text }),
  prepare() {
    history.replaceChildren();
    say("counts", `${whole([...text].length)} characters`);
  },
  draw({ prompt, written, isFinished }, step) {
    sample.replaceChildren();
    add(sample, "b", { textContent: prompt });
    for (const { letter, chance } of written) {
      add(sample, "span", { textContent: letter }).style.opacity = String(0.5 + 0.5 * Math.sqrt(chance));
    }
    sample.scrollTop = sample.scrollHeight;
    if (isFinished) record(sample.textContent, step);
  },
});

function faultOf(offered: string): string | undefined {
  if (offered.length > MOST_CHARACTERS) return `at most ${whole(MOST_CHARACTERS)} characters`;
  if ([...offered].length < LEAST_CHARACTERS) return `at least ${LEAST_CHARACTERS} characters`;
  return new Set(offered).size > LARGEST_ALPHABET
    ? `at most ${whole(LARGEST_ALPHABET)} different characters`
    : undefined;
}

function learn(): void {
  const fault = faultOf(box.value);
  if (fault) return showProblem(`The text must have ${fault}. The last one is still being learned.`);
  text = box.value;
  demo.reset();
}

byId("learn").onclick = learn;
box.oninput = (event) => (event as InputEvent).inputType === "insertFromPaste" && learn();
demo.start();
