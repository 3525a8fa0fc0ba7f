// Turns sentences into vectors, with a pretrained ONNX encoder and its tokenizer.

import { Tokenizer } from "@huggingface/tokenizers";
import { type Tensor, loadOnnx, scope, tensor } from "gradbook/full";

/** The most tokens that the encoder was trained on. */
const LONGEST = 256;

export type Encode = (texts: string[]) => Tensor;

/** Files come from the browser's cache after the first visit. */
async function download(url: URL, signal: AbortSignal): Promise<Response> {
  const cache = await caches.open("encoders");
  const known = await cache.match(url);
  if (known) return known;
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  // A full cache only means another download next time.
  await cache.put(url, response.clone()).catch(() => {});
  return response;
}

export async function loadEncoder(folder: string, signal: AbortSignal): Promise<Encode> {
  const file = (name: string): Promise<Response> => download(new URL(name, folder), signal);
  const [graph, vocabulary, settings] = await Promise.all([
    file("onnx/model.onnx").then((response) => response.arrayBuffer()),
    file("tokenizer.json").then((response) => response.json()),
    file("tokenizer_config.json").then((response) => response.json()),
  ]);
  const tokenizer = new Tokenizer(vocabulary, settings);
  const model = loadOnnx(graph).freeze();

  return (texts) =>
    scope(() => {
      const rows = texts.map((text) => tokenizer.encode(text).ids.slice(0, LONGEST));
      const length = Math.max(...rows.map((ids) => ids.length));
      const padded = (value: (id: number) => number): Tensor =>
        tensor(rows.map((ids) => Array.from({ length }, (_, at) => (at < ids.length ? value(ids[at]) : 0))));
      const mask = padded(() => 1);
      const { last_hidden_state: states } = model.run({
        input_ids: padded((id) => id),
        attention_mask: mask,
        token_type_ids: padded(() => 0),
      });
      const totals = states.mul(mask.expandDims(-1)).sum(1);
      return totals.div(totals.norm(1, true));
    });
}
