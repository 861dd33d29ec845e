// Keeps the site's files, so that it works offline. A new release takes over once the user asks for
// it or all the tabs of the old one are closed, so a page never mixes two. `scripts/build-site.sh`
// fills in the constants.

const RELEASE = "{{release}}";
const FILES = "{{files}}".split(" ");
/** The text by which this script is known on the host, in every release. */
const SIGNATURE = "the service worker of outflank";
/** A host that takes longer than this to answer counts as offline. */
const PATIENCE_MILLISECONDS = 2000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Other sites may share this origin and its caches. */
const PREFIX = `outflank ${worker.registration.scope} `;

async function keepFiles() {
  const cache = await caches.open(PREFIX + RELEASE);
  await cache.addAll(["./", ...FILES].map((file) => new Request(file, { cache: "no-cache" })));
}

/** @param {string} [release] */
async function dropFilesExcept(release) {
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + release);
  await Promise.all(names.map((name) => caches.delete(name)));
}

/** Whether the host answers, and now serves something else. On localhost, one port serves many sites in turn. */
async function isReplaced() {
  try {
    const response = await fetch(worker.location.href, { cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });
    return response.status < 500 && !(await response.text()).includes(SIGNATURE);
  } catch {
    return false;
  }
}

/** @param {Request} request */
async function respond(request) {
  if (request.mode === "navigate" && (await isReplaced())) {
    // The page that is loading stays with this worker, which without its files passes everything on.
    await dropFilesExcept();
    await worker.registration.unregister();
  }
  return (await caches.match(request, { cacheName: PREFIX + RELEASE, ignoreSearch: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(dropFilesExcept(RELEASE)));
worker.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));
worker.addEventListener("message", () => worker.skipWaiting());
