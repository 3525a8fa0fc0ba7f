// Checks of what callers pass, for those who have no compiler to make them.

export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return `an object of class ${value.constructor?.name ?? "Object"}`;
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Every option, as given or by default. A misspelt one is an error. */
export function withDefaults<Given extends object, Defaults extends { [Name in keyof Required<Given>]: unknown }>(
  owner: string,
  given: Given,
  defaults: Defaults,
): { [Name in keyof Required<Given>]: Exclude<Given[Name], undefined> | Defaults[Name] } {
  if (!isPlainObject(given)) throw new TypeError(`${owner}: the options must be an object, not ${describe(given)}`);
  const merged: Record<string, unknown> = { ...defaults };
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(defaults, name)) {
      throw new TypeError(`${owner}: there is no option "${name}". There are: ${Object.keys(defaults).join(", ")}`);
    }
    if (value !== undefined) merged[name] = value;
  }
  return merged as never;
}

export function checkCount(owner: string, name: string, value: number, least = 1): number {
  if (Number.isSafeInteger(value) && value >= least) return value;
  throw new RangeError(`${owner}: ${name} must be a whole number from ${least} up, not ${describe(value)}`);
}

export function checkWithin(owner: string, name: string, value: number, most = Infinity): number {
  if (Number.isFinite(value) && value >= 0 && value <= most) return value;
  const range = most === Infinity ? "from 0 up" : `from 0 to ${most}`;
  throw new RangeError(`${owner}: ${name} must be a number ${range}, not ${describe(value)}`);
}

/** Counts a negative axis from the end. */
export function checkAxis(owner: string, axis: number, rank: number): number {
  if (Number.isInteger(axis) && axis >= -rank && axis < rank) return axis < 0 ? axis + rank : axis;
  throw new RangeError(`${owner}: axis ${describe(axis)} is out of range for ${rank} dimensions`);
}
