// IndexedDB, with promises and with a connection that is made again when the browser drops it.

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
export const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** The errors of a lost connection. Safari gives the second after the page has been in the background. */
const LOST_CONNECTION = ["InvalidStateError", "UnknownError"];

export class Database {
  /** @type {Promise<IDBDatabase> | undefined} */
  #connection;

  /**
   * @param {string} name
   * @param {(request: IDBOpenDBRequest) => void} create Makes the stores of a new database.
   */
  constructor(name, create) {
    this.name = name;
    this.create = create;
  }

  /**
   * Does some work in one transaction, and waits until that is on the disk.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(store: (name: string) => IDBObjectStore) => Promise<T>} work
   */
  transact(mode, work) {
    return this.#attempt(mode, work).catch((error) => {
      if (!LOST_CONNECTION.includes(error?.name)) throw error;
      this.#connection?.then((database) => database.close(), () => {});
      this.#connection = undefined;
      return this.#attempt(mode, work);
    });
  }

  async #connect() {
    const request = indexedDB.open(this.name, 1);
    request.onupgradeneeded = () => this.create(request);
    const database = await settled(request);
    // An open connection would keep another tab from upgrading or deleting the database.
    database.onversionchange = () => database.close();
    return database;
  }

  /**
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(store: (name: string) => IDBObjectStore) => Promise<T>} work
   */
  async #attempt(mode, work) {
    const database = await (this.#connection ??= this.#connect()).catch((error) => {
      this.#connection = undefined;
      throw error;
    });
    const transaction = database.transaction([...database.objectStoreNames], mode, { durability: "strict" });
    const over = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error("The browser has given up storing it."));
    });
    // Work that throws halfway would otherwise have its first half committed.
    const working = work((name) => transaction.objectStore(name));
    working.catch(() => transaction.abort()).catch(() => {});
    return (await Promise.all([working, over]))[0];
  }
}
