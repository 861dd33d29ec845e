// Thinks about the page's questions. `backend.js` says how it is stopped.

import load, { Thinker } from "./wasm/engine.js";

/** A look at the leash takes most of a millisecond. */
const MILLISECONDS_BETWEEN_LOOKS = 20;

/** The site packs the module itself, since a plain file host may not. */
async function loadThinker() {
  const { ok, status, body } = await fetch("wasm/engine.packed");
  if (!ok || !body) throw new Error(`status ${status} for its weights`);
  const unpacked = body.pipeThrough(new DecompressionStream("gzip"));
  await load({ module_or_path: new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }) });
  return new Thinker();
}

/** @param {string} leash */
function isRevoked(leash) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", leash, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}

const loaded = loadThinker();

/** @param {MessageEvent<{ question: string, leash: string } | null>} event `null` waits for the weights. */
onmessage = async ({ data, ports: [port] }) => {
  try {
    const thinker = await loaded;
    let nextLook = performance.now() + MILLISECONDS_BETWEEN_LOOKS;
    if (data && !isRevoked(data.leash)) {
      Object.assign(globalThis, {
        /** @param {string} report */
        sendReport: (report) => port.postMessage({ report }),
        isAbandoned() {
          if (performance.now() < nextLook) return false;
          const isOver = isRevoked(data.leash);
          nextLook = performance.now() + MILLISECONDS_BETWEEN_LOOKS;
          return isOver;
        },
      });
      thinker.think(data.question);
    }
    port.postMessage({});
  } catch (error) {
    port.postMessage({ error: String(error) });
  }
};
