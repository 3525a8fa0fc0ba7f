// The page's controls. `?encoder=URL` names another folder with the same files as the default one.

import type { Example, Progress } from "./classifier.ts";
import type { Job, Reply, Result } from "./worker.ts";

const DEFAULT_ENCODER = "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/";

const encoderUrl = new URL(new URLSearchParams(location.search).get("encoder") ?? DEFAULT_ENCODER, location.href).href;
const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
const element = <Kind extends HTMLElement = HTMLInputElement>(id: string): Kind => document.getElementById(id) as Kind;

function submit(job: Job, signal?: AbortSignal, onProgress?: (progress: Progress) => void): Promise<Result> {
  const { port1, port2 } = new MessageChannel();
  signal?.addEventListener("abort", () => port1.postMessage("abort"));
  worker.postMessage(job, [port2]);
  return new Promise<Result>((resolve, reject) => {
    port1.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("progress" in data) onProgress?.(data.progress);
      else if ("result" in data) resolve(data.result);
      else reject(data.error);
    };
  }).finally(() => port1.close());
}

function examples(): Example[] {
  const lines = element("examples")
    .value.split("\n")
    .filter((line) => line.trim());
  if (lines.length === 0) throw new Error("there are no examples");
  return lines.map((line) => {
    const colon = line.indexOf(":");
    if (colon < 1) throw new Error(`"${line}" has no label`);
    return { label: line.slice(0, colon).trim(), text: line.slice(colon + 1).trim() };
  });
}

function show(progress: Progress): void {
  const { done, total } = progress;
  element<HTMLProgressElement>("progress").value = done / total;
  element("status").value =
    progress.stage === "encoding" ? `Encoded ${done} of ${total}` : `Epoch ${done}, loss ${progress.loss.toFixed(4)}`;
}

element("train").onclick = async () => {
  const controller = new AbortController();
  element("stop").onclick = () => controller.abort();
  [element("train").disabled, element("stop").disabled] = [true, false];
  element("status").value = "Loading the encoder";
  try {
    const job = { encoderUrl, examples: examples(), epochs: element("epochs").valueAsNumber };
    const { epoch, file } = await submit(job, controller.signal, show);
    const link = element<HTMLAnchorElement>("download");
    URL.revokeObjectURL(link.href);
    Object.assign(link, { href: URL.createObjectURL(new Blob([file])), hidden: false });
    element("status").value = `Trained for ${epoch} epochs`;
  } catch (error) {
    element("status").value = controller.signal.aborted ? `Stopped. ${element("status").value}` : String(error);
  }
  [element("train").disabled, element("stop").disabled] = [false, true];
};

element("ask").onsubmit = async (event) => {
  event.preventDefault();
  element("answer").value = "…";
  try {
    const { epoch, guess } = await submit({ encoderUrl, examples: examples(), text: element("message").value });
    element("answer").value = `${guess!.label}, ${Math.round(100 * guess!.chance)}% sure after ${epoch} epochs`;
  } catch (error) {
    element("answer").value = String(error);
  }
};

// The checkpoint belongs to the examples, so they too must outlast a reload.
element("examples").value = localStorage.getItem("examples") ?? element("examples").value;
element("examples").oninput = () => localStorage.setItem("examples", element("examples").value);
