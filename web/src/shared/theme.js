// The light and dark themes, for drawings on a canvas, which style sheets cannot reach.

const DARK = matchMedia("(prefers-color-scheme: dark)");

/**
 * The colours that have been looked up in the present theme.
 * @type {Map<string, string>}
 */
const known = new Map();

/** @type {Set<() => void>} */
const listeners = new Set();

function changed() {
  known.clear();
  listeners.forEach((listener) => listener());
}

DARK.addEventListener("change", changed);

/**
 * One of the page's colours, as a canvas takes it.
 * @param {string} name
 * @returns {string}
 */
export function colour(name) {
  if (!known.has(name)) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name})`;
    known.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return known.get(name) ?? "";
}

/** @param {string} theme `light`, `dark`, or empty for the system's. */
export function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  changed();
}

export function switchTheme() {
  const theme = document.documentElement.dataset.theme || (DARK.matches ? "dark" : "light");
  setTheme(theme === "dark" ? "light" : "dark");
}

/**
 * @param {() => void} listener
 * @returns {() => void} A function that removes the listener.
 */
export function onThemeChange(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
