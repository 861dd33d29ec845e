// The class `Engine`. `index.d.ts` describes it.

/** @import * as Api from "./index.d.ts" */
import { Remote, nodeWorker } from "./remote.js";

/** @typedef {Api.Game | string} Position */

/** WebAssembly has 4 GB of memory, and no single array may take half of that. */
const MAX_HASH_MB = 1024;

/** Bundlers find the worker by this very expression. */
const spawn = () => nodeWorker("engine-worker.js") ?? new Worker(new URL("./engine-worker.js", import.meta.url), { type: "module" });

/** @type {<T>(options: T) => T} */
function checked(options) {
  if (typeof options !== "object" || options === null || Array.isArray(options)) throw new TypeError("options: expected an object");
  const { signal, onProgress } = /** @type {Api.TaskOptions<never>} */ (options);
  if (signal != null && typeof signal.addEventListener !== "function") throw new TypeError("signal: expected an AbortSignal");
  if (onProgress != null && typeof onProgress !== "function") throw new TypeError("onProgress: expected a function");
  return options;
}

/**
 * JSON has no NaN and no function, and would make either an option that is left out. As a text, the
 * engine refuses it by name.
 * @type {(key: string, value: unknown) => unknown}
 */
function forJson(_, value) {
  if (typeof value === "bigint" && Number.isSafeInteger(Number(value))) return Number(value);
  const isLost = typeof value === "number" ? !Number.isFinite(value) : ["bigint", "function", "symbol"].includes(typeof value);
  return isLost ? String(value) : value;
}

/**
 * It does not name the class `Game`, so that a bundle which has only an engine leaves that out.
 * @type {(task: string, game: Position) => string}
 */
function textOf(task, game) {
  if (typeof game === "string") return game;
  if (typeof game?.to !== "function") throw new TypeError("game: expected a Game or a string");
  return task === "review" ? /** @type {import("./game.js").Game} */ (game)._record() : game.to("transcript");
}

/**
 * Makes a call that is rejected as soon as `signal` is aborted or `onProgress` throws, without waiting
 * for the worker to notice.
 * @param {Remote["call"]} call
 * @param {import("./remote.js").Call} message
 * @param {AbortSignal | undefined} signal
 * @param {((progress: any) => void) | undefined} onProgress
 * @returns {Promise<string>}
 */
function abortable(call, message, signal, onProgress) {
  if (!signal && !onProgress) return call(message);
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return reject(signal.reason);
    const work = new AbortController();
    /** @param {unknown} reason */
    const giveUp = (reason) => {
      reject(reason);
      work.abort();
    };
    const onAbort = () => giveUp(signal?.reason);
    /** @param {string} json */
    const report = (json) => {
      try {
        if (!work.signal.aborted) onProgress?.(JSON.parse(json));
      } catch (error) {
        giveUp(error);
      }
    };
    signal?.addEventListener("abort", onAbort);
    call(message, work.signal, onProgress && report).then(resolve, reject).finally(() => signal?.removeEventListener("abort", onAbort));
  });
}

/**
 * Its fields are functions, which work behind the proxies of Vue and the like.
 * @implements {Api.Engine}
 */
export class Engine {
  /** @param {Remote} remote */
  constructor(remote) {
    if (!(remote instanceof Remote)) throw new TypeError("make an engine with `await Engine.create()`");
    this._call = remote.call.bind(remote);
    this.close = () => remote.close();
  }

  /** @param {Api.EngineOptions} options */
  static async create(options = {}) {
    const { hashMb, signal, ...others } = checked(options);
    for (const name of Object.keys(others)) throw new Error(`${name}: there is no such option of an engine, which takes hashMb and signal`);
    if (hashMb != null && !(Number.isInteger(hashMb) && hashMb >= 1 && hashMb <= MAX_HASH_MB)) {
      throw new Error(`hashMb: expected a whole number from 1 to ${MAX_HASH_MB}, found ${String(hashMb)}`);
    }
    const engine = new Engine(new Remote(spawn, [hashMb]));
    try {
      await abortable(engine._call, ["ready"], signal, undefined);
      return engine;
    } catch (error) {
      engine.close();
      throw error;
    }
  }

  /**
   * @param {string} task
   * @param {Position} game
   * @param {Api.TaskOptions<any> & { solveFrom?: unknown }} options
   */
  async _answer(task, game, options = {}) {
    const { signal, onProgress, solveFrom, ...request } = checked(options);
    // WebAssembly has no randomness of its own.
    request.seed ??= Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
    const json = JSON.stringify({ solve_from: solveFrom, ...request }, forJson);
    const call = /** @type {Remote["call"]} */ (...parts) =>
      this._call(...parts).catch((error) => {
        throw new Error(error.message.replace("solve_from", "solveFrom"));
      });
    return JSON.parse(await abortable(call, ["answer", task, textOf(task, game), json], signal, onProgress));
  }

  /** @type {Api.Engine["analyze"]} */
  analyze(game, options) {
    return this._answer("analyze", game, options);
  }

  /** @type {Api.Engine["solve"]} */
  solve(game, options) {
    return this._answer("solve", game, options);
  }

  /** @type {Api.Engine["choose"]} */
  choose(game, options) {
    return this._answer("choose", game, options);
  }

  /** @type {Api.Engine["review"]} */
  review(game, options) {
    return this._answer("review", game, options);
  }
}
