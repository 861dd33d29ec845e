// The worker of an `Engine`.

import { download, serve } from "./serve.js";
import load, { Engine } from "./wasm/engine.js";

/** @type {Engine} */
let engine;

serve({
  /** @param {number} [hashMb] */
  async start(hashMb) {
    // The module is stored with gzip, since a plain file host may not compress it.
    const { body } = await download(new URL("./wasm/engine.packed", import.meta.url));
    const unpacked = body?.pipeThrough(new DecompressionStream("gzip"));
    await load({ module_or_path: new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }) });
    engine = new Engine(hashMb);
  },
  ready() {},
  answer: (task, game, options) => engine.answer(task, game, options),
  think: (question) => engine.think(question),
});
