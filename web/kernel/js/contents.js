// A file's bytes, outside wasm memory: the pages that Python has written, over what was given.

const PAGE_BYTES = 1 << 20;
/** A larger file is read from storage a page at a time, and goes to the page as a Blob. */
const WHOLE_BYTES = 64 << 20;
const MOST_BYTES = 8 * 2 ** 30;

/** @param {Blob} blob */
const readBlob = (blob) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));

export class FileContents {
  /** @type {Uint8Array | Blob} Never written to. */
  #given;
  /** @type {Map<number, Uint8Array<ArrayBuffer>>} A page may be short, and the rest of it is then zeros. */
  #written = new Map();
  /** @type {{index: number, bytes: Uint8Array} | undefined} */
  #lastRead;

  /** @param {Uint8Array | Blob} given */
  constructor(given = new Uint8Array()) {
    this.size = given instanceof Blob ? given.size : given.length;
    this.#given = given instanceof Blob && this.size <= WHOLE_BYTES ? readBlob(given) : given;
  }

  /**
   * @param {number} offset
   * @param {Uint8Array} zeros To be filled.
   */
  read(offset, zeros) {
    for (const { index, start, done, length } of spans(offset, zeros.length)) {
      zeros.set(this.#page(index).subarray(start, start + length), done);
    }
  }

  /**
   * @param {number} offset
   * @param {Uint8Array} bytes
   */
  write(offset, bytes) {
    if (offset + bytes.length > this.size) this.resize(offset + bytes.length);
    for (const { index, start, done, length } of spans(offset, bytes.length)) {
      let page = this.#written.get(index);
      if (!page || page.length < start + length) {
        const earlier = this.#page(index);
        const wanted = index > 0 ? PAGE_BYTES : 2 * Math.max(earlier.length, start + length);
        page = new Uint8Array(Math.min(PAGE_BYTES, wanted));
        page.set(earlier);
        this.#written.set(index, page);
      }
      page.set(bytes.subarray(done, done + length), start);
    }
  }

  /** @param {number} size */
  resize(size) {
    if (size > MOST_BYTES) throw new Error(`a file in a browser holds at most ${MOST_BYTES / 2 ** 30} GiB`);
    if (size < this.size) {
      this.#given = this.#given instanceof Blob ? this.#given.slice(0, size) : this.#given.subarray(0, size);
      this.#lastRead = undefined;
      for (const index of this.#written.keys()) if (index * PAGE_BYTES >= size) this.#written.delete(index);
      this.#written.get(Math.floor(size / PAGE_BYTES))?.fill(0, size % PAGE_BYTES);
    }
    this.size = size;
  }

  /** A copy that later writes do not change. */
  snapshot() {
    /** @type {(offset: number, length: number) => Uint8Array<ArrayBuffer>} */
    const copy = (offset, length) => {
      const bytes = new Uint8Array(Math.min(length, this.size - offset));
      this.read(offset, bytes);
      return bytes;
    };
    if (this.size <= WHOLE_BYTES) return copy(0, this.size);
    const count = Math.ceil(this.size / WHOLE_BYTES);
    return new Blob(Array.from({ length: count }, (_, part) => new Blob([copy(part * WHOLE_BYTES, WHOLE_BYTES)])));
  }

  /** @param {number} index */
  #page(index) {
    const [given, start] = [this.#given, index * PAGE_BYTES];
    const written = this.#written.get(index);
    if (written) return written;
    if (!(given instanceof Blob)) return given.subarray(start, start + PAGE_BYTES);
    if (this.#lastRead?.index !== index) {
      this.#lastRead = { index, bytes: readBlob(given.slice(start, start + PAGE_BYTES)) };
    }
    return this.#lastRead.bytes;
  }
}

/**
 * The part of each page that a range covers. `done` counts the range's bytes before it.
 *
 * @param {number} offset
 * @param {number} total
 */
function* spans(offset, total) {
  for (let done = 0; done < total; ) {
    const [index, start] = [Math.floor((offset + done) / PAGE_BYTES), (offset + done) % PAGE_BYTES];
    const length = Math.min(PAGE_BYTES - start, total - done);
    yield { index, start, done, length };
    done += length;
  }
}
