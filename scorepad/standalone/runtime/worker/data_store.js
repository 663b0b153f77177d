// The data directory, mirrored in IndexedDB. A commit is one transaction between two requests, so
// the store always holds a state that the directory really had.

import { DATA_DIRECTORY } from "./interpreter.js";

const BLOCK_BYTES = 32 * 1024;
/** SQLite maps this index into memory, and rebuilds it from the write-ahead log. */
const TRANSIENT_FILE_PATTERN = /-shm$/;
const DATABASE_NAME = `scorepad ${new URL(registration.scope).pathname}`;

const countBlocks = (size) => Math.ceil(size / BLOCK_BYTES);

function getResult(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Return the result of `callback` once its transaction is on disk. Any failure aborts all of it. */
async function runTransaction(mode, callback) {
  // A connection for each transaction: Safari drops idle ones when the app is in the background.
  const openRequest = indexedDB.open(DATABASE_NAME, 1);
  openRequest.onupgradeneeded = () => {
    for (const name of ["blocks", "state"]) openRequest.result.createObjectStore(name);
  };
  const database = await getResult(openRequest);
  try {
    const transaction = database.transaction(["blocks", "state"], mode, { durability: "strict" });
    const completion = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new DOMException("Transaction aborted.", "AbortError"));
    });
    const result = callback(transaction.objectStore("blocks"), transaction.objectStore("state")).catch((error) => {
      if (!transaction.error) transaction.abort();
      throw error;
    });
    return (await Promise.all([result, completion]))[0];
  } finally {
    database.close();
  }
}

/** Return the stored response for a start-up page of `releaseId`. Every commit deletes them all. */
export async function readStartupPage(releaseId, url) {
  const stored = await runTransaction("readonly", (_, state) => getResult(state.get("startupPages")));
  return stored?.releaseId === releaseId ? stored.pages.get(url) : undefined;
}

/** Reject unless the store has room for `byteCount` more bytes. */
export async function checkFreeSpace(byteCount) {
  // Random, because browsers compress what they store.
  const createBlock = () => crypto.getRandomValues(new Uint8Array(BLOCK_BYTES));
  const blocks = Array.from({ length: countBlocks(byteCount) }, createBlock);
  await runTransaction("readwrite", async (_, state) => void state.put(blocks, "probe"));
  await runTransaction("readwrite", async (_, state) => void state.delete("probe"));
}

export class DataStore {
  #FS;
  /** Incremented by each commit. A store that another writer has changed rejects this one's. */
  #generation;
  /** The committed files, as path → { node, size }. */
  #files = new Map();
  /** The indexes of the blocks written since the last commit, by file system node. */
  #dirtyBlocks = new WeakMap();

  /** Return the stored directory, for the constructor. */
  static read() {
    return runTransaction("readonly", async (blocks, state) => {
      const requests = [state.get("directory"), blocks.getAllKeys(), blocks.getAll()];
      const [directory, keys, contents] = await Promise.all(requests.map(getResult));
      return { generation: 0, files: [], ...directory, blocks: keys.map((key, index) => [...key, contents[index]]) };
    });
  }

  /** Create the data directory in `FS`, an Emscripten file system, and track writes to it. */
  constructor(FS, { generation, files, blocks }) {
    this.#FS = FS;
    this.#generation = generation;
    const contents = new Map(files.map(({ path, size }) => [path, new Uint8Array(size)]));
    for (const [path, index, block] of blocks) contents.get(path).set(block, index * BLOCK_BYTES);
    FS.mkdirTree(DATA_DIRECTORY);
    for (const { path, size, modified } of files) {
      FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      FS.writeFile(path, contents.get(path), { canOwn: true });
      FS.utime(path, modified, modified);
      this.#files.set(path, { node: FS.lookupPath(path).node, size });
    }
    const write = FS.write;
    FS.write = (stream, buffer, offset, length, position, canOwn) => {
      const byteCount = write.call(FS, stream, buffer, offset, length, position, canOwn);
      const start = position ?? stream.position - byteCount;
      this.#markDirty(stream.node, start, start + byteCount);
      return byteCount;
    };
  }

  get hasChanges() {
    return this.#listChanges().length > 0;
  }

  get changedByteCount() {
    return BLOCK_BYTES * this.#listChanges().reduce((sum, { blockIndexes }) => sum + blockIndexes.length, 0);
  }

  /** Store every change, and return whether there was one. On failure they all stay pending. */
  async commit() {
    const changes = this.#listChanges();
    if (!changes.length) return false;
    const files = this.#listFiles();
    await this.#write((blocks, state) => {
      for (const { path, node, size, blockIndexes } of changes) {
        blocks.delete(IDBKeyRange.bound([path, countBlocks(size)], [path, Infinity]));
        for (const index of blockIndexes) {
          const start = index * BLOCK_BYTES;
          blocks.put(node.contents.slice(start, Math.min(start + BLOCK_BYTES, size)), [path, index]);
        }
      }
      const fileList = [...files].map(([path, { node, size }]) => ({ path, size, modified: node.mtime }));
      state.put({ generation: this.#generation + 1, files: fileList }, "directory");
      state.delete("startupPages");
    });
    this.#generation += 1;
    this.#files = files;
    this.#dirtyBlocks = new WeakMap();
    return true;
  }

  /** Store `pages`, a Map from URL to response, which were rendered from the committed state. */
  writeStartupPages(releaseId, pages) {
    return this.#write((_, state) => state.put({ releaseId, pages }, "startupPages"));
  }

  #write(callback) {
    return runTransaction("readwrite", async (blocks, state) => {
      const storedGeneration = (await getResult(state.get("directory")))?.generation ?? 0;
      if (storedGeneration !== this.#generation) {
        throw new Error(`The store is at generation ${storedGeneration}, expected ${this.#generation}.`);
      }
      callback(blocks, state);
    });
  }

  #markDirty(node, start, end) {
    if (!this.#dirtyBlocks.has(node)) this.#dirtyBlocks.set(node, new Set());
    for (let index = Math.floor(start / BLOCK_BYTES); index < countBlocks(end); index += 1) {
      this.#dirtyBlocks.get(node).add(index);
    }
  }

  #listFiles(directory = DATA_DIRECTORY, files = new Map()) {
    for (const [name, node] of Object.entries(this.#FS.lookupPath(directory).node.contents)) {
      const path = `${directory}/${name}`;
      if (this.#FS.isDir(node.mode)) this.#listFiles(path, files);
      else if (!TRANSIENT_FILE_PATTERN.test(name)) files.set(path, { node, size: node.usedBytes });
    }
    return files;
  }

  #listChanges() {
    const files = this.#listFiles();
    const deletedPaths = [...this.#files.keys()].filter((path) => !files.has(path));
    const changes = deletedPaths.map((path) => ({ path, size: 0, blockIndexes: [] }));
    for (const [path, { node, size }] of files) {
      const committed = this.#files.get(path);
      const isReplaced = committed?.node !== node;
      if (isReplaced) this.#markDirty(node, 0, size);
      else if (size !== committed.size) this.#markDirty(node, Math.min(size, committed.size), size);
      if (this.#dirtyBlocks.has(node)) {
        const blockIndexes = [...this.#dirtyBlocks.get(node)].filter((index) => index < countBlocks(size));
        changes.push({ path, node, size, blockIndexes });
      }
    }
    return changes;
  }
}
