// What the user has chosen to see, which a reload of the page keeps. Each tab of the browser has its own.

const STORAGE_KEY = "flatsat-console";

/**
 * @typedef {object} Choices
 * @property {string} theme `light`, `dark`, or empty for the system's.
 * @property {string} processor
 * @property {string} shownStop The last stop that the page has turned to, so that a reload does not turn to it again.
 * @property {string} memory The memory that is shown. If it is empty, memory is shown as the processor sees it.
 * @property {[string, number][]} memoryStarts The first address that is shown of each memory or processor.
 * @property {string[]} charts The paths of the charted variables.
 * @property {number} chartSeconds The length of the charts' window.
 */

/** @returns {Partial<Choices>} */
function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}");
  } catch {
    // The browser's settings can forbid storage.
    return {};
  }
}

/** @type {Choices} */
const choices = {
  theme: "",
  processor: "",
  shownStop: "",
  memory: "",
  memoryStarts: [],
  charts: [],
  chartSeconds: 60,
  ...stored(),
};

/**
 * The choices may have been made for another craft at the same address, so their names need checking.
 * @type {Readonly<Choices>}
 */
export const saved = choices;

/** @param {Partial<Choices>} changes */
export function save(changes) {
  Object.assign(choices, changes);
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(choices));
  } catch {
    // With no storage, the choices last until the page is reloaded.
  }
}
