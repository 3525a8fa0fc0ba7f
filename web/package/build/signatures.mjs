// Writes the operators' TypeScript functions, from the registries inside the built wasm modules.

import { readFile, writeFile } from "node:fs/promises";

const GENERATED = new URL("../src/generated/", import.meta.url);

const TYPES = {
  Tensor: "Operand",
  Tensors: "readonly Tensor[]",
  Bool: "boolean",
  Int: "number",
  Ints: "readonly number[]",
  Float: "number",
  Scalar: "number",
  Text: "string",
  DType: 'import("../dtype.js").DType',
};

const HEADER = `// Generated from the core's registry by build/signatures.mjs.

import { callOne, callSeveral } from "../call.js";
import type { Operand, Tensor } from "../tensor.js";
`;

const camel = (name) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());

async function registry(name) {
  const engine = await import(new URL(`${name}.js`, GENERATED).href);
  engine.initSync({ module: await readFile(new URL(`../../../lib/wasm/${name}.wasm`, import.meta.url)) });
  // A program has one device, so an operator that only moves between them has no use.
  return engine.registry().filter(([operator]) => operator !== "to_device");
}

function definition([name, doc, onHost, several, parameters]) {
  const given = parameters.filter(([, kind]) => kind !== "Device");
  const typed = given.map(([word, kind, optional]) => `${camel(word)}: ${TYPES[kind]}${optional ? " | null" : ""}`);
  const reads = onHost && given.some(([, kind]) => kind === "Tensor");
  const words = [...given.map(([word]) => word), name];
  const notes = [
    doc.replace(/`(\w+)`/g, (code, word) => (words.includes(word) ? camel(code) : code)),
    reads ? "It reads its operands, so on a GPU it is called through `onHost`." : "",
  ];
  const comment = notes.join(" ").trim().replaceAll("*/", "* /");
  return `${comment && `\n/** ${comment} */`}
export function ${camel(name)}(${typed.join(", ")}): ${several ? "Tensor[]" : "Tensor"} {
  return ${several ? "callSeveral" : "callOne"}("${name}", [${given.map(([word]) => camel(word)).join(", ")}]);
}
`;
}

const [small, full] = [await registry("arrays"), await registry("full")];
const rest = full.filter(([name]) => !small.some(([known]) => known === name));
await writeFile(new URL("ops.ts", GENERATED), HEADER + small.map(definition).join(""));
await writeFile(
  new URL("full-ops.ts", GENERATED),
  `${HEADER}\nexport * from "./ops.js";\n${rest.map(definition).join("")}`,
);
