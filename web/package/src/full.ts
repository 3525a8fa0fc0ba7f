// The entry point `gradbook/full`.

import { type DeviceInfo, type InitOptions, start } from "./start.js";
import * as relaxed from "./generated/full-relaxed.js";
import * as plain from "./generated/full.js";

export * from "./api.js";
export * as ops from "./generated/full-ops.js";
export * as linalg from "./linalg.js";
export { OnnxModel, type OnnxOptions, type OnnxPort, loadOnnx } from "./onnx.js";

/** Loads the engine and opens a device. Await it before anything else. A second call gives the same device. */
export function init(options: InitOptions = {}): Promise<DeviceInfo> {
  // Bundlers find the modules by these expressions.
  return start(
    true,
    { bindings: plain, fileName: "full.wasm", url: new URL("./wasm/full.wasm", import.meta.url) },
    { bindings: relaxed, fileName: "full-relaxed.wasm", url: new URL("./wasm/full-relaxed.wasm", import.meta.url) },
    options,
  );
}
