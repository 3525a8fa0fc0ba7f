// What `using` frees.

/// <reference lib="esnext.disposable" preserve="true" />

export abstract class Resource {
  /** Frees the memory. A second call does nothing. */
  abstract dispose(): void;

  declare [Symbol.dispose]: () => void;

  static {
    // Where the runtime has no such symbol, compilers of `using` look for the registered one.
    const key = Symbol.dispose ?? Symbol.for("Symbol.dispose");
    Object.defineProperty(this.prototype, key, {
      value(this: Resource): void {
        this.dispose();
      },
      writable: true,
    });
  }
}
