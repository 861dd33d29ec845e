// The engine of the static site: two workers, each with a module of WebAssembly.

/** @import { Backend } from "./messages.d.ts" */
import { pin, unpin } from "./notices.js";
import { html } from "./shared/dom.js";
import { library } from "./storage.js";

const MILLISECONDS_BETWEEN_REVOCATIONS = 15;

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
  library,
  first: async () => null,
  answer: async (request) => JSON.parse(await board.call(request)),

  // A searching worker reads no messages, and shared memory needs headers that a plain file host
  // does not send. So the worker keeps asking for an object URL, and stops once that is revoked.
  async think(question, signal, onReport) {
    const leash = URL.createObjectURL(new Blob());
    const release = () => URL.revokeObjectURL(leash);
    /** @type {number | undefined} */
    let repeating;
    const stop = () => {
      release();
      // WebKit loses a revocation that falls within one of the worker's requests.
      repeating = setInterval(release, MILLISECONDS_BETWEEN_REVOCATIONS);
    };
    signal.addEventListener("abort", stop);
    try {
      await engine.call({ question: JSON.stringify(question), leash }, (json) => onReport(JSON.parse(json)));
    } finally {
      signal.removeEventListener("abort", stop);
      clearInterval(repeating);
      release();
    }
  },
};

/** Installs the service worker, and tells the user when it has fetched a new release. */
async function keepOffline() {
  const workers = navigator.serviceWorker;
  const registration = await workers.register("service-worker.js");
  const reload = () => {
    // Another tab may have let the new release take over already.
    if (!registration.waiting) return location.reload();
    workers.addEventListener("controllerchange", () => location.reload());
    registration.waiting.postMessage("take over");
  };
  const offer = () => {
    if (!registration.waiting || !workers.controller) return;
    const buttons = [html("button", { click: reload, class: "primary" }, "Reload"), html("button", { click: () => unpin("update") }, "Later")];
    pin("update", "A new release of outflank is ready.", ...buttons);
  };
  const watch = () => registration.installing?.addEventListener("statechange", offer);
  registration.addEventListener("updatefound", watch);
  watch();
  offer();
  // The browser itself looks for a release only when a page loads. Being offline is no error.
  document.addEventListener("visibilitychange", () => document.hidden || registration.update().catch(() => {}));
}

// Not sooner, or the weights would be fetched twice. Without HTTPS there is no service worker.
backend.ready.then(() => navigator.serviceWorker && keepOffline()).catch(console.warn);
