// What running code shows, as it comes and as a whole.

/** One value in several forms, by media type, such as `text/plain`, `text/html` and `image/svg+xml`. */
export type MimeBundle = Record<string, string>;

/** Jupyter's messages, with `type` in place of `msg_type`. */
export type Output =
  | { type: "stream"; name: "stdout" | "stderr"; text: string }
  | {
      type: "display_data" | "update_display_data" | "execute_result";
      data: MimeBundle;
      metadata: Record<string, unknown>;
      transient?: { display_id?: string };
    }
  | { type: "clear_output"; wait: boolean }
  | { type: "error"; ename: string; evalue: string; traceback: string[] };

export interface RunResult {
  stdout: string;
  stderr: string;
  /** The `repr` of the code's last expression, unless that is None. */
  text: string | undefined;
  /** The figures and other displays that are left at the end. */
  displays: MimeBundle[];
}

export class Transcript {
  error: Extract<Output, { type: "error" }> | undefined;
  #text: string | undefined;
  #displays: { id: string | undefined; data: MimeBundle }[] = [];
  #clearsBeforeNext = false;
  readonly #streams = { stdout: "", stderr: "" };

  add(output: Output): void {
    if (output.type === "update_display_data") {
      for (const display of this.#displays) if (display.id === output.transient?.display_id) display.data = output.data;
      return;
    }
    if (output.type === "clear_output" ? !output.wait : this.#clearsBeforeNext) this.#displays = [];
    this.#clearsBeforeNext = output.type === "clear_output" && output.wait;
    if (output.type === "stream") this.#streams[output.name] += output.text;
    else if (output.type === "error") this.error = output;
    else if (output.type === "execute_result") this.#text = output.data["text/plain"];
    else if (output.type === "display_data")
      this.#displays.push({ id: output.transient?.display_id, data: output.data });
  }

  result(): RunResult {
    return { ...this.#streams, text: this.#text, displays: this.#displays.map(({ data }) => data) };
  }
}
