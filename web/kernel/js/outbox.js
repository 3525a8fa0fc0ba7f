// Sends messages to the page in order. In a flood of text it merges them, since each one costs the page a task.

/** Text goes at once until this many messages have gone within one window. */
const BURST = 64;
const WINDOW_MS = 50;
const MOST_HELD_CHARACTERS = 1 << 20;

let windowStart = 0;
let sentInWindow = 0;
/** @type {{id: unknown, name: string, text: string} | undefined} */
let held;

/** Sends the text that is held back. Running code does that whenever it pauses. */
export function flush() {
  if (!held) return;
  const { id, ...content } = held;
  held = undefined;
  postMessage({ type: "output", id, msg_type: "stream", content, terminal: content });
}

/**
 * @param {object} message
 * @param {Transferable[]} [transfer]
 */
export function send(message, transfer = []) {
  flush();
  postMessage(message, { transfer });
}

/**
 * @param {unknown} id
 * @param {string} name
 * @param {string} text
 */
export function sendText(id, name, text) {
  if (held?.name !== name) flush();
  held ??= { id, name, text: "" };
  held.text += text;
  if (Math.abs(Date.now() - windowStart) > WINDOW_MS) [windowStart, sentInWindow] = [Date.now(), 0];
  if (sentInWindow++ < BURST || held.text.length > MOST_HELD_CHARACTERS) flush();
}
