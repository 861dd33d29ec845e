// Thousands of random edits, undos, reloads and kills lose no edit that the page has shown as saved.

import assert from "node:assert/strict";
import { mkdtemp, readFile, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { after, before, it } from "node:test";
import { launch, nativeHost, newFolder, staticHost } from "./harness.js";

const SEED = 1;
const KILLS = 12;
const RELOADS = 6;
const STEPS_PER_ROUND = 170;

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/**
 * To be run in the page: works on a session without a display. After `steps` it calls `crash`, and
 * goes on until that strikes. The session's storage has each game as it was last shown as saved,
 * and the one change that was on its way.
 */
async function work({ seed, steps }) {
  const [{ Session, NO_HINTS }, { backend }] = await Promise.all([import("./session.js"), import("./backend.js")]);
  document.body.append(Object.assign(document.createElement("div"), { id: "notices" }));
  const below = (limit) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
  const any = (choices) => choices[below(choices.length)];
  const { keep } = backend.library;
  backend.library.keep = (game, summary) => {
    sessionStorage.pending = JSON.stringify({ id: game.id, saved: game.saved, sgf: summary.sgf });
    return keep(game, summary);
  };
  const note = ({ saved, stored }) => {
    if (session.keeper.trouble === null) sessionStorage[`game ${session.game.id}`] = JSON.stringify({ saved, sgf: stored.sgf });
  };
  let session = new Session(note);
  const play = (view) => (view.legal.length > 0 ? { type: "play", move: any(view.legal) } : { type: "step", to: "start" });
  const wishes = [
    play, play, play, play, play,
    () => ({ type: "goto", node: below(session.view.current + 1) }),
    () => ({ type: "promote" }),
    (view) => (view.last ? { type: "delete" } : play(view)),
    (view) => ({ type: "comment", node: view.current, text: `\u00e9]\\\n${below(1000)} `, is_sequel: false }),
    (view) => (view.last ? { type: "mark", mark: any(["!", "?"]) } : play(view)),
    (view) => (view.can_undo ? { type: "undo" } : play(view)),
    (view) => (view.can_undo ? { type: "undo" } : play(view)),
    (view) => (view.can_redo ? { type: "redo" } : play(view)),
  ];
  async function step() {
    const chance = below(100);
    if (chance < 1) return session.open(`(;GM[2]PB[Player ${below(1e9)}];B[f5])`, NO_HINTS);
    if (chance < 3) return session.reopen(any(Object.keys(sessionStorage).filter((key) => key.startsWith("game ")).sort()).slice(5));
    if (chance >= 8) return session.send(any(wishes));
    // A reload, with nothing on its way, must show the very same game.
    const { saved } = session.view;
    await (session = new Session(note)).restore();
    if (session.keeper.trouble === null && !globalThis.isDoomed && session.view.saved !== saved) throw new Error(`${saved} became ${session.view.saved}`);
  }

  await session.restore();
  for (let count = 0; count < steps; count++) await step();
  if (session.keeper.trouble !== null) throw new Error(session.keeper.trouble);
  globalThis.isDoomed = true;
  setTimeout(globalThis.crash, below(20));
  globalThis.ending = (async () => {
    while (session.keeper.trouble === null) await step();
  })().catch(() => {});
}

/** To be run in the page: the library's version of each game. */
async function keptGames() {
  const { library } = (await import("./backend.js")).backend;
  const { entries } = await library.list("games");
  return Object.fromEntries(await Promise.all(entries.map(async ({ id }) => [id, (await library.find(id)).saved])));
}

/** `crashAndRestart` loads the page for the next round, and gives what the last one had noted. */
async function survive(page, rounds, crashAndRestart) {
  const expected = {};
  for (let round = 0; round < rounds; round++) {
    await page.evaluate(work, { seed: SEED * rounds + round, steps: STEPS_PER_ROUND });
    const { pending, ...noted } = await crashAndRestart();
    for (const [key, game] of Object.entries(noted)) expected[key.slice(5)] = JSON.parse(game);
    const [kept, unconfirmed] = [await page.evaluate(keptGames), JSON.parse(pending)];
    if (kept[unconfirmed.id] === unconfirmed.saved) expected[unconfirmed.id] = unconfirmed;
    assert.deepEqual(kept, Object.fromEntries(Object.entries(expected).map(([id, { saved }]) => [id, saved])), `round ${round}`);
    await page.evaluate((games) => games.forEach(([id, game]) => (sessionStorage[`game ${id}`] = JSON.stringify(game))), Object.entries(expected));
  }
  assert.ok(Object.keys(expected).length > 3);
  return Object.values(expected).map(({ sgf }) => sgf).sort();
}

/** A browser shows a style sheet as a plain page, in which the test can make its own session. */
const plainPageOf = (host) => `${host.address}app.css`;
const readNotes = (page) => page.evaluate(() => ({ ...sessionStorage }));

it("every saved edit survives kills of the server", async (test) => {
  // A kill cannot tell whether a file has reached the disk, so waiting for one would only cost time.
  const library = await mkdtemp("/dev/shm/outflank-").catch(newFolder);
  let host = await nativeHost("--library", library, "--threads", "1");
  test.after(() => host.close().then(() => rm(library, { recursive: true })));
  const page = await browser.newPage();
  await page.exposeFunction("crash", () => void host.close());
  await page.goto(plainPageOf(host));
  const expected = await survive(page, KILLS, async () => {
    await page.evaluate(() => globalThis.ending);
    const [notes] = await Promise.all([readNotes(page), host.close()]);
    host = await nativeHost("--library", library, "--threads", "1");
    await page.goto(plainPageOf(host));
    return notes;
  });
  assert.ok(!(await readdir(join(library, ".outflank"))).includes("deleted"), "a file was taken for another program's");
  const files = (await readdir(library)).filter((name) => name.endsWith(".sgf"));
  assert.deepEqual((await Promise.all(files.map((name) => readFile(join(library, name), "utf8")))).sort(), expected);
});

it("every saved edit survives reloads of the static site", async (test) => {
  const host = await staticHost((name) => name.endsWith(".packed") && new Promise(() => {}));
  test.after(host.close);
  const page = await browser.newPage();
  await page.addInitScript(() => (globalThis.crash = () => (globalThis.isDue = true)));
  await page.goto(plainPageOf(host));
  const expected = await survive(page, RELOADS, async () => {
    await page.waitForFunction(() => globalThis.isDue, null, { polling: 1 });
    await page.reload();
    return readNotes(page);
  });
  const all = await page.evaluate(async () => (await import("./backend.js")).backend.library.all());
  assert.deepEqual(all.split(/(?=\(;GM\[2\])/).sort(), expected);
});
