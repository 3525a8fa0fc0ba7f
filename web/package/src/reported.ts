// The loss that a step returns. Loops drop it without a thought, so it must not hold the engine's memory for long.

import { DTYPES } from "./dtype.js";
import { type Handle, engine } from "./engine.js";
import type { Bytes } from "./stored.js";
import { Tensor } from "./tensor.js";

export class ReportedLoss extends Tensor {
  #reading: Bytes | Promise<Bytes> | undefined;
  /** Its element, once the engine no longer has it. */
  #parked: { bytes: Bytes; shape: Uint32Array } | undefined;

  override read(): Bytes | Promise<Bytes> {
    const reading = (this.#reading ??= super.read());
    return reading instanceof Promise ? reading.then((bytes) => bytes.slice()) : reading.slice();
  }

  /** Moves the element to JavaScript's heap, as soon as it has been read. */
  park(): void {
    const leave = (bytes: Bytes): void => {
      if (this.isDisposed) return;
      this.#parked = { bytes, shape: Uint32Array.from(this.shape) };
      this.release();
    };
    if (this.isDisposed) return;
    const reading = this.read();
    // Whoever reads the loss gets the failure.
    if (reading instanceof Promise) reading.then(leave, () => this.release());
    else leave(reading);
  }

  protected override revive(): Handle {
    if (!this.#parked) return super.revive();
    return engine().upload(this.#parked.bytes, DTYPES.indexOf(this.dtype), this.#parked.shape);
  }

  override get isDisposed(): boolean {
    return super.isDisposed && !this.#parked;
  }

  override dispose(): void {
    this.#reading = this.#parked = undefined;
    super.dispose();
  }
}
