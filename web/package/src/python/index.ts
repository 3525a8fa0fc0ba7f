// `gradbook/python`: a Python kernel in a worker. Importing it starts nothing.

export { Python, PythonError, startPython } from "./python.js";
export type { FileChange, FileContents } from "./files.js";
export type { KernelUrls } from "./locations.js";
export type { MimeBundle, Output, RunResult } from "./outputs.js";
export type { Completions, KernelInfo, PythonOptions, RunOptions } from "./python.js";
export type { PythonArray, TypedArray, Value } from "./values.js";
