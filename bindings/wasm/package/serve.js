// The worker's side of `remote.js`, which says what a leash is.

/** @import { Leash, Order, Reply } from "./remote.js" */
import { nodeModule } from "./remote.js";

/** A look at an object URL takes most of a millisecond. */
const MILLISECONDS_BETWEEN_LOOKS = 20;

/** @type {{ postMessage(reply: Reply): void, onmessage: ((event: { data: Order }) => void) | null }} */
const port = nodeModule("node:worker_threads")?.parentPort ?? globalThis;

/** @type {Order | undefined} */
let order;
let nextLook = 0;

/** @param {Leash} leash */
function isPulled(leash) {
  if (typeof leash !== "string") return Atomics.load(leash, 0) !== 0;
  try {
    const request = new XMLHttpRequest();
    request.open("GET", leash, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}

/** Whether this worker can tell a leash that is pulled from one that is not. */
let seesLeash = false;

/** A search asks this thousands of times a second. */
export function isAbandoned() {
  const leash = order?.leash;
  if (leash === undefined || !seesLeash) return false;
  if (typeof leash !== "string") return isPulled(leash);
  if (performance.now() < nextLook) return false;
  const isOver = isPulled(leash);
  nextLook = performance.now() + MILLISECONDS_BETWEEN_LOOKS;
  return isOver;
}

export const wantsReports = () => order?.wantsReports === true;

/** @param {string} report */
export const sendReport = (report) => port.postMessage({ report });

/**
 * The bytes of a file of the package.
 * @type {(url: URL) => Promise<Response>}
 */
export async function download(url) {
  const files = url.protocol === "file:" && nodeModule("node:fs");
  const response = files ? new Response(files.readFileSync(url)) : await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status} for ${url}`);
  return response;
}

/**
 * Answers calls with these functions. The first call is `start`.
 * @param {Record<string, (...values: any[]) => string | void | Promise<string | void>>} functions
 */
export function serve(functions) {
  port.onmessage = async ({ data }) => {
    const [name, ...values] = (order = data).call;
    try {
      if (name === "start") seesLeash = data.leash !== undefined && !isPulled(data.leash);
      nextLook = performance.now() + MILLISECONDS_BETWEEN_LOOKS;
      port.postMessage({ result: (await functions[name](...values)) ?? "", seesLeash });
    } catch (fault) {
      // A refusal of bad input is a plain `Error`. After anything else the module's memory may be spoilt.
      const isRefusal = fault instanceof Error && fault.name === "Error";
      const error = isRefusal ? fault.message : String(fault);
      port.postMessage(name === "start" ? { error: `the engine could not be loaded: ${error}`, isFatal: true } : { error, isFatal: !isRefusal });
    }
  };
}
