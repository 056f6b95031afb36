// Numbers and times as people read them.

/** @typedef {number | string | null | (number | string)[]} Value */

const DAY = 86_400;

/**
 * @param {Value} value
 * @param {string} [unit]
 * @returns {string}
 */
export function quantity(value, unit = "") {
  if (Array.isArray(value)) return `[${value.map((item) => quantity(item)).join(", ")}] ${unit}`.trim();
  const isFraction = typeof value === "number" && !Number.isInteger(value);
  return `${isFraction ? Number(value.toPrecision(6)) : (value ?? "no number")} ${unit}`.trim();
}

/**
 * @param {number} value
 * @param {number} bits
 * @returns {string}
 */
export function hex(value, bits) {
  return value
    .toString(16)
    .toUpperCase()
    .padStart(Math.ceil(bits / 4), "0");
}

/**
 * Seconds from time zero, as `[-][Nd ]HH:MM:SS[.fraction]`.
 * @param {number} seconds
 * @param {number} digits How many digits the fraction has.
 * @returns {string}
 */
export function elapsed(seconds, digits) {
  const [whole, fraction] = Math.abs(seconds).toFixed(digits).split(".");
  const days = Math.floor(Number(whole) / DAY);
  const clock = new Date((Number(whole) % DAY) * 1000).toISOString().slice(11, 19);
  return `${seconds < 0 ? "-" : ""}${days ? `${days}d ` : ""}${clock}${fraction ? `.${fraction}` : ""}`;
}

/**
 * @param {number} count
 * @param {string} thing
 * @returns {string}
 */
export function counted(count, thing) {
  return `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
}

/**
 * @param {string} path
 * @returns {string}
 */
export function fileName(path) {
  return path.split(/[/\\:]/).at(-1) ?? path;
}
