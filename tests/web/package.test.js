// The npm package as a user gets it. PACKAGE names the tarball of `scripts/build-npm.sh`.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { getEventListeners } from "node:events";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { build, createServer, preview } from "vite";
import { BEFORE_A_PASS, OFF_BOOK, WIPE_OUT, fromRoot, jsonLines, launch, newFolder, outflank, visit } from "./harness.js";

const ENDING = "--OOOO---XXXXXX-XXXOOXXX-XOXXOXXXXXXXXXOOXOOOXXO-OOOOOXO-OOXOO-O X";

const project = newFolder();
const write = (name, text) => writeFileSync(join(project, name), text);
/** A program that does not end by itself fails here. */
const run = (program, ...words) => execFileSync(program, words, { cwd: project, encoding: "utf8", timeout: 120_000 });
const untimed = (object) => Object.fromEntries(Object.entries(object).filter(([key]) => key !== "record" && key !== "seconds"));
const printed = (words, input) => jsonLines(outflank([...words.split(" "), "--threads", "1", "--format", "jsonl"], input)).map(untimed);

write("package.json", '{ "type": "module" }');
run("npm", "install", "--offline", "--no-audit", "--no-fund", process.env.PACKAGE ?? fromRoot("dist/outflank-0.1.0.tgz"));
write("entry.js", 'export * from "outflank";');
const { Engine, Game } = await import(pathToFileURL(join(project, "entry.js")));

describe("a game", () => {
  it("plays by the rules, and takes back", () => {
    const game = new Game(`${BEFORE_A_PASS}c1`);
    const copy = game.copy();
    assert.deepEqual([game.side, game.legalMoves(), game.isOver(), game.result()], ["X", ["pass"], false, null]);
    assert.throws(() => game.play("a1"), /illegal move a1: the square is taken/);
    game.play("E3");
    assert.deepEqual([game.moves.slice(8), game.empties, copy.moves.length], [["pass", "e3"], 51, 8]);
    assert.equal(game.position, outflank(["convert", "--to", "board", String(game)]).trim());
    assert.deepEqual([game.undo(), new Game(String(game)).side, game.undo(), game.board], ["e3", "O", "pass", copy.board]);

    const lost = new Game(WIPE_OUT);
    assert.deepEqual([lost.result(), lost.legalMoves(), lost.discCount("X"), lost.discCount("O")], [64, [], 13, 0]);
    assert.throws(() => new Game().undo(), /no move/);
  });

  it("keeps what was read with it, and names what cannot be read", () => {
    const game = new Game('\ufeff[Black "Zoë"]\r\n1. f5 d6 {Usual.} (1... a1) *');
    game.play("c3");
    assert.match(game.to("sgf"), /PB\[Zoë\].*Usual\..*B\[c3\]/);
    assert.match(game.warnings[0], /variation cut short/);
    assert.equal(JSON.stringify({ game }), '{"game":"f5d6c3"}');
    assert.equal(new Proxy(game, {}).copy().to("transcript"), "f5d6c3");
    assert.throws(() => new Game("f5f5"), /illegal move f5/);
    assert.throws(() => game.to("doc"), /expected board/);
    for (const bad of [null, 37, {}]) assert.throws(() => game.play(bad), TypeError);
  });
});

describe("an engine in Node", () => {
  let engine;
  before(async () => (engine = await Engine.create()));
  after(() => engine.close());

  it("gives the command's JSON lines, also to calls that overlap", async () => {
    const boards = outflank(["convert", "--to", "board", "--every-position", fromRoot("tests/fixtures/version2.games")]).split("\n");
    const endings = boards.filter((board) => board.split("-").length === 17).slice(0, 8);
    const named = `[Black "Ann"]\n${WIPE_OUT}`;
    const cases = [
      ...endings.map((board) => ["solve", board, {}]),
      ["solve --window -2,4", endings[0], { window: [-2, 4] }],
      ["analyze", "f5d6", undefined],
      ["analyze --depth 8 --multipv all", "f5d6c3", { depth: 8, multipv: "all" }],
      ["analyze --nodes 9999 --moves f4,f6", "f5", { nodes: 9999n, moves: ["f4", "f6"] }],
      ["analyze --level 2.5 --seed 5", "f5d6", { level: 2.5, seed: 5 }],
      ["review --depth 4 --solve-from 10", named, { depth: 4, solveFrom: 10 }],
    ];
    const results = await Promise.all(cases.map(([words, text, options]) => engine[words.split(" ")[0]](new Game(text), options)));
    assert.equal(endings.length, 8);
    assert.deepEqual(results.map(untimed), cases.flatMap(([words, text]) => printed(words, text)));
  });

  it("refuses bad input by name", async () => {
    for (const [task, game, options, message] of [
      ["analyze", "f5f5", {}, /illegal move f5/],
      ["analyze", null, {}, /^game: /],
      ["analyze", "f5", 12, /^options: /],
      ["analyze", "f5", { depth: NaN }, /^depth: /],
      ["analyze", "f5", { time: Infinity }, /^time: /],
      ["analyze", "f5", { onprogress() {} }, /^onprogress: there is no such option/],
      ["analyze", "f5", { signal: new AbortController() }, /^signal: /],
      ["solve", "f5", { level: 3 }, /^level: not an option of solve/],
      ["choose", WIPE_OUT, {}, /the game is over/],
      ["review", "f5", { solveFrom: -1 }, /^solveFrom: /],
    ]) await assert.rejects(engine[task](game, options), { message });
    await assert.rejects(Engine.create({ hashMb: 0 }), { message: /^hashMb: / });
    await assert.rejects(Engine.create({ threads: 2 }), { message: /^threads: / });
    assert.throws(() => new Engine(), /Engine\.create/);
  });

  // The endless solves would keep every later call waiting, were they not stopped.
  it("stops on an abort, whenever that comes, and on a callback that throws", async () => {
    const reason = new Error("enough");
    await assert.rejects(engine.solve("f5", { signal: AbortSignal.abort(reason) }), reason);
    await assert.rejects(Engine.create({ signal: AbortSignal.abort(reason) }), reason);
    const [running, waiting] = [new AbortController(), new AbortController()];
    const first = engine.solve("f5", { signal: running.signal, onProgress: ({ depth }) => depth > 4 && waiting.abort(reason) });
    await assert.rejects(engine.solve("f5", { signal: waiting.signal }), reason);
    running.abort();
    await assert.rejects(first, { name: "AbortError" });
    await assert.rejects(engine.solve("f5", { onProgress: () => assert.fail(reason) }), reason);

    const [steps, { signal }] = [[], new AbortController()];
    await engine.review(WIPE_OUT, { depth: 2, signal, onProgress: (step) => steps.push(step) });
    assert.deepEqual([steps.length, steps.at(-1)], [9, { done: 8, total: 9 }]);
    assert.equal((await engine.solve(ENDING)).score, -20);
    assert.deepEqual(getEventListeners(signal, "abort"), []);
  });

  it("varies a level's moves unless it has a seed", async () => {
    const moves = async (seed) => new Set(await Promise.all(Array.from({ length: 40 }, async () => (await engine.choose("", { level: 2, seed })).move)));
    assert.equal((await moves(1)).size, 1);
    assert.ok((await moves()).size > 1);
  });

  it("rejects its tasks when it is closed", async () => {
    const tasks = [engine.solve("f5", { onProgress: engine.close }), engine.solve("f5")];
    await Promise.all(tasks.map((task) => assert.rejects(task, /closed/)));
    await assert.rejects(engine.analyze("f5"), /closed/);
  });
});

describe("a user's project", () => {
  const manual = [...readFileSync(fromRoot("docs/javascript.md"), "utf8").matchAll(/^```js\n(.*?)^```/gms)].map((block) => block[1]);

  it("runs the manual's programs, which end by themselves", () => {
    const outputs = manual.map((program) => run(process.execPath, "--input-type=module", "--eval", program));
    assert.equal(outputs.length, 3);
    assert.match(outputs[1], /^a8 -20 true$/m);
  });

  it("passes tsc --strict, with types that have the keys of real results", async () => {
    manual.forEach((program, index) => write(`manual${index}.js`, program));
    const [analysis] = printed("analyze --level 2 --moves f4,f6 --multipv 2", "f5");
    const [review] = printed("review --depth 4", WIPE_OUT);
    write("user.ts", `import { Engine, Game, type Analysis, type Review } from "outflank";
      export const analysis: Analysis = ${JSON.stringify({ ...analysis, seconds: 0 })};
      export const review: Review = ${JSON.stringify(review)};
      const engine = await Engine.create({ hashMb: 16 });
      new Game().play((await engine.choose("f5", { level: 3, onProgress: (step) => step.depth })).move);
      // @ts-expect-error A solve has no depth.
      await engine.solve("f5", { depth: 3 });`);
    const files = ["user.ts", ...manual.map((_, index) => `manual${index}.js`)];
    const options = ["--strict", "--noEmit", "--checkJs", "--module", "nodenext"];
    const { status, stdout } = spawnSync(fromRoot("tests/web/node_modules/.bin/tsc"), [...options, ...files], { cwd: project, encoding: "utf8" });
    assert.equal(status, 0, stdout);
  });
});

/** To be run in the page: an endless solve is aborted, and the engine then answers again. */
async function abortAndSolve([endless, ending]) {
  const { Engine, Game } = await globalThis.outflank;
  const [engine, work] = [await Engine.create(), new AbortController()];
  const error = await engine.solve(endless, { signal: work.signal, onProgress: ({ depth }) => depth > 8 && work.abort() }).catch(({ name }) => name);
  return { error, isIsolated: crossOriginIsolated, result: await engine.solve(new Game(ending), { signal: new AbortController().signal }) };
}

describe("a Vite project with no configuration", () => {
  const settings = { root: project, logLevel: "error", server: { host: "127.0.0.1", port: 0 }, preview: { host: "127.0.0.1", port: 0 } };
  let browser;
  before(async () => {
    write("index.html", '<!doctype html><link rel="icon" href="data:,"><script type="module" src="main.js"></script>');
    write("main.js", 'import { Engine, Game } from "outflank"; globalThis.outflank = { Engine, Game };');
    await build(settings);
    browser = await launch();
  });
  after(() => browser.close());

  /** Returns the number of workers that the page has started. */
  async function checkPage(test, server) {
    test.after(() => server.close());
    const page = await visit(test, browser, server.resolvedUrls.local[0]);
    let workers = 0;
    page.on("worker", () => workers++);
    await page.waitForFunction(() => globalThis.outflank);
    assert.equal(await page.evaluate(() => new globalThis.outflank.Game("f5").legalMoves().join()), "f4,d6,f6");
    assert.deepEqual(await page.evaluate(() => performance.getEntriesByType("resource").filter(({ name }) => /packed|worker/.test(name))), []);
    const { result, ...rest } = await page.evaluate(abortAndSolve, [OFF_BOOK, ENDING]);
    assert.deepEqual({ result: untimed(result), ...rest }, { result: printed("solve", ENDING)[0], error: "AbortError", isIsolated: false });
    return workers;
  }

  it("works in Chromium, and stops a search without replacing its worker", async (test) => {
    assert.ok(!readdirSync(join(project, "dist/assets")).some((name) => name.includes("study")));
    assert.equal(await checkPage(test, await preview(settings)), 1);
  });

  it("replaces the worker where a security policy hides the abort from it", async (test) => {
    const headers = { "Content-Security-Policy": "default-src 'self' data:; script-src 'self' 'wasm-unsafe-eval'" };
    assert.equal(await checkPage(test, await preview({ ...settings, preview: { ...settings.preview, headers } })), 2);
  });

  it("works in the development server too", async (test) => {
    assert.equal(await checkPage(test, await (await createServer(settings)).listen()), 1);
  });
});
