import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import * as outbox from "../../static/js/keypad/outbox.js";
import { sendEntries } from "../../static/js/keypad/sync.js";

class MemoryStorage {
  getItem(key) {
    return this[key] ?? null;
  }
  setItem(key, value) {
    this[key] = value;
  }
  removeItem(key) {
    delete this[key];
  }
}

const listIds = (game) => outbox.listEntries(game).map(({ id }) => id);

beforeEach(() => {
  Object.defineProperty(globalThis, "localStorage", { value: new MemoryStorage(), configurable: true });
  for (const id of ["c", "b", "a"]) outbox.putEntry("game", { id, changes: [] });
});

test("the outbox lists one game's entries by turn", () => {
  outbox.putEntry("game-2", { id: "other" });
  outbox.putEntry("game", { id: "inserted", turn: 1.5 });
  assert.deepEqual(listIds("game"), ["c", "inserted", "b", "a"]);
});

test("only accepted entries leave the outbox", async ({ mock }) => {
  mock.method(globalThis, "fetch", async () => Response.json({ taken: 1, rejection: { code: "value-changed" } }));
  const { rejection } = await sendEntries("game", "entries", "token");
  assert.equal(rejection.entry.id, "b");
  assert.deepEqual(listIds("game"), ["b", "a"]);
});

for (const [name, createResponse] of [
  ["a server error", () => Response.json({ error: "Disk full.", code: "disk-full" }, { status: 503 })],
  ["a captive portal's page", () => new Response("<html>")],
]) {
  test(`${name} removes no entry`, async ({ mock }) => {
    mock.method(globalThis, "fetch", async () => createResponse());
    await assert.rejects(sendEntries("game", "entries", "token"));
    assert.deepEqual(listIds("game"), ["c", "b", "a"]);
  });
}
