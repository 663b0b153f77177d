// Run by the builder, in its work directory: warms up the app under Pyodide, without NumPy and then
// with it, and prints the modules that the first pages need and the extensions that any page loads.

import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { EMPTY_ZIP, Interpreter } from "./worker/interpreter.js";

// Node.js would otherwise print the failing source line, which in Pyodide is a megabyte long.
process.on("uncaughtException", (error) => {
  console.error(error.message ?? error);
  process.exit(1);
});

const BASE_URL = "https://localhost/";
const routes = JSON.parse(readFileSync("routes.json"));
writeFileSync("empty.zip", EMPTY_ZIP);

const interpreter = await Interpreter.load({
  bundles: [new Uint8Array(readFileSync("all.bundle")).buffer],
  pyodideOptions: { indexURL: process.argv[2], stdLibURL: resolve("empty.zip"), stdout: console.error },
});

await interpreter.createBridge(BASE_URL, routes, ["numpy"]);
await interpreter.warmUp();
const coreModules = interpreter.evaluate(`
from scorepad.standalone.deferred import list_requested_modules
list_requested_modules()`);

await interpreter.createBridge(BASE_URL, routes, []);
await interpreter.warmUp();
const extensionPaths = interpreter.evaluate(`
import sys
paths = {str(getattr(module, "__file__", None)) for module in sys.modules.values()}
sorted(path for path in paths if path.endswith(".so"))`);

console.log(JSON.stringify({ coreModules, extensionPaths }));
