import assert from "node:assert/strict";
import { test } from "node:test";
import { DoubleTapFilter, RemoteEchoFilter } from "../../static/js/keypad/duplicate_taps.js";
import { buildLocalGame } from "../../static/js/keypad/hand_model.js";
import { createSavedState } from "./fixtures.js";

for (const [times, expectedCount] of [
  [[0, 90], 1],
  [[0, 200, 1500], 2],
  [[0, 100, 1500, 1600], 2],
  [[0, 300], 2],
  [[0, 100, 200, 300], 4],
  [[0, 240, 500, 740], 4],
  [[0, 300, 500, 700], 4],
]) {
  test(`taps on one point at ${times} ms count ${expectedCount} times`, () => {
    const filter = new DoubleTapFilter();
    assert.equal(times.flatMap((time) => filter.filter({ time, x: 0, y: 0 })).length, expectedCount);
  });
}

test("two quick taps on different points both count", () => {
  const filter = new DoubleTapFilter();
  assert.equal([0, 60].flatMap((x) => filter.filter({ time: x, x, y: 0 })).length, 2);
});

function observeRemoteBid() {
  const filter = new RemoteEchoFilter();
  for (const values of [[], [3]]) filter.observe(buildLocalGame(createSavedState(...values), []).currentHand, 0);
  return filter;
}

test("a value that another phone has just entered is an echo once", () => {
  const filter = observeRemoteBid();
  assert.equal(filter.findEcho(3, 1000).name, "Ana");
  assert.equal(filter.findEcho(3, 1500), undefined);
});

test("a different or a late value is no echo", () => {
  assert.equal(observeRemoteBid().findEcho(4, 1000), undefined);
  assert.equal(observeRemoteBid().findEcho(3, 3000), undefined);
});
