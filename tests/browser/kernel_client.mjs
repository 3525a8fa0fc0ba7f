// Talks to one kernel worker as a page would, and gathers what each request brings back.

import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";

/** @typedef {import("./kernel_site.mjs").Message} Message */

/**
 * @param {import("./kernel_site.mjs").KernelSite} site
 * @param {Message} settings Of the `start` message.
 */
export async function startKernel(site, settings) {
  /** @type {Message[]} */
  const log = [];
  const arrivals = new EventEmitter();
  const worker = await site.worker((message) => arrivals.emit("message", log.push(message)));
  let lastId = 0;

  /** @param {(message: Message) => boolean} matches */
  async function until(matches) {
    for (;;) {
      const found = log.find((message) => matches(message) || message.type === "fatal");
      if (found) return matches(found) ? found : assert.fail(found.message);
      await once(arrivals, "message");
    }
  }

  /** @param {Message} request */
  function send(request) {
    const [id, first] = [++lastId, log.length];
    const done = worker.post({ ...request, id }).then(() => until((each) => each.type === "done" && each.id === id));
    const finished = done.then((reply) => {
      const messages = log.slice(first, log.indexOf(reply));
      const outputs = messages.filter((message) => message.type === "output" && message.id === id);
      const content = (/** @type {string} */ type) => outputs.find((output) => output.msg_type === type)?.content;
      const text = outputs.map((output) => output.content.text ?? "").join("");
      return { reply, messages, text, error: content("error"), value: content("execute_result")?.data["text/plain"] };
    });
    return { finished, first: (/** @type {string} */ type) => until((each) => each.id === id && each.type === type) };
  }

  const begin = (/** @type {string} */ code) => send({ type: "execute", code });
  await worker.post({ type: "start", device: "cpu", ...settings });
  return {
    ...worker,
    log,
    until,
    begin,
    ask: async (/** @type {Message} */ request) => (await send(request).finished).reply,
    execute: (/** @type {string} */ code) => begin(code).finished,
    /** @param {string} code */
    async value(code) {
      const { error, value } = await begin(code).finished;
      assert.equal(error?.traceback.join("\n"), undefined);
      return value;
    },
  };
}
