// Starting the interpreter: from a memory snapshot where there is one, which is several times as fast.

import { DataStore } from "./data_store.js";
import { EMPTY_ZIP, Interpreter } from "./interpreter.js";
import release from "./release.js";
import { openCache, readFile } from "./release_cache.js";

const MAX_SNAPSHOT_ATTEMPTS = 5;
const PYODIDE_URL = new URL("pyodide/", registration.scope).href;
// A snapshot depends on the browser's WebAssembly features, so each browser version takes its own.
const SNAPSHOT_URL = new URL("snapshot", registration.scope).href;
const SNAPSHOT_KEY = `${SNAPSHOT_URL}?${encodeURIComponent(navigator.userAgent)}`;
const ATTEMPT_COUNT_KEY = `${SNAPSHOT_URL}-attempts?${encodeURIComponent(navigator.userAgent)}`;

// Pyodide fetches these two files itself, and a service worker's own requests go to the network.
const fetchFromNetwork = fetch;
globalThis.fetch = async (url, options) => {
  if (String(url) === `${PYODIDE_URL}pyodide.asm.wasm`) return readFile(release.wasm);
  if (String(url) === `${PYODIDE_URL}python_stdlib.zip`) return new Response(EMPTY_ZIP);
  return fetchFromNetwork(url, options);
};

// Interpreters share one compiled module, so a later one starts with code that is already optimized.
let wasmModule;
WebAssembly.instantiateStreaming = async (response, imports) => {
  wasmModule ??= await WebAssembly.compileStreaming(response);
  return { module: wasmModule, instance: await WebAssembly.instantiate(wasmModule, imports) };
};

function readBundles(bundles) {
  return Promise.all(bundles.map(async (bundle) => (await readFile(bundle)).arrayBuffer()));
}

async function loadInterpreter(bundles, options) {
  await readFile(release.wasm); // Pyodide never settles if it cannot fetch this
  const pyodideOptions = { indexURL: PYODIDE_URL };
  return Interpreter.load({ bundles: await readBundles(bundles), pyodideOptions, ...options });
}

/** Return `{ interpreter, store }`, with the app open on the stored data. */
export async function startApp() {
  const cache = await openCache();
  const snapshotResponse = await cache.match(SNAPSHOT_KEY);
  if (snapshotResponse) {
    try {
      const [snapshot, storedDirectory] = await Promise.all([snapshotResponse.arrayBuffer(), DataStore.read()]);
      const interpreter = await loadInterpreter(release.bundles, { snapshot, extensionPaths: release.extensionPaths });
      const store = new DataStore(interpreter.FS, storedDirectory);
      interpreter.callBridge("reopen");
      return { interpreter, store };
    } catch (error) {
      console.error("The snapshot could not be restored.", error);
    }
  }
  const interpreter = await loadInterpreter(release.bundles.filter(({ isCore }) => isCore));
  const store = new DataStore(interpreter.FS, await DataStore.read());
  await interpreter.createBridge(registration.scope, release.routes, release.deferredModules);
  if (snapshotResponse) await cache.delete(SNAPSHOT_KEY); // the data opens, so the snapshot was at fault
  return { interpreter, store, lacksExtras: true };
}

/** Install the extras in an app that `startApp` returned with `lacksExtras`. */
export async function installExtras(app) {
  app.interpreter.mountBundles(await readBundles(release.bundles.filter(({ isCore }) => !isCore)));
  app.interpreter.callBridge("close");
  await app.interpreter.createBridge(registration.scope, release.routes, []);
  app.lacksExtras = false;
}

/**
 * Take a snapshot of a warm interpreter that has no user data, and return whether one was taken.
 * It takes seconds, so `pause` is awaited between its steps.
 */
export async function createSnapshot(pause) {
  const cache = await openCache();
  if (await cache.match(SNAPSHOT_KEY)) return false;
  // Counted beforehand, because the browser may kill a worker that runs out of memory.
  const attemptCount = (await (await cache.match(ATTEMPT_COUNT_KEY))?.json()) ?? 0;
  if (attemptCount >= MAX_SNAPSHOT_ATTEMPTS) return false;
  try {
    await cache.put(ATTEMPT_COUNT_KEY, new Response(attemptCount + 1));
    await cache.delete(SNAPSHOT_URL, { ignoreSearch: true });
    const options = { canTakeSnapshot: true, extensionPaths: release.extensionPaths };
    const interpreter = await loadInterpreter(release.bundles, options);
    interpreter.pause = pause;
    await pause();
    await interpreter.createBridge(registration.scope, release.routes, []);
    await interpreter.warmUp();
    await cache.put(SNAPSHOT_KEY, new Response(interpreter.takeSnapshot()));
    return true;
  } catch (error) {
    console.error("The snapshot could not be taken.", error);
    return false;
  }
}
