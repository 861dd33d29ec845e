// The engine of the static site, which is the npm package in ../package.

/** @import { Backend } from "./messages.d.ts" */
import { pin, unpin } from "./notices.js";
import { Engine } from "./package/engine.js";
import { answer, think } from "./package/study.js";
import { html } from "./shared/dom.js";
import { library } from "./storage.js";

/** @type {(error: Error) => never} */
function fail({ message }) {
  throw new Error(`The engine has failed, and your games are kept. Reload the page. (${message})`);
}

const engine = Engine.create().catch(fail);

/** @type {Backend} */
export const backend = {
  isPublic: true,
  ready: engine.then(() => {}),
  library,
  first: async () => null,
  answer: async (request) => JSON.parse(await answer(request).catch(fail)),
  async think(question, signal, onReport) {
    await think(await engine, JSON.stringify(question), signal, (json) => onReport(JSON.parse(json))).catch(fail);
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
