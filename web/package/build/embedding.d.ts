// The modules that embedding.mjs supplies, from other parts of the project and from what they build.

declare module "gradbook:shipped" {
  /** By each file's path in the kernel's folder. */
  export function kernelFiles(): Record<string, URL>;
  export function modelFile(): URL;
}

declare module "gradbook:kernel" {}

/** web/page/src/model.rs */
declare module "gradbook:model" {
  export default function start(options: { module_or_path: BufferSource }): Promise<unknown>;
  export function toUnsanitisedHtml(markdown: string): string;
  export function anchor(heading: string): string;
  export function parseNotebook(bytes: Uint8Array): CellModel[];
  export class CellModel {
    constructor(code: string);
    kind(): "code" | "markdown" | "raw";
    source(): string;
    attachment(name: string): string | undefined;
    resetOutputs(): void;
    apply(message: string): void;
    shown(drawn: Float64Array): string;
  }
}

declare module "*.css" {
  const text: string;
  export default text;
}
