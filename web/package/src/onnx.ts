// ONNX models as modules.

import { type TensorLike, asTensor } from "./create.js";
import type { DType } from "./dtype.js";
import { type Handle, engine } from "./engine.js";
import { type FileBytes, bytesOf } from "./files.js";
import { isTraining } from "./gradients.js";
import { moved } from "./host.js";
import { Module } from "./nn/module.js";
import { withDefaults } from "./options.js";
import { scope } from "./scope.js";
import { Tensor } from "./tensor.js";
import { type Variable, variable } from "./variable.js";

/** An input or output, as the file declares it. A size that may vary has its name, such as `"batch"`. */
export interface OnnxPort {
  readonly name: string;
  readonly dtype: DType | undefined;
  readonly shape: readonly (number | string)[] | undefined;
}

export interface OnnxOptions {
  /** The files of weights that lie beside a large model, by their paths from its folder. */
  externalData?: Record<string, FileBytes>;
}

type Described = [OnnxPort["name"], OnnxPort["dtype"], OnnxPort["shape"]];
type Named = [name: string, handle: Handle][];

/** The class in engine/src/onnx.rs. */
interface Graph {
  inputs(): Described[];
  outputs(): Described[];
  parameters(): [name: string, handle: Handle, trainable: boolean][];
  run(inputs: Uint32Array, parameters: Uint32Array, training: boolean): [outputs: Named, updates: Named];
  free(): void;
}

type FullEngine = { OnnxGraph?: new (file: Uint8Array, external: Map<string, Uint8Array>) => Graph };

const handlesOf = (tensors: readonly Tensor[]): Uint32Array => Uint32Array.from(tensors, (part) => part.handle);

/** It runs and trains as any module does. Once frozen, it acts as in inference even within a step. */
export class OnnxModel extends Module {
  readonly inputs: readonly OnnxPort[];
  readonly outputs: readonly OnnxPort[];
  /** By their names in the file. */
  readonly weights: Readonly<Record<string, Variable>>;
  /** In the graph's order, which an object does not keep for names that are numbers. */
  readonly #weights: readonly Variable[];
  #graph: Graph | undefined;

  /** @internal */
  constructor(graph: Graph) {
    super();
    const port = ([name, dtype, shape]: Described): OnnxPort => ({ name, dtype, shape });
    this.inputs = graph.inputs().map(port);
    this.outputs = graph.outputs().map(port);
    const named = scope(() => {
      const stored = graph
        .parameters()
        .map(([name, handle, trainable]) => ({ name, value: new Tensor(handle), trainable }));
      return stored.map(({ name, value, trainable }) => [name, variable(moved(value, false), { trainable })] as const);
    });
    this.weights = Object.fromEntries(named);
    this.#weights = named.map(([, weight]) => weight);
    this.#graph = graph;
  }

  /** Every output by name, from every input by name. Inputs are cast to their declared dtypes. */
  run(inputs: Readonly<Record<string, TensorLike>>): Record<string, Tensor> {
    const graph = this.#graph;
    if (!graph) throw new Error("this model was disposed");
    const [wanted, given] = [this.inputs.map(({ name }) => name), Object.keys(inputs)];
    if (wanted.length !== given.length || !wanted.every((name) => given.includes(name))) {
      throw new RangeError(`run: the model takes ${wanted.join(", ")}, but was given ${given.join(", ") || "nothing"}`);
    }
    return scope(() => {
      const training = isTraining() && this.#weights.some((weight) => weight.trainable);
      const results = graph.run(
        handlesOf(wanted.map((name) => asTensor(inputs[name]))),
        handlesOf(this.#weights),
        training,
      );
      const [outputs, updates] = results.map((list) =>
        list.map(([name, handle]) => [name, new Tensor(handle)] as const),
      );
      for (const [name, value] of updates) if (Object.hasOwn(this.weights, name)) this.weights[name].assign(value);
      return Object.fromEntries(outputs);
    });
  }

  /** The first output, from the inputs in their order. */
  forward(...inputs: TensorLike[]): Tensor {
    const named = inputs.map(
      (input, position) => [this.inputs[position]?.name ?? `a further input ${position}`, input] as const,
    );
    return scope(() => this.run(Object.fromEntries(named))[this.outputs[0].name]);
  }

  override dispose(): void {
    super.dispose();
    this.#graph?.free();
    this.#graph = undefined;
  }
}

/** Reads the bytes of an ONNX file. The error for a model that cannot run names every operator that is missing. */
export function loadOnnx(file: FileBytes, options: OnnxOptions = {}): OnnxModel {
  const { OnnxGraph } = engine() as FullEngine;
  if (!OnnxGraph) throw new Error('loadOnnx: needs the init of "gradbook/full"');
  const { externalData } = withDefaults("loadOnnx", options, { externalData: {} as Record<string, FileBytes> });
  const external = Object.entries(externalData).map(([path, bytes]) => [path, bytesOf("loadOnnx", bytes)] as const);
  return new OnnxModel(new OnnxGraph(bytesOf("loadOnnx", file), new Map(external)));
}
