// Calls an operator of the core's registry by name. Its arguments cross as one run of numbers, which
// engine/src/operators.rs reads.

import { type DType, dtypeNumber, holds, isFloat } from "./dtype.js";
import { type Kind, type Parameter, engine } from "./engine.js";
import { describe } from "./options.js";
import { Tensor } from "./tensor.js";

interface Operator {
  name: string;
  number: number;
  /** Without any device, which the engine supplies. */
  parameters: Parameter[];
}

const EXPECTED: Record<Kind, string> = {
  Tensor: "a tensor or a number",
  Tensors: "an array of tensors",
  Bool: "true or false",
  Int: "a whole number",
  Ints: "an array of whole numbers",
  Float: "a number",
  Scalar: "a number",
  Text: "a string",
  DType: "a dtype",
  Device: "left out",
};

let operators: Map<string, Operator> | undefined;
let encoded = new Float64Array(64);
let length = 0;
let onHost = false;

function find(name: string): Operator {
  operators ??= new Map(
    engine()
      .registry()
      .map(([name, , , , all], number) => {
        const parameters = all.filter(([, kind, optional]) => kind !== "Device" || optional);
        return [name, { name, number, parameters }];
      }),
  );
  const operator = operators.get(name);
  if (operator) return operator;
  throw new Error(`${name}: this operator needs the init of "gradbook/full"`);
}

function put(number: number): true {
  if (length === encoded.length) {
    const longer = new Float64Array(2 * length);
    longer.set(encoded);
    encoded = longer;
  }
  encoded[length++] = number;
  return true;
}

/** A plain number takes the dtype of the call's first float tensor, or else of its last tensor if it fits that. */
function dtypeBeside(value: number, given: readonly unknown[]): DType {
  let dtype: DType = "float32";
  for (const argument of given) {
    if (!(argument instanceof Tensor)) continue;
    if (isFloat(argument.dtype)) return argument.dtype;
    dtype = argument.dtype;
  }
  return holds(dtype, value) ? dtype : "float32";
}

function putList(kind: Kind, items: unknown, given: readonly unknown[], name: string): boolean {
  if (!Array.isArray(items)) return false;
  put(items.length);
  for (const item of items) if (!putArgument(kind, item, given, name)) return false;
  return true;
}

/** Gives false for a value of the wrong kind. */
function putArgument(kind: Kind, value: unknown, given: readonly unknown[], name: string): boolean {
  switch (kind) {
    case "Tensor":
      if (value instanceof Tensor) return put(value.handle);
      return typeof value === "number" && put(-1 - dtypeNumber(name, dtypeBeside(value, given))) && put(value);
    case "Tensors":
      return putList("Tensor", value, given, name);
    case "Bool":
      return typeof value === "boolean" && put(Number(value));
    case "Int":
      return Number.isSafeInteger(value) && put(value as number);
    case "Ints":
      return putList("Int", value, given, name);
    case "Float":
    case "Scalar":
      return typeof value === "number" && put(value);
    case "Text":
      return (
        typeof value === "string" &&
        putList(
          "Int",
          Array.from(value, (c) => c.codePointAt(0)),
          given,
          name,
        )
      );
    case "DType":
      return put(dtypeNumber(name, value));
    case "Device":
      return false;
  }
}

function encode({ name, parameters }: Operator, given: readonly unknown[]): Float64Array {
  length = 0;
  for (let position = 0; position < parameters.length; position++) {
    const [parameter, kind, optional] = parameters[position];
    const value = given[position];
    const isAbsent = value === null || value === undefined;
    if (optional) put(isAbsent ? 0 : 1);
    if ((optional && isAbsent) || putArgument(kind, value, given, name)) continue;
    const found = Array.isArray(value) ? `[${value.slice(0, 8).map(describe).join(", ")}]` : describe(value);
    throw new TypeError(`${name}: ${parameter} must be ${EXPECTED[kind]}, not ${found}`);
  }
  return encoded.subarray(0, length);
}

/** The engine's own faults are thrown with a message, so a bare trap is working memory that it could not get. */
function explained(name: string, error: unknown): unknown {
  if (!(error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message))) return error;
  return new RangeError(`${name}: WebAssembly's memory has no room for this operator's work`, { cause: error });
}

export function callOne(name: string, given: readonly unknown[]): Tensor {
  const operator = find(name);
  try {
    return new Tensor(engine().callOne(operator.number, encode(operator, given), onHost));
  } catch (error) {
    throw explained(name, error);
  }
}

export function callSeveral(name: string, given: readonly unknown[]): Tensor[] {
  const operator = find(name);
  try {
    const handles = engine().callSeveral(operator.number, encode(operator, given), onHost);
    return Array.from(handles, (handle) => new Tensor(handle));
  } catch (error) {
    throw explained(name, error);
  }
}

/** Runs `work`, whose operators make their tensors on the host and not on the device. */
export function withHost<Result>(work: () => Result): Result {
  onHost = true;
  try {
    return work();
  } finally {
    onHost = false;
  }
}
