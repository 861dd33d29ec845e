// The engine of `outflank web`, over HTTP. The static site has another file of this name.

/** @import { Backend } from "./messages.d.ts" */

/**
 * @param {string} path
 * @param {RequestInit} options
 */
async function call(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw options.signal?.aborted ? error : new Error("The engine does not answer. Is `outflank web` still running?");
  });
  if (response.status === 403) throw new Error("The engine has restarted. Open the address that it has printed.");
  if (!response.ok) throw new Error(`The engine has answered with status ${response.status}.`);
  return response;
}

/** @type {Backend} */
export const backend = {
  isPublic: false,
  ready: Promise.resolve(),
  first: async () => (await call("first", {})).json(),
  answer: async (request) => (await call("answer", { method: "POST", body: request })).json(),

  // Closing the connection stops the search.
  async think(question, signal, onReport) {
    const { body } = await call("think", { method: "POST", body: JSON.stringify(question), signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let part; reader && !(part = await reader.read()).done; ) {
      const lines = (unfinished + part.value).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines) onReport(JSON.parse(line));
    }
  },
};
