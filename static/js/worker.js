// The service worker. It caches the last game's page and files, for when the server is unreachable.

const FILE_CACHE = "last-game";
const PAGE_CACHE = "last-game-page";
const TIMEOUT_MS = 4000;

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("message", (event) => event.waitUntil(cacheGame(event.data)));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.mode === "navigate") event.respondWith(fetchPage(request));
  else if (!new URL(request.url).search) event.respondWith(fetchFile(request));
});

/** The previous game is deleted only once this one is cached in full. */
async function cacheGame({ page, files }) {
  const contents = [
    [await caches.open(FILE_CACHE), files],
    [await caches.open(PAGE_CACHE), [page]],
  ];
  for (const [cache, urls] of contents) await cache.addAll(urls);
  for (const [cache, urls] of contents) {
    for (const request of await cache.keys()) if (!urls.includes(request.url)) await cache.delete(request);
  }
}

/** A cached file never changes, because its URL has a hash. */
async function fetchFile(request) {
  return (await caches.match(request, { cacheName: FILE_CACHE, ignoreVary: true })) ?? fetch(request);
}

/** Return the server's response or, for the cached game and the home page, the cached game. */
async function fetchPage(request) {
  const pendingResponse = fetch(request);
  const cache = await caches.open(PAGE_CACHE);
  const [page] = await cache.keys();
  const { origin, pathname } = new URL(request.url);
  const isHome = origin + pathname === self.registration.scope;
  if (!page || !(isHome || origin + pathname === page.url)) return pendingResponse;

  const timeout = new Promise((resolve) => setTimeout(resolve, TIMEOUT_MS));
  const response = await Promise.race([pendingResponse.catch(() => null), timeout]);
  // A proxy responds with 502 for an unreachable server.
  if (response && response.status < 500) return response;
  return isHome ? Response.redirect(page.url) : cache.match(page);
}
