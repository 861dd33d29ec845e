// The worker that answers the analysis board's requests, none of which needs a search.

import { download, serve } from "./serve.js";
import load, { answer } from "./wasm/study.js";

serve({
  async start() {
    await load({ module_or_path: download(new URL("./wasm/study_bg.wasm", import.meta.url)) });
  },
  /** @param {Blob} request */
  answer: async (request) => answer(new Uint8Array(await request.arrayBuffer())),
});
