// Moves the games that the page of release 79f1694 kept in the browser to the library. The
// browser's copy of a game is removed only after the library has confirmed its own.

/** @import { KeptFile, Origin } from "./messages.d.ts" */
import { backend } from "./backend.js";
import { Database, settled } from "./database.js";
import { idOf, nextId, put } from "./keeper.js";
import { messageOf, notify, pin, unpin } from "./notices.js";
import { edit } from "./session.js";

/** @typedef {{ id: string, saved: string, touched: number, origin: Origin | null }} EarlierGame */

/** Where there is no such database, none is made. */
const earlier = new Database("outflank", (request) => request.transaction?.abort());

/** @type {(id: string) => string} An earlier id is three random numbers of 32 bits, joined by hyphens. */
const fileId = (id) => idOf(id.split("-").reduce((sum, part) => (sum << 32n) + BigInt(part), 0n));

/**
 * A game gets the id that opening it again looks for. If another game has that, it takes the next,
 * so that a move that was broken off and is done again finds its own copy.
 * @param {EarlierGame} game
 * @param {KeptFile[]} files
 */
async function moveGame({ id, saved, touched, origin }, files) {
  const view = await edit(saved);
  const original = origin && files.find((file) => file.id === origin.file)?.games[origin.index];
  const { fingerprint } = (original ? await edit(original.saved) : view).stored;
  const place = original ? { file: fileId(origin.file), index: origin.index } : null;
  for (let free = fingerprint; ; free = nextId(free)) {
    const held = await put({ id: free, origin: place, revision: null }, view, touched);
    if (held?.saved === view.saved) break;
  }
  await earlier.transact("readwrite", async (store) => {
    // A tab of the earlier release may have changed it meanwhile. That is moved the next time.
    if ((await settled(store("games").get(id)))?.saved === saved) store("games").delete(id);
  });
}

/** Gives a function that tells the user the outcome, since showing a game clears all notices. */
export async function moveEarlierGames() {
  /** @type {[EarlierGame[], KeptFile[]]} */
  const [games, files] = await earlier
    .transact("readonly", (store) => Promise.all([settled(store("games").getAll()), settled(store("files").getAll())]))
    .catch(() => [[], []]);
  if (games.length === 0) return () => {};

  pin("migration", "Moving the games of this browser to the library\u2026");
  /** @type {unknown[]} */
  const errors = [];
  try {
    for (const file of files) await backend.library.keepFile({ id: fileId(file.id), games: file.games });
    // The latest work on a game comes first, and so is the one that opening the game finds.
    games.sort((one, other) => other.touched - one.touched);
    for (const game of games) await moveGame(game, files).catch((error) => errors.push(error));
    await earlier.transact("readwrite", async (store) => {
      if ((await settled(store("games").count())) === 0) store("files").clear();
    });
  } catch (error) {
    errors.push(error);
  }
  unpin("migration");
  return () => {
    if (errors.length > 0) notify(`Some earlier games stay in this browser, and are moved when the page next loads: ${messageOf(errors[0])}`);
    else if (!backend.isPublic) notify("The games that this browser kept are now files in your library. Open lists them.");
  };
}
