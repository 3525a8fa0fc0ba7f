// Modules, which own variables.

import { describe, isPlainObject } from "../options.js";
import { Resource } from "../resource.js";
import { dispose, scope } from "../scope.js";
import type { Tensor } from "../tensor.js";
import { Variable } from "../variable.js";

function collect(part: unknown, name: string, found: [string, Variable][], ancestors: readonly unknown[]): void {
  if (part instanceof Variable) {
    found.push([name, part]);
  } else if ((part instanceof Module || Array.isArray(part) || isPlainObject(part)) && !ancestors.includes(part)) {
    const path = [...ancestors, part];
    for (const [key, inner] of Object.entries(part)) collect(inner, name ? `${name}.${key}` : key, found, path);
  }
}

/** It finds the variables and modules in its public fields, and in the arrays and plain objects there. */
export abstract class Module extends Resource {
  /** Every variable, by a name like `layers.0.weight`. */
  state(): Record<string, Variable> {
    const found: [string, Variable][] = [];
    collect(this, "", found, []);
    return Object.fromEntries(found);
  }

  /** The trainable variables, each once. */
  parameters(): Variable[] {
    return [...new Set(Object.values(this.state()))].filter((part) => part.trainable);
  }

  /** Leaves its variables out of training. */
  freeze(): this {
    for (const part of this.parameters()) part.trainable = false;
    return this;
  }

  dispose(): void {
    dispose(this.state());
  }
}

export type Layer = (Module & { forward(x: Tensor): Tensor }) | ((x: Tensor) => Tensor);

/** Applies modules and functions in turn. */
export class Sequential extends Module {
  readonly layers: Layer[];

  constructor(...layers: Layer[]) {
    super();
    const stray = layers.findIndex(
      (layer) => typeof layer !== "function" && !(layer instanceof Module && "forward" in layer),
    );
    if (stray >= 0) {
      throw new TypeError(`Sequential: layer ${stray} must be a module or a function, not ${describe(layers[stray])}`);
    }
    this.layers = layers;
  }

  forward(x: Tensor): Tensor {
    return scope(() =>
      this.layers.reduce((y, layer) => (typeof layer === "function" ? layer(y) : layer.forward(y)), x.clone()),
    );
  }
}
