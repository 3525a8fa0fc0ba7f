// Compares what a conformance program printed with what the real library printed.

const NUMBER = /(-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)/;
const [RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE] = [1e-4, 1e-5];

/** @type {(want: string, got: string) => boolean} */
function sameNumber(want, got) {
  const whole = [want, got].map((text) => /^-?\d+$/.test(text));
  if (whole.includes(true)) return !whole.includes(false) && BigInt(want) === BigInt(got);
  const [a, b] = [Number(want), Number(got)];
  const allowed = Math.max(RELATIVE_TOLERANCE * Math.max(Math.abs(a), Math.abs(b)), ABSOLUTE_TOLERANCE);
  return a === b || (Number.isFinite(allowed) && Math.abs(a - b) <= allowed);
}

/** @type {(text: string) => string} */
const words = (text) => text.trim().split(/\s+/).join(" ");

/** @type {(want: string, got: string) => boolean} */
function sameLine(want, got) {
  const [wants, gots] = [want.split(NUMBER), got.split(NUMBER)];
  return (
    wants.length === gots.length &&
    wants.every((part, index) => (index % 2 ? sameNumber(part, gots[index]) : words(part) === words(gots[index])))
  );
}

/** @type {(text: string) => string[]} */
export const lines = (text) => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r\n?|\n/));

/**
 * Text must match but for the width of white space, whole numbers must be equal, and others must be close.
 *
 * @param {string} recorded
 * @param {string} printed
 * @returns {string | undefined} The first difference.
 */
export function difference(recorded, printed) {
  const [wants, gots] = [lines(recorded), lines(printed)];
  for (let index = 0; index < Math.max(wants.length, gots.length); index++) {
    const [want, got] = [wants.at(index), gots.at(index)];
    if (want === undefined || got === undefined || !sameLine(want, got)) {
      return `line ${index + 1}\n  want ${want ?? "(the end)"}\n  got  ${got ?? "(the end)"}`;
    }
  }
  return undefined;
}
