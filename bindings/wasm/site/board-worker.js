// Answers the page's requests, none of which needs a search.

import load, { answer } from "./wasm/board.js";

const loaded = load();

/** @param {MessageEvent<Blob>} event */
onmessage = async ({ data, ports: [port] }) => {
  try {
    await loaded;
    port.postMessage({ result: answer(new Uint8Array(await data.arrayBuffer())) });
  } catch (error) {
    port.postMessage({ error: String(error) });
  }
};
