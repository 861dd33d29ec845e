// The engine of the static site: two workers, each with a module of WebAssembly.

/** @import { Backend } from "./messages.d.ts" */

/** Calls to a worker, which takes them in order. Each has a channel of its own for the answers. */
class Remote {
  /** @type {Set<(error: Error) => void>} How to fail each call that is still waiting. */
  #waiting = new Set();
  /** @type {Error | undefined} */
  #failure;

  /** @param {string} script */
  constructor(script) {
    this.worker = new Worker(new URL(script, import.meta.url), { type: "module" });
    this.worker.onerror = () => {
      const failure = (this.#failure = new Error("The engine could not be loaded. Reload the page to try again."));
      this.#waiting.forEach((reject) => reject(failure));
    };
  }

  /**
   * @param {unknown} message
   * @param {(json: string) => void} [onReport]
   * @returns {Promise<string>}
   */
  call(message, onReport) {
    if (this.#failure) return Promise.reject(this.#failure);
    const { port1, port2 } = new MessageChannel();
    this.worker.postMessage(message, [port2]);
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      /** @param {MessageEvent<{ report?: string, result?: string, error?: string }>} event */
      port1.onmessage = ({ data }) => {
        if (data.report !== undefined) return onReport?.(data.report);
        port1.close();
        this.#waiting.delete(reject);
        if (data.error === undefined) resolve(data.result ?? "");
        else reject(new Error(`The engine has failed, and your games are kept. Reload the page. (${data.error})`));
      };
    });
  }
}

const board = new Remote("board-worker.js");
const engine = new Remote("engine-worker.js");

/** @type {Backend} */
export const backend = {
  isPublic: true,
  ready: engine.call(null).then(() => {}),
  first: async () => null,
  answer: async (request) => JSON.parse(await board.call(request)),

  // A searching worker reads no messages, and shared memory needs headers that a plain file host
  // does not send. So the worker keeps asking for an object URL, and stops once that is revoked.
  async think(question, signal, onReport) {
    const leash = URL.createObjectURL(new Blob());
    const release = () => URL.revokeObjectURL(leash);
    signal.addEventListener("abort", release);
    await engine.call({ question: JSON.stringify(question), leash }, (json) => onReport(JSON.parse(json))).finally(release);
  },
};

// Not sooner, or the weights would be fetched twice. Without HTTPS there is no service worker.
backend.ready.then(() => navigator.serviceWorker?.register("service-worker.js")).catch(console.warn);
