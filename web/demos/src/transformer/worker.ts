// Trains on random stretches of the text, and writes a few more characters at each view.

import { dispose, losses, optim, scope, tensor } from "gradbook";
import type { CommonSettings } from "../shell/messages.js";
import { train } from "../shell/trainer.js";
import { CONTEXT, Transformer } from "./model.js";

export interface Settings extends CommonSettings {
  text: string;
  prompt: string;
  temperature: number;
  depth: number;
  width: number;
}

export interface View {
  /** Without the characters that the text lacks. */
  prompt: string;
  written: { letter: string; chance: number }[];
  isFinished: boolean;
}

const BATCH = 16;
const SAMPLE_LENGTH = 200;
const LETTERS_PER_VIEW = 6;

/** Gives a position, with a chance in proportion to its weight. */
function draw(weights: Float32Array): number {
  let left = Math.random() * weights.reduce((sum, weight) => sum + weight);
  return Math.max(
    0,
    weights.findIndex((weight) => (left -= weight) < 0),
  );
}

train<Settings, View>((first) => {
  let settings = first;
  const alphabet = [...new Set(settings.text)];
  const numbers = new Map(alphabet.map((letter, number) => [letter, number]));
  const encode = (text: string) => [...text].flatMap((letter) => numbers.get(letter) ?? []);
  const text = Int32Array.from(encode(settings.text));
  const model = new Transformer(alphabet.length, settings.width, settings.depth);
  const optimizer = new optim.AdamW(model, { learningRate: settings.learningRate, clipNorm: 1 });
  let written: View["written"] = [];
  let hasTrainedSinceWriting = false;

  function stretches(starts: number[]) {
    const letters = new Int32Array(BATCH * CONTEXT);
    starts.forEach((start, row) => letters.set(text.subarray(start, start + CONTEXT), row * CONTEXT));
    return tensor(letters, [BATCH, CONTEXT]);
  }

  async function writeLetter(): Promise<void> {
    const known = encode(settings.prompt + written.map(({ letter }) => letter).join("")).slice(-CONTEXT);
    if (known.length === 0) known.push(text[0]);
    // Padding keeps to one shape, and so to one plan. Causal attention never looks at it.
    const padded = new Int32Array(CONTEXT);
    padded.set(known);
    using all = scope(() => model.forward(tensor(padded, [1, CONTEXT])).softmax());
    const chances = ((await all.data()) as Float32Array)
      .subarray((known.length - 1) * alphabet.length)
      .subarray(0, alphabet.length);
    const best = Math.max(...chances);
    const chosen = draw(chances.map((chance) => (chance / best) ** (1 / settings.temperature)));
    written.push({ letter: alphabet[chosen], chance: chances[chosen] });
  }

  return {
    optimizer,
    adjust(changed) {
      if (changed.prompt !== settings.prompt || changed.temperature !== settings.temperature) written = [];
      settings = changed;
    },
    step() {
      hasTrainedSinceWriting = true;
      const starts = Array.from({ length: BATCH }, () => Math.floor(Math.random() * (text.length - CONTEXT)));
      const next = starts.map((start) => start + 1);
      return optimizer.step(() => losses.crossEntropy(model.forward(stretches(starts)), stretches(next)));
    },
    async view() {
      if (written.length === SAMPLE_LENGTH && hasTrainedSinceWriting) written = [];
      hasTrainedSinceWriting = false;
      const length = Math.min(SAMPLE_LENGTH, written.length + LETTERS_PER_VIEW);
      while (written.length < length) await writeLetter();
      const prompt = encode(settings.prompt)
        .map((number) => alphabet[number])
        .join("");
      return { prompt, written, isFinished: written.length === SAMPLE_LENGTH };
    },
    isViewUnfinished: () => written.length < SAMPLE_LENGTH,
    dispose: () => dispose([optimizer, model]),
  };
});
