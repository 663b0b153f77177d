// Pyodide with the app in it. This is the only module that uses Pyodide's private snapshot API.

import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";

export const DATA_DIRECTORY = "/data";
/** Pyodide requires a zip of the standard library. The bundles carry it precompiled instead. */
export const EMPTY_ZIP = Uint8Array.from({ length: 22 }, (_, index) => [0x50, 0x4b, 5, 6][index] ?? 0);

/** Write the files of a bundle, in the format of `pack_bundle`, without copying their contents. */
function mountBundle(FS, buffer) {
  const indexLength = new DataView(buffer).getUint32(0, true);
  const index = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, indexLength)));
  const directories = new Map();
  let offset = 4 + indexLength;
  for (const [path, size] of index) {
    const separatorIndex = path.lastIndexOf("/");
    const directory = path.slice(0, separatorIndex);
    if (!directories.has(directory)) {
      FS.mkdirTree(directory);
      directories.set(directory, FS.lookupPath(directory).node);
    }
    // FS.writeFile resolves the whole path several times, which adds up over 2,000 files.
    const parent = directories.get(directory);
    const node = parent.node_ops.mknod(parent, path.slice(separatorIndex + 1), 0o100755, 0);
    Object.assign(node, { contents: new Uint8Array(buffer, offset, size), usedBytes: size });
    offset += size;
  }
}

/** Call a Python function with JavaScript data, and return its result as JavaScript data. */
function callPython(pyodide, callable, ...values) {
  const proxies = values.map((value) => pyodide.toPy(value));
  const result = callable(...proxies);
  const converted = result?.toJs ? result.toJs({ create_pyproxies: false }) : result;
  for (const proxy of [result, callable, ...proxies]) proxy?.destroy?.();
  return converted;
}

export class Interpreter {
  #pyodide;
  #linkedLibraryCount;
  /** Awaited between the steps of a long task. */
  pause = () => {};

  /**
   * Start Python on the files of `bundles`, from `snapshot` if there is one.
   *
   * A snapshot holds memory but not the function table. So the extension modules in
   * `extensionPaths` are linked before Python starts, both when one is taken and when it is
   * restored, which gives them the same addresses each time.
   */
  static async load({ bundles, snapshot, extensionPaths = [], canTakeSnapshot = false, pyodideOptions }) {
    const interpreter = new Interpreter();
    interpreter.#pyodide = await loadPyodide({
      ...pyodideOptions,
      lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
      env: { PYTHONPATH: "/app:/lib/python3.14" },
      _makeSnapshot: canTakeSnapshot,
      _loadSnapshot: snapshot,
      async fsInit(FS) {
        for (const bundle of bundles) mountBundle(FS, bundle);
      },
      createPyodideModule(module) {
        module.onRuntimeInitialized = () => {
          for (const path of extensionPaths) module.loadDynamicLibrary(path, { global: false, nodelete: true }, {});
          if (snapshot) module.growMemory(snapshot.byteLength);
        };
        return createPyodideModule(module);
      },
    });
    interpreter.#linkedLibraryCount = interpreter.#countLibraries();
    return interpreter;
  }

  get FS() {
    return this.#pyodide.FS;
  }

  mountBundles(bundles) {
    for (const bundle of bundles) mountBundle(this.FS, bundle);
  }

  /** Create the app on the data directory. Importing one of `deferredModules` interrupts a request. */
  async createBridge(baseUrl, routes, deferredModules) {
    const toLiteral = (value) => JSON.stringify(value); // valid Python for strings, arrays and objects
    for (const statement of [
      "import gc; gc.set_threshold(50_000)",
      "from scorepad.standalone.deferred import set_deferred_modules",
      `set_deferred_modules(${toLiteral(deferredModules)})`,
      // In steps, to pause between them.
      ...["werkzeug", "flask_wtf", "pydantic.type_adapter", "scorepad.web.base_app"].map((name) => `import ${name}`),
      deferredModules.length ? "" : "import numpy",
      "from scorepad.standalone.bridge import Bridge",
      `bridge = Bridge(${[baseUrl, DATA_DIRECTORY, routes].map(toLiteral)})`,
    ]) {
      this.#pyodide.runPython(statement);
      await this.pause();
    }
  }

  /** Call a method of scorepad.standalone.bridge.Bridge. */
  callBridge(method, ...values) {
    const bridge = this.#pyodide.globals.get("bridge");
    try {
      return callPython(this.#pyodide, bridge[method].copy(), ...values);
    } finally {
      bridge.destroy();
    }
  }

  async warmUp() {
    this.#pyodide.runPython("from scorepad.standalone.warm_up import warm_up; steps = warm_up(bridge)");
    while (!this.#pyodide.runPython("next(steps, True)")) await this.pause();
  }

  /** Run Python `code`, and return the value of its last expression as JavaScript data. */
  evaluate(code) {
    return callPython(this.#pyodide, this.#pyodide.runPython, code);
  }

  takeSnapshot() {
    if (this.#countLibraries() !== this.#linkedLibraryCount) {
      throw new Error("An extension module that is not in extensionPaths was loaded before the snapshot.");
    }
    return this.#pyodide.makeMemorySnapshot();
  }

  #countLibraries() {
    return Object.keys(this.#pyodide._module.LDSO.loadedLibsByName).length;
  }
}
