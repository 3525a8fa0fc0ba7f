// A linear head on the encoder's vectors, which saves its progress and resumes from it.

import {
  type Tensor,
  batches,
  concat,
  dispose,
  losses,
  nextTask,
  nn,
  optim,
  restore,
  save,
  scope,
  tensor,
} from "gradbook/full";
import type { Encode } from "./encoder.ts";

const TEXTS_AT_ONCE = 8;

export interface Example {
  label: string;
  text: string;
}

export type Progress =
  { stage: "encoding"; done: number; total: number } | { stage: "training"; done: number; total: number; loss: number };

/** Other examples or another encoder get a checkpoint of their own. */
async function checkpointUrl(encoderUrl: string, examples: Example[]): Promise<string> {
  const digest = await crypto.subtle.digest(
    "SHA-256",
    new TextEncoder().encode(JSON.stringify([encoderUrl, examples])),
  );
  return `/head-${new Uint32Array(digest).join("-")}.safetensors`;
}

async function encodeAll(
  encode: Encode,
  texts: string[],
  signal: AbortSignal,
  report: (progress: Progress) => void,
): Promise<Tensor> {
  const parts: Tensor[] = [];
  try {
    for (let done = 0; done < texts.length; done += TEXTS_AT_ONCE) {
      report({ stage: "encoding", done, total: texts.length });
      parts.push(encode(texts.slice(done, done + TEXTS_AT_ONCE)));
      // Work is done when it is read, and this is what makes the progress true.
      await parts.at(-1)!.data();
      await nextTask();
      signal.throwIfAborted();
    }
    return concat(parts);
  } finally {
    dispose(parts);
  }
}

export class Classifier {
  readonly labels: string[];
  /** All that a checkpoint holds. */
  readonly state: { head: nn.Linear; optimizer: optim.Adam; epoch: number };

  private constructor(
    private readonly encode: Encode,
    private readonly examples: Example[],
    readonly checkpoint: string,
  ) {
    this.labels = [...new Set(examples.map(({ label }) => label))];
    const head = scope(() => new nn.Linear(encode([""]).shape[1], this.labels.length));
    this.state = { head, optimizer: new optim.Adam(head, { learningRate: 0.02 }), epoch: 0 };
  }

  /** Takes up where an earlier visit stopped, if one did. */
  static async open(encode: Encode, encoderUrl: string, examples: Example[]): Promise<Classifier> {
    const classifier = new Classifier(encode, examples, await checkpointUrl(encoderUrl, examples));
    const saved = await caches.match(classifier.checkpoint);
    if (saved) restore(await saved.arrayBuffer(), classifier.state);
    return classifier;
  }

  /** It saves after each epoch, so neither the signal nor a closed tab loses more than one. */
  async train(epochs: number, signal: AbortSignal, report: (progress: Progress) => void): Promise<void> {
    const { state, examples } = this;
    const checkpoints = await caches.open("checkpoints");
    using vectors = await encodeAll(
      this.encode,
      examples.map(({ text }) => text),
      signal,
      report,
    );
    using classes = tensor(examples.map(({ label }) => this.labels.indexOf(label)));
    while (state.epoch < epochs) {
      let loss = 0;
      for (const batch of batches({ vectors, classes }, { shuffle: true })) {
        const mean = state.optimizer.step(() => losses.crossEntropy(state.head.forward(batch.vectors), batch.classes));
        loss += ((await mean.item()) * batch.classes.size) / examples.length;
      }
      state.epoch++;
      await checkpoints.put(this.checkpoint, new Response(await save(state)));
      report({ stage: "training", done: state.epoch, total: epochs, loss });
      signal.throwIfAborted();
    }
  }

  async classify(text: string): Promise<{ label: string; chance: number }> {
    using chances = scope(() => this.state.head.forward(this.encode([text])).softmax());
    const [row] = await chances.array<number[][]>();
    const chance = Math.max(...row);
    return { label: this.labels[row.indexOf(chance)], chance };
  }
}
