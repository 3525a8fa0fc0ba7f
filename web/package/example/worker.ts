// Runs the classifier off the page's thread. A signal cannot be posted, so an "abort" message stands for it.

import { dispose, init, save } from "gradbook/full";
import { Classifier, type Example, type Progress } from "./classifier.ts";
import { type Encode, loadEncoder } from "./encoder.ts";

export type Job = { encoderUrl: string; examples: Example[] } & ({ epochs: number } | { text: string });
export type Result = { epoch: number; file: Uint8Array<ArrayBuffer>; guess?: { label: string; chance: number } };
export type Reply = { progress: Progress } | { result: Result } | { error: unknown };

let encode: Encode | undefined;
/** Jobs take turns, so that a question sees a finished checkpoint. */
let lastJob = Promise.resolve();

async function run(job: Job, signal: AbortSignal, reply: (message: Reply) => void): Promise<void> {
  await init();
  encode ??= await loadEncoder(job.encoderUrl, signal);
  const classifier = await Classifier.open(encode, job.encoderUrl, job.examples);
  const { state } = classifier;
  try {
    if ("epochs" in job) await classifier.train(job.epochs, signal, (progress) => reply({ progress }));
    const guess = "text" in job ? await classifier.classify(job.text) : undefined;
    reply({ result: { epoch: state.epoch, file: await save(state.head), guess } });
  } finally {
    dispose(state);
  }
}

onmessage = ({ data: job, ports: [port] }: MessageEvent<Job>) => {
  const controller = new AbortController();
  port.onmessage = () => controller.abort();
  const reply = (message: Reply): void => port.postMessage(message);
  lastJob = lastJob.then(() => run(job, controller.signal, reply)).catch((error: unknown) => reply({ error }));
};
