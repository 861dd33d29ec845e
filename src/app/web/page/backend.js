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
  if (response.status === 422) throw new Error(await response.text());
  if (!response.ok) throw new Error(`The engine has answered with status ${response.status}.`);
  return response;
}

/** @type {(request: object) => Promise<any>} The requests are those of `src/app/web/library.rs`. */
const consult = async (request) => (await call("library", { method: "POST", body: JSON.stringify(request) })).json();

/** @type {Backend} */
export const backend = {
  isPublic: false,
  ready: Promise.resolve(),
  library: {
    list: (shelf) => consult({ type: "list", shelf }),
    find: (id) => consult({ type: "find", id }),
    // The server writes the SGF itself.
    keep: (game) => consult({ type: "keep", game }),
    move: (id, to) => consult({ type: "move", id, to }),
    emptyDeleted: () => consult({ type: "empty_deleted" }),
    all: () => consult({ type: "all" }),
    keepFile: (file) => consult({ type: "keep_file", file }),
    findFile: (id) => consult({ type: "find_file", id }),
  },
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
