// This release's files in Cache Storage. Each is verified against its hash, so a host that is
// halfway through a deployment cannot mix two releases.

import release from "./release.js";

const CACHE_PREFIX = `scorepad ${new URL(registration.scope).pathname} `;
const CACHE_NAME = CACHE_PREFIX + release.id;
const FILES = [release.wasm, ...release.bundles, ...release.assets];

export const CORE_FILES = FILES.filter(({ isCore }) => isCore);
export const EXTRA_FILES = FILES.filter(({ isCore }) => !isCore);

/** Downloads in progress and bytes received, by file. */
const downloads = new Map();
const receivedByteCounts = new Map();

export const openCache = () => caches.open(CACHE_NAME);
/** The hash is part of the key, so that a file in an earlier release's cache is reused only if equal. */
const getCacheKey = ({ path, sha256 }) => new URL(`${path}?${sha256}`, registration.scope).href;
const sumValues = (values) => values.reduce((sum, value) => sum + value, 0);

/** Return the fraction of the bytes of `files` that has arrived. */
export function getProgress(files) {
  const receivedByteCount = sumValues(files.map((file) => receivedByteCounts.get(file) ?? 0));
  return receivedByteCount / sumValues(files.map(({ size }) => size));
}

export async function isCached(files) {
  const cache = await openCache();
  return (await Promise.all(files.map((file) => cache.match(getCacheKey(file))))).every(Boolean);
}

/** Return a file from the cache, downloading it first if it is missing. A bundle is decompressed. */
export async function readFile(file) {
  const readCache = () => caches.match(getCacheKey(file), { cacheName: CACHE_NAME });
  return (await readCache()) ?? cacheFiles([file]).then(readCache);
}

export function cacheFiles(files) {
  for (const file of files) {
    if (!downloads.has(file)) downloads.set(file, cacheFile(file).finally(() => downloads.delete(file)));
  }
  return Promise.all(files.map((file) => downloads.get(file)));
}

/** Delete the caches of earlier releases. A later one may be installing. */
export async function deleteEarlierCaches() {
  const names = await caches.keys(); // in order of creation
  for (const name of names.slice(0, Math.max(names.indexOf(CACHE_NAME), 0))) {
    if (name.startsWith(CACHE_PREFIX)) await caches.delete(name);
  }
}

async function cacheFile(file) {
  const [cache, key] = [await openCache(), getCacheKey(file)];
  if (!(await cache.match(key))) await cache.put(key, (await caches.match(key)) ?? (await downloadFile(file)));
  receivedByteCounts.set(file, file.size);
}

async function downloadFile(file) {
  const response = await fetch(new URL(file.path, registration.scope), { cache: "no-store" });
  if (!response.ok) throw new Error(`GET ${file.path} returned status ${response.status}.`);
  const [reader, chunks] = [response.body.getReader(), []];
  receivedByteCounts.set(file, 0);
  for (let chunk; (chunk = (await reader.read()).value); ) {
    chunks.push(chunk);
    receivedByteCounts.set(file, receivedByteCounts.get(file) + chunk.length);
  }
  const content = await new Blob(chunks).arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", content));
  if (Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") !== file.sha256) {
    throw new Error(`${file.path} does not have the SHA-256 hash of release ${release.id}.`);
  }
  const type = file === release.wasm ? "application/wasm" : response.headers.get("Content-Type");
  const body = new Response(content).body;
  const isCompressed = !release.assets.includes(file);
  return new Response(isCompressed ? body.pipeThrough(new DecompressionStream("gzip")) : body, {
    headers: { "Content-Type": type },
  });
}
