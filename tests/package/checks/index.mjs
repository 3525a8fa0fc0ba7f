// Every check of the API, by name. They run in Node, and in Chromium on the CPU and on WebGPU.

import full from "./full.mjs";
import lifetimes from "./lifetimes.mjs";
import tensors from "./tensors.mjs";
import training from "./training.mjs";

export { init } from "gradbook/full";
export const checks = { ...tensors, ...training, ...lifetimes, ...full };
