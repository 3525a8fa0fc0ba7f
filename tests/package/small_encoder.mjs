// Writes an encoder of the example's form that is only a table of word vectors, so that the test downloads nothing.

import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { tableModel } from "./checks/table_model.mjs";

/** Gives each word of `text` an axis of its own. */
export function writeSmallEncoder(folder, text) {
  const words = ["[UNK]", ...new Set(text.toLowerCase().match(/[a-z]+/g))];
  const model = tableModel(words.length, ["input_ids", "attention_mask", "token_type_ids"], "last_hidden_state");
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: "Lowercase" },
    pre_tokenizer: { type: "BertPreTokenizer" },
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      vocab: Object.fromEntries(words.map((word, id) => [word, id])),
    },
    post_processor: null,
    decoder: null,
  };
  mkdirSync(path.join(folder, "onnx"), { recursive: true });
  writeFileSync(path.join(folder, "onnx/model.onnx"), model);
  writeFileSync(path.join(folder, "tokenizer.json"), JSON.stringify(tokenizer));
  writeFileSync(path.join(folder, "tokenizer_config.json"), "{}");
}
