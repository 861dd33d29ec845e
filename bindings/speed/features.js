// The WebAssembly rows of scripts/benchmark.py, which copies this script beside the folder `wasm` of a
// build. `node features.js KIND FILE [ARGUMENT]` does one kind of work on each record of the file, and
// prints how many results it got.
//
// The rows of the analysis board call its two modules directly, since 79f1694 has no npm package.

import { existsSync, readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { gunzipSync } from "node:zlib";

const [kind, file, argument] = process.argv.slice(2);
// V8 compiles hot code a second time midway, which hides how the work itself grows. Only the start-up
// is timed in that usual way.
if (kind !== "board-start") setFlagsFromString("--no-liftoff");

const bytes = readFileSync(file);
const lines = () => bytes.toString().split("\n").filter(Boolean);
const built = (name) => new URL(`wasm/${name}`, import.meta.url);

/** The number of items for which `succeeds` holds. */
async function count(items, succeeds) {
  let sum = 0;
  for (const item of items) if (await succeeds(item)) sum++;
  return sum;
}

/** A function that gives the board's reply to a request. */
async function loadBoard() {
  const name = existsSync(built("study.js")) ? "study" : "board";
  const { initSync, answer } = await import(built(`${name}.js`));
  initSync({ module: readFileSync(built(`${name}_bg.wasm`)) });
  return (request, attachment = "") => {
    const reply = JSON.parse(answer(Buffer.concat([Buffer.from(`${JSON.stringify(request)}\n`), Buffer.from(attachment)])));
    if (reply.type === "error") throw new Error(reply.message);
    return reply;
  };
}

/** A function that gives the engine's reports on a question of the board. */
async function loadThinker() {
  let reports;
  const sendReport = (report) => reports.push(JSON.parse(report));
  // The package's module reports through `postMessage`, and that of 79f1694 through the other two.
  Object.assign(globalThis, { postMessage: ({ report }) => sendReport(report), sendReport, isAbandoned: () => false });
  const { initSync, Engine, Thinker } = await import(built("engine.js"));
  initSync({ module: gunzipSync(readFileSync(built("engine.packed"))) });
  const engine = new (Engine ?? Thinker)();
  return (question) => {
    reports = [];
    engine.think(JSON.stringify(question));
    if (reports.at(-1).type !== "done") throw new Error(JSON.stringify(reports.at(-1)));
    return reports;
  };
}

const open = (ask) => ask({ type: "open", pasted: false, side: null, encoding: null }, bytes).games;
const edit = (ask, saved, command) => ask({ type: "edit", saved, command });

async function think(positions, question) {
  const thinker = await loadThinker();
  return count(positions, (position) => thinker({ ...question, position }).length > 1);
}

async function task(options) {
  const engine = await (await import("./index.js")).Engine.create();
  return count(lines(), async (line) => (await engine[kind](line, { book: false, ...options })).nodes > 0);
}

const kinds = {
  "board-start": async () => think([edit(await loadBoard(), null, { type: "show" }).position], { type: "choose", level: "1", seed: 1 }),
  "board-read": async () => open(await loadBoard()).length,
  async "board-write"() {
    const ask = await loadBoard();
    return count(open(ask), ({ saved }) => ask({ type: "export", saved, format: argument }).text);
  },
  async "board-replay"() {
    const ask = await loadBoard();
    const play = ({ saved }, move) => edit(ask, saved, { type: "play", move });
    return count(lines(), (line) => line.match(/[a-h][1-8]/g).reduce(play, { saved: null }).is_over);
  },
  "board-analyze": () => think(lines(), { type: "analyse", seconds: null }),
  "board-solve": () => think(lines(), { type: "solve" }),
  "board-choose": () => think(lines(), { type: "choose", level: argument, seed: 1 }),
  async "board-review"() {
    const [ask, thinker] = [await loadBoard(), await loadThinker()];
    return count(open(ask), ({ saved }) => {
      let view = edit(ask, saved, { type: "review" });
      const question = view.agenda.questions.find(({ type }) => type === "judge");
      for (const { finding } of thinker(question)) if (finding) view = edit(ask, view.saved, { type: "learn", finding });
      return view.review.complete;
    });
  },
  async "board-explore"() {
    const ask = await loadBoard();
    const { id } = ask({ type: "collect", files: [{ name: "games", bytes: bytes.length }] }, bytes);
    const query = { type: "position", line: "f5", filter: { player: null, side: null, since: null }, listed: 10 };
    return ask({ type: "consult", collection: id, query }).answer.tally.games;
  },
  async write() {
    const { Game } = await import("./index.js");
    return count(lines(), (line) => new Game(line).to(argument));
  },
  analyze: () => task({ depth: Number(argument) }),
  solve: () => task({}),
  review: () => task({ nodes: Number(argument), solveFrom: 12 }),
};

console.log(await kinds[kind]());
