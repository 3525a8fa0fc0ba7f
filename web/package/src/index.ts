// The entry point `gradbook`.

import { type DeviceInfo, type InitOptions, start } from "./start.js";
import * as relaxed from "./generated/arrays-relaxed.js";
import * as plain from "./generated/arrays.js";

export * from "./api.js";
export * as ops from "./generated/ops.js";

/** Loads the engine and opens a device. Await it before anything else. A second call gives the same device. */
export function init(options: InitOptions = {}): Promise<DeviceInfo> {
  // Bundlers find the modules by these expressions.
  return start(
    false,
    { bindings: plain, fileName: "arrays.wasm", url: new URL("./wasm/arrays.wasm", import.meta.url) },
    { bindings: relaxed, fileName: "arrays-relaxed.wasm", url: new URL("./wasm/arrays-relaxed.wasm", import.meta.url) },
    options,
  );
}
