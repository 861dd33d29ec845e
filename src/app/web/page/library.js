// The games that the browser keeps, in IndexedDB.

/**
 * @typedef {object} Kept A game that has been on the board.
 * @property {string} id
 * @property {string} title
 * @property {string | null} saved As `src/study` wrote it; `null` is the start.
 * @property {number} touched
 * @property {{ file: string, index: number } | null} origin
 */

/**
 * @typedef {object} KeptFile All the games of a file, as it was opened.
 * @property {string} id
 * @property {{ title: string, saved: string }[]} games
 */

/** Any later release must open this database. */
const NAME = "outflank";
const VERSION = 1;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {Promise<IDBDatabase> | undefined} */
let database;

async function openDatabase() {
  const request = indexedDB.open(NAME, VERSION);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("games", { keyPath: "id" }).createIndex("touched", "touched");
    request.result.createObjectStore("files", { keyPath: "id" });
  };
  return settled(request);
}

/**
 * Does some work in one transaction, and waits until that is over.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(games: IDBObjectStore, files: IDBObjectStore) => Promise<T>} work
 */
async function transact(mode, work) {
  const transaction = (await (database ??= openDatabase())).transaction(["games", "files"], mode);
  const over = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [result] = await Promise.all([work(transaction.objectStore("games"), transaction.objectStore("files")), over]);
  return result;
}

/** `crypto.randomUUID` would not serve a host without HTTPS. */
export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** @type {(id: string) => Promise<Kept | undefined>} */
export const findGame = (id) => transact("readonly", (games) => settled(games.get(id)));

/** @type {(id: string) => Promise<KeptFile | undefined>} */
export const findFile = (id) => transact("readonly", (_, files) => settled(files.get(id)));

/** @type {() => Promise<Kept[]>} The latest first. */
export const allGames = () => transact("readonly", async (games) => (await settled(games.index("touched").getAll())).reverse());

/** @type {() => Promise<Kept | undefined>} */
export const latestGame = () =>
  transact("readonly", async (games) => (await settled(games.index("touched").openCursor(null, "prev")))?.value);

/** @type {(file: KeptFile) => Promise<unknown>} */
export const keepFile = (file) => transact("readwrite", (_, files) => settled(files.put(file)));

/**
 * Returns the game's id, which is a new one if another tab has changed the game since it was `before`.
 * @param {Kept} game
 * @param {string | null} before
 */
export function keepGame(game, before) {
  return transact("readwrite", async (games) => {
    const stored = /** @type {Kept | undefined} */ (await settled(games.get(game.id)));
    const id = stored && stored.saved !== before ? newId() : game.id;
    games.put({ ...game, id });
    return id;
  });
}

/**
 * A file goes with the last of its games.
 * @param {Kept} game
 */
export function forgetGame({ id, origin }) {
  return transact("readwrite", async (games, files) => {
    games.delete(id);
    const others = /** @type {Kept[]} */ (await settled(games.getAll()));
    if (origin && others.every((other) => other.origin?.file !== origin.file)) files.delete(origin.file);
  });
}
