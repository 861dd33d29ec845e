// Keeps the site's files, so that it works offline. A new release takes over once all the tabs of
// the old one are closed, so a page never mixes two. `scripts/build-site.sh` fills in the constants.

const RELEASE = "{{release}}";
const FILES = "{{files}}".split(" ");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Other sites may share this origin and its caches. */
const PREFIX = `outflank ${worker.registration.scope} `;

async function keepFiles() {
  const cache = await caches.open(PREFIX + RELEASE);
  await cache.addAll(["./", ...FILES].map((file) => new Request(file, { cache: "no-cache" })));
}

async function takeOver() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + RELEASE);
  await Promise.all(old.map((name) => caches.delete(name)));
}

/** @param {Request} request */
async function respond(request) {
  return (await caches.match(request, { cacheName: PREFIX + RELEASE, ignoreSearch: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));
