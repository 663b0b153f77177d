// Runs requests through the app, one at a time, and responds only once their writes are stored.
// Every tab shares this one service worker, so the data has a single writer.

import { checkFreeSpace, readStartupPage } from "./data_store.js";
import release from "./release.js";
import { cacheFiles, EXTRA_FILES } from "./release_cache.js";
import { installExtras, startApp } from "./startup.js";

const STARTUP_PAGE_DELAY_MS = 400;
const STORE_FULL = [507, "This phone’s storage is full, so that was not saved. Free some space and try again."];
const STORE_FAILED = [503, "The browser could not save that. Nothing was changed. Try again."];
const EXTRAS_MISSING = [503, "This part of Scorepad has not finished downloading. Go online and try again."];

/** The result of `startApp`, or null while the app is stopped. */
let app = null;
let queueTail = Promise.resolve();
/** The size of the last write that did not fit, until the store has room for it. */
let requiredByteCount = 0;
let commitCount = 0;
let renderedCommitCount = -1;

/** Run `task` after the tasks before it. An exception stops the app, whose state is then unknown. */
function enqueue(task) {
  const result = queueTail.then(async () => task((app ??= await startApp())));
  queueTail = result.catch(() => (app = null));
  return result;
}

/** Start the app, if it is stopped. */
export const ensureStarted = () => enqueue(() => {});

/** Let requests arrive, and resolve once those in the queue have run. */
export async function waitUntilIdle() {
  await new Promise((resolve) => setTimeout(resolve));
  await queueTail;
}

/** Stop the app and start it again, from the latest snapshot. */
export function restartApp() {
  queueTail = queueTail.then(() => (app = null));
  return ensureStarted();
}

export async function handleRequest(request) {
  if (!app && request.mode === "navigate" && request.method === "GET") {
    const page = await readStartupPage(release.id, request.url.split("#")[0]);
    if (page) return createResponse(page, request.url);
  }
  const { method, url } = request;
  // The CSRF check reads the Referer header, which a service worker gets as a property.
  const headers = [...request.headers].filter(([name]) => name !== "referer").concat([["referer", request.referrer]]);
  const appRequest = { method, url, headers, body: new Uint8Array(await request.arrayBuffer()) };
  const response = (await enqueue(() => runRequest(appRequest))) ?? (await runRequestWithExtras(appRequest));
  return createResponse(response, url);
}

/** Once writes pause, store the pages that can be shown while the interpreter starts. */
export async function updateStartupPages() {
  const expectedCommitCount = commitCount;
  if (renderedCommitCount === commitCount) return;
  await new Promise((resolve) => setTimeout(resolve, STARTUP_PAGE_DELAY_MS));
  if (!app) return;
  await enqueue(async ({ interpreter, store }) => {
    if (commitCount !== expectedCommitCount || renderedCommitCount === commitCount || store.hasChanges) return;
    renderedCommitCount = commitCount;
    const pages = new Map(interpreter.callBridge("render_startup_pages"));
    await store.writeStartupPages(release.id, pages).catch(console.error);
  });
}

/** Return the response as [status, headers, body], or undefined if the request needs the extras. */
async function runRequest(request) {
  const { interpreter, store } = app;
  const isWrite = request.method !== "GET" && request.method !== "HEAD";
  try {
    if (isWrite && requiredByteCount) await checkFreeSpace(requiredByteCount);
  } catch {
    return renderError(request, STORE_FULL);
  }
  if (isWrite) requiredByteCount = 0;
  const response = interpreter.callBridge("handle_request", request.method, request.url, request.headers, request.body);
  if (!response) {
    if (isWrite && store.hasChanges) app = null; // the request runs again, so its writes are discarded
    return undefined;
  }
  try {
    if (await store.commit()) commitCount += 1;
  } catch (error) {
    console.error("The commit failed.", error);
    const isFull = error.name === "QuotaExceededError";
    // A read acknowledges nothing, so games can still be viewed and exported from a full store.
    if (isFull && !isWrite) return response;
    if (isFull) requiredByteCount = store.changedByteCount;
    const errorResponse = renderError(request, isFull ? STORE_FULL : STORE_FAILED);
    app = null; // rolls back both the files and whatever Python remembers of the request
    return errorResponse;
  }
  return response;
}

async function runRequestWithExtras(request) {
  try {
    await cacheFiles(EXTRA_FILES); // outside the queue, so that a game goes on meanwhile
  } catch {
    return enqueue(() => renderError(request, EXTRAS_MISSING));
  }
  return enqueue(async () => {
    if (app.lacksExtras) await installExtras(app);
    return runRequest(request);
  });
}

function renderError({ url, headers }, [status, message]) {
  return app.interpreter.callBridge("render_error", url, headers, status, message);
}

function createResponse([status, headers, body], url) {
  const location = new Headers(headers).get("Location");
  if (location && status >= 300 && status < 400) return Response.redirect(new URL(location, url), status);
  return new Response(body.length ? body : null, { status, headers });
}
