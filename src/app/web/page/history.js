// The page's entries in the browser's history.
//
// Safari throws an error after 100 changes to the history in 10 seconds, and older versions did so
// in 30. So changes that come too fast wait for a moment, and are then made as one.

/** @typedef {"push" | "replace"} Entry Whether a change makes a new entry, or alters the present one. */

/** These allow at most 90 changes in any 30 seconds. */
const CHANGES_AT_ONCE = 30;
const MILLISECONDS_PER_CHANGE = 500;

/** @type {{ state: Record<string, unknown>, entry: Entry } | undefined} */
let waiting;
/** @type {number | undefined} */
let timer;
/** The time at which the changes so far would have been made at the steady rate. */
let paidUntil = 0;

function write() {
  clearTimeout(timer);
  if (!waiting) return;
  const now = performance.now();
  const delay = paidUntil - now - (CHANGES_AT_ONCE - 1) * MILLISECONDS_PER_CHANGE;
  if (delay > 0) {
    timer = setTimeout(write, delay);
    return;
  }
  paidUntil = Math.max(paidUntil, now) + MILLISECONDS_PER_CHANGE;
  history[waiting.entry === "push" ? "pushState" : "replaceState"](waiting.state, "", location.pathname);
  waiting = undefined;
}

/** @type {() => Record<string, unknown>} What the present entry holds. */
export const remembered = () => waiting?.state ?? history.state ?? {};

/**
 * Notes some values for a reload, or for the Back button.
 * @param {Record<string, unknown>} values
 * @param {Entry} [entry]
 */
export function remember(values, entry = "replace") {
  waiting = { state: { ...remembered(), ...values }, entry: waiting?.entry === "push" ? "push" : entry };
  write();
}

addEventListener("popstate", () => (waiting = undefined));
