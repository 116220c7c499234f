/** Checks what a caller gives the engine, so that a slip gets a sentence and not an endless search. */

/** @typedef {[wanted: string, holds: (value: any) => boolean]} Check */

/** @type {(low: number, high: number) => Check} */
const whole = (low, high) => [`a whole number from ${low} to ${high}`, (it) => Number.isInteger(it) && it >= low && it <= high];
/** A limit of `Infinity` is no limit. @type {(check: Check) => Check} */
const orEndless = ([wanted, holds]) => [wanted, (it) => it === Infinity || holds(it)];
/** @type {Check} */
const MILLISECONDS = ["a number of milliseconds, from 0 up", (it) => typeof it === "number" && it >= 0];
/** @type {Check} */
export const FUNCTION = ["a function", (it) => typeof it === "function"];
/** @type {Check} */
export const POSITION = ['a string such as "startpos moves 7g7f"', (it) => typeof it === "string"];

/** @type {Record<string, Check>} */
export const OPTIONS = {
  manifest: ["an address", (it) => typeof it === "string" || it instanceof URL],
  threads: whole(0, 64),
  hashMiB: whole(0, 512),
  slice: MILLISECONDS,
  onProgress: FUNCTION,
};

/** @type {Record<string, Check>} */
export const LIMITS = {
  movetime: MILLISECONDS,
  nodes: orEndless(["a whole number, from 0 up", (it) => Number.isSafeInteger(it) && it >= 0]),
  depth: orEndless(whole(0, 255)),
  lines: whole(0, 600),
  book: ["true or false", (it) => typeof it === "boolean"],
  level: whole(1, 10),
};

/** @type {(value: unknown) => string} */
const shown = (value) =>
  typeof value === "string" ? JSON.stringify(value) : Object(value) === value ? `this ${Object(value).constructor?.name}` : String(value);

/**
 * @param {string} name What the caller knows the value as.
 * @param {unknown} value
 * @param {Check} check
 */
export function check(name, value, [wanted, holds]) {
  if (!holds(value)) throw new TypeError(`${name} must be ${wanted}, not ${shown(value)}`);
}

/**
 * @template {object} T
 * @param {string} name What the caller knows the object as.
 * @param {T} object
 * @param {Record<string, Check>} fields
 * @returns {T} Without the fields that are null or undefined.
 */
export function checked(name, object, fields) {
  const known = Object.keys(fields).join(", ");
  check(name, object, [`an object with any of ${known}`, (it) => Object.prototype.toString.call(it) === "[object Object]"]);
  const given = Object.entries(object).filter(([, value]) => value !== undefined && value !== null);
  for (const [key, value] of given) {
    if (!Object.hasOwn(fields, key)) throw new TypeError(`${name} can have ${known}, but not ${key}`);
    check(key, value, fields[key]);
  }
  return /** @type {T} */ (Object.fromEntries(given));
}
