// The service worker, which takes the server's place. The builder adds release.js and Pyodide.

import { ensureStarted, handleRequest, restartApp, updateStartupPages, waitUntilIdle } from "./app_server.js";
import release from "./release.js";
import { cacheFiles, CORE_FILES, deleteEarlierCaches, EXTRA_FILES, getProgress, isCached, readFile } from "./release_cache.js";
import { createSnapshot } from "./startup.js";

const PROGRESS_INTERVAL_MS = 200;
const BASE_PATH = new URL(registration.scope).pathname;
const ASSETS = new Map(release.assets.map((file) => [file.path, file]));
/** Any other path below the scope may belong to another site on the same host. */
const APP_PATH_SEGMENTS = new Set(release.routes.map(({ rule }) => rule.split(/[/.]/)[1]));

/** The background download and snapshot, while they run and once they have succeeded. */
let preparation = null;

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(deleteEarlierCaches()));

// A visible page sends "keep-alive" every few seconds, since browsers stop an idle service worker.
addEventListener("message", (event) => {
  if (event.data === "activate") skipWaiting();
  if (event.data === "keep-alive") event.waitUntil(keepAlive(event.source));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  if (!request.url.startsWith(registration.scope)) return;
  const path = new URL(request.url).pathname.slice(BASE_PATH.length);
  if (ASSETS.has(path)) {
    event.respondWith(readFile(ASSETS.get(path)));
  } else if (path === "index.html") {
    event.respondWith(Response.redirect(registration.scope));
  } else if (APP_PATH_SEGMENTS.has(path.split(/[/.]/)[0])) {
    const response = handleRequest(request).catch((error) => createFailureResponse(request, error));
    event.respondWith(response);
    event.waitUntil(response.then(updateStartupPages));
  }
});

/** A first visit starts on the core files. An upgrade waits until it is complete. */
async function install() {
  if (!registration.active) return downloadFiles("core", CORE_FILES);
  await cacheFiles([...CORE_FILES, ...EXTRA_FILES]);
  await createSnapshot(waitUntilIdle);
}

async function keepAlive(client) {
  await ensureStarted();
  try {
    await (preparation ??= prepareOfflineUse());
    client.postMessage({ stage: "ready" });
  } catch (error) {
    preparation = null;
    client.postMessage({ stage: "interrupted", isStorageFull: error.name === "QuotaExceededError" });
  }
}

async function prepareOfflineUse() {
  if (!(await isCached(EXTRA_FILES))) await downloadFiles("extras", EXTRA_FILES);
  if (await createSnapshot(waitUntilIdle)) await restartApp();
}

async function downloadFiles(stage, files) {
  async function postProgress() {
    for (const client of await clients.matchAll({ includeUncontrolled: true })) {
      if (client.url.startsWith(registration.scope)) client.postMessage({ stage, progress: getProgress(files) });
    }
  }
  const timer = setInterval(postProgress, PROGRESS_INTERVAL_MS);
  try {
    await cacheFiles(files);
    await postProgress();
  } finally {
    clearInterval(timer);
  }
}

/** Return the response for an app that cannot start, and so cannot render its own error page. */
function createFailureResponse(request, error) {
  console.error(error);
  const cause = String(error.message ?? error).trim().split("\n").at(-1);
  const message = `Scorepad could not start. Your games are untouched. Close it and open it again. (${cause})`;
  if (request.mode !== "navigate") return Response.json({ error: message }, { status: 503 });
  const text = message.replace(/[&<]/g, (character) => `&#${character.charCodeAt(0)};`);
  const page = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>Scorepad</title><p>${text}</p>`;
  return new Response(page, { status: 503, headers: { "Content-Type": "text/html; charset=utf-8" } });
}
