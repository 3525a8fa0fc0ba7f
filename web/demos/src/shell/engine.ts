// Starts gradbook in a demo's worker.

import { init } from "gradbook";
import type { CommonSettings } from "./messages.js";

export async function startEngine(device: CommonSettings["device"]) {
  const { backend, description } = await init({ device, wasmUrl: (file) => new URL(`wasm/${file}`, location.href) });
  const kind = backend === "cpu" ? "CPU" : "WebGPU";
  return { backend, description, name: description.startsWith(kind) ? description : `${kind}: ${description}` };
}
