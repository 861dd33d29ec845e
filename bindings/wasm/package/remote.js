// Calls to a worker, in Node or a browser. `serve.js` is the worker's side.
//
// A searching worker reads no messages, so each call that can be stopped has a leash, at which the
// worker keeps looking. That is a flag in shared memory where there is any. A browser has none unless
// the host sends special headers, so there the leash is an object URL, which is revoked to stop the
// search. If the page's security policy forbids that too, the worker is ended and replaced.

/** @typedef {[name: string, ...values: unknown[]]} Call */
/** @typedef {Int32Array | string} Leash */
/** @typedef {{ call: Call, leash?: Leash | undefined, wantsReports: boolean }} Order */
/** @typedef {{ report?: string, result?: string, error?: string, isFatal?: boolean, seesLeash?: boolean }} Reply */

/**
 * What is needed here of a worker of either kind.
 * @typedef {object} Thread
 * @property {(order: Order) => void} postMessage
 * @property {() => unknown} terminate
 * @property {(event: string, listener: (value: any) => void) => void} [on]
 * @property {() => void} [ref]
 * @property {() => void} [unref]
 */

const MILLISECONDS_BETWEEN_REVOCATIONS = 15;

/**
 * One of Node's modules, or nothing in a browser. Unlike `import`, this is invisible to bundlers.
 * @type {(name: string) => any}
 */
export const nodeModule = (name) => /** @type {any} */ (globalThis).process?.getBuiltinModule?.(name);

/**
 * A worker on one of the package's scripts, or nothing in a browser.
 * @type {(script: string) => Thread | undefined}
 */
export function nodeWorker(script) {
  const [threads, here] = [nodeModule("node:worker_threads"), import.meta.url];
  // Some of Node's own options, such as --input-type, would keep the worker from starting.
  return threads && new threads.Worker(new URL(script, here), { execArgv: [] });
}

/** @returns {{ leash: Leash, pull: () => void, drop: () => void }} */
function newLeash() {
  if (typeof SharedArrayBuffer === "function" && globalThis.crossOriginIsolated !== false) {
    const flag = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    return { leash: flag, pull: () => Atomics.store(flag, 0, 1), drop() {} };
  }
  const leash = URL.createObjectURL(new Blob());
  const revoke = () => URL.revokeObjectURL(leash);
  /** @type {number | undefined} */
  let repeating;
  return {
    leash,
    pull() {
      revoke();
      // WebKit loses a revocation that falls within one of the worker's requests.
      repeating = setInterval(revoke, MILLISECONDS_BETWEEN_REVOCATIONS);
    },
    drop() {
      clearInterval(repeating);
      revoke();
    },
  };
}

/** A worker that takes one call at a time. It is started for the first call, and again after a failure. */
export class Remote {
  #spawn;
  #settings;
  /** @type {Thread | undefined} */
  #thread;
  #seesLeash = false;
  #isClosed = false;
  /** @type {Promise<unknown>} */
  #lastCall = Promise.resolve();
  /** @type {((reply: Reply) => void) | undefined} */
  #onReply;

  /**
   * @param {() => Thread} spawn
   * @param {unknown[]} settings The arguments of the worker's function `start`.
   */
  constructor(spawn, settings) {
    this.#spawn = spawn;
    this.#settings = settings;
  }

  /**
   * It settles once the worker is free again. After an abort, its result is worth nothing.
   * @param {Call} call
   * @param {AbortSignal} [signal]
   * @param {(json: string) => void} [onReport]
   * @returns {Promise<string>}
   */
  call(call, signal, onReport) {
    const turn = this.#lastCall.then(async () => {
      if (!this.#thread && !this.#isClosed && !signal?.aborted) await this.#start();
      if (this.#isClosed) throw new Error("the engine is closed");
      return signal?.aborted ? "" : ((await this.#exchange(call, signal, onReport)).result ?? "");
    });
    this.#lastCall = turn.catch(() => {});
    return turn;
  }

  close() {
    this.#isClosed = true;
    this.#end({ error: "the engine is closed" });
  }

  async #start() {
    const thread = (this.#thread = this.#spawn());
    /** @param {Reply} reply */
    const receive = (reply) => thread === this.#thread && (reply.isFatal ? this.#end(reply) : this.#onReply?.(reply));
    /** @param {{ message?: string }} fault */
    const fail = ({ message }) => receive({ error: `the engine's worker has failed: ${message ?? "its script could not be loaded"}`, isFatal: true });
    if (thread.on) {
      thread.on("message", receive);
      thread.on("error", fail);
    } else {
      Object.assign(thread, { onmessage: (/** @type {MessageEvent<Reply>} */ { data }) => receive(data), onerror: fail });
    }
    // The leash of this call is never pulled, and only shows whether the worker can see one.
    const { seesLeash } = await this.#exchange(["start", ...this.#settings], new AbortController().signal);
    this.#seesLeash = seesLeash === true;
  }

  /**
   * Ends the worker, and gives this reply to the call that it was working on.
   * @param {Reply} reply
   */
  #end(reply) {
    this.#thread?.terminate();
    this.#thread = undefined;
    this.#onReply?.(reply);
  }

  /**
   * @param {Call} call
   * @param {AbortSignal} [signal]
   * @param {(json: string) => void} [onReport]
   * @returns {Promise<Reply>}
   */
  #exchange(call, signal, onReport) {
    const [thread, held] = [this.#thread, signal && newLeash()];
    const stop = () => (this.#seesLeash ? held?.pull() : this.#end({}));
    return new Promise((resolve, reject) => {
      thread?.postMessage({ call, leash: held?.leash, wantsReports: Boolean(onReport) });
      // Node goes on running while a worker has work, but not for an idle one.
      thread?.ref?.();
      signal?.addEventListener("abort", stop);
      this.#onReply = (reply) => {
        if (reply.report !== undefined) return onReport?.(reply.report);
        this.#onReply = undefined;
        signal?.removeEventListener("abort", stop);
        held?.drop();
        thread?.unref?.();
        if (reply.error === undefined) resolve(reply);
        else reject(new Error(reply.error));
      };
    });
  }
}
