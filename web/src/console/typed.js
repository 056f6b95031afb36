// Reads what users type into the page's boxes. Each box takes a thing in the form in which the page shows it.

/** Hexadecimal digits, and any offset. An offset is decimal, as the page shows `TICK+12`. */
const BARE_ADDRESS = /^\s*([0-9a-f]+)(\s*[+-]\s*\w.*)?\s*$/i;

/**
 * Writes `0x` before the addresses in a list of places and ranges, since Flatsat reads a bare number as decimal.
 * @param {string} places
 * @param {(digits: string) => boolean} isAddress
 * @returns {string}
 */
function markAddresses(places, isAddress) {
  const mark = (/** @type {string} */ part) => {
    const digits = part.match(BARE_ADDRESS)?.[1];
    return digits && isAddress(digits) ? `0x${part.trim()}` : part;
  };
  // The brackets keep the separators among the parts.
  return places
    .split(/(,|\.\.=?)/)
    .map(mark)
    .join("");
}

/**
 * The ways to read a typed place in a program, in the order in which to try them. A word such as `ADD` is a symbol if
 * the program has one of that name, and otherwise an address.
 * @param {string} typed
 * @returns {string[]}
 */
export function placeReadings(typed) {
  // A stop is shown as `0x0053 (RTI, common.inc:159)`.
  const places = typed.replace(/^(0x[0-9a-f]+) \(.*\)$/i, "$1");
  const withSymbols = markAddresses(places, (digits) => /^\d/.test(digits));
  return [...new Set([withSymbols, markAddresses(places, () => true)])];
}

/**
 * A typed time, as the call `go_to` takes it. A bare number is seconds, as in the page's tables.
 * @param {string} typed
 * @returns {string}
 */
export function typedTime(typed) {
  return /^-?[\d.]+$/.test(typed) ? `${typed} s` : typed;
}

/**
 * A typed value of a variable. A number may be followed by the variable's unit.
 * @param {string} typed
 * @param {{ type: string, unit: string }} variable
 * @returns {number | string} Text that is no number is left for Flatsat to take or refuse.
 */
export function typedValue(typed, { type, unit }) {
  if (!/^(0 or 1|\d+ bits|integer|number)$/.test(type)) return typed;
  if (type === "0 or 1" && /^(true|false)$/.test(typed)) return Number(typed === "true");
  const digits = unit && typed.endsWith(unit) ? typed.slice(0, -unit.length).trim() : typed;
  return digits !== "" && Number.isFinite(Number(digits)) ? Number(digits) : typed;
}

/**
 * Whether `text` has each word of a search, in any order and letter case.
 * @param {string} text
 * @param {string} search
 * @returns {boolean}
 */
export function hasWords(text, search) {
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => text.toLowerCase().includes(word));
}
