// The library of the static site, in IndexedDB. `src/app/web/library.rs` does the same with files.
//
// The store `games` has each game whole, and `entries` has only what a list needs of it. Both go by
// the shelf and the id. The store `files` has the files of several games that were opened.

/** @import { Kept, Library, Shelf } from "./messages.d.ts" */
import { Database, settled } from "./database.js";

/** @typedef {(name: string) => IDBObjectStore} Stores */

/** Every later release must open this database. */
const database = new Database("outflank library", ({ result }) => {
  result.createObjectStore("games");
  result.createObjectStore("entries").createIndex("fingerprint", "fingerprint");
  result.createObjectStore("files", { keyPath: "id" });
});

/** @type {(shelf: Shelf) => IDBKeyRange} An array sorts after every id. */
const allOf = (shelf) => IDBKeyRange.bound([shelf], [shelf, []]);

/** @type {<T>(work: (store: Stores) => Promise<T>) => Promise<T>} */
const read = (work) => database.transact("readonly", work);

/** @type {<T>(work: (store: Stores) => Promise<T>) => Promise<T>} */
const change = (work) =>
  database.transact("readwrite", work).catch((error) => {
    throw error?.name === "QuotaExceededError" ? new Error("The browser's storage for this site is full.") : error;
  });

/** @type {(store: Stores, id: IDBValidKey) => Promise<Kept | null>} */
const get = async (store, id) => (await settled(store("games").get(["games", id])))?.kept ?? null;

/** Without this the browser may clear the games when its disk is full. Firefox asks the user, so it waits for an edit. */
let hasAskedToPersist = false;
function askToPersist() {
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(console.warn);
  hasAskedToPersist = true;
}

/** @type {Library} */
export const library = {
  list: (shelf) => read(async (store) => ({ folder: null, entries: await settled(store("entries").getAll(allOf(shelf))) })),

  find: (id) => read(async (store) => {
    const own = await get(store, id);
    if (own) return own;
    const keys = /** @type {[Shelf, string][]} */ (await settled(store("entries").index("fingerprint").getAllKeys(id)));
    const alike = keys.find(([shelf]) => shelf === "games");
    return alike ? get(store, alike[1]) : null;
  }),

  keep: ({ id, saved, origin, revision, touched }, { title, sgf, fingerprint }) => change(async (store) => {
    const held = await get(store, id);
    const isSame = held?.saved === saved;
    if (!isSame && (held?.revision ?? null) !== revision) return held;
    if (held && !isSame) askToPersist();
    const kept = { id, saved, origin, fingerprint, revision: isSame ? held.revision : String(Math.random()) };
    store("games").put({ kept, sgf }, ["games", id]);
    store("entries").put({ id, title, touched, fingerprint, file: null, problem: null }, ["games", id]);
    return kept;
  }),

  move: (id, to) => change(async (store) => {
    const key = [to === "games" ? "deleted" : "games", id];
    const [game, entry] = await Promise.all([settled(store("games").get(key)), settled(store("entries").get(key))]);
    if (!game) throw new Error("That game is no longer there.");
    let free = id;
    while (await settled(store("entries").count([to, free]))) free += "+";
    for (const name of ["games", "entries"]) store(name).delete(key);
    store("games").put({ ...game, kept: { ...game.kept, id: free } }, [to, free]);
    store("entries").put({ ...entry, id: free, touched: Date.now() }, [to, free]);
    return free;
  }),

  // An opened file goes with the last of its games.
  emptyDeleted: () => change(async (store) => {
    /** @type {(shelf: Shelf) => Promise<Set<string>>} */
    const origins = async (shelf) => new Set((await settled(store("games").getAll(allOf(shelf)))).flatMap(({ kept }) => kept.origin?.file ?? []));
    const [files, needed] = await Promise.all([origins("deleted"), origins("games")]);
    for (const file of files) if (!needed.has(file)) store("files").delete(file);
    for (const name of ["games", "entries"]) store(name).delete(allOf("deleted"));
  }),

  all: () => read(async (store) => (await settled(store("games").getAll(allOf("games")))).map(({ sgf }) => sgf).join("")),
  keepFile: (file) => change(async (store) => void store("files").put(file)),
  findFile: (id) => read(async (store) => (await settled(store("files").get(id))) ?? null),
};
