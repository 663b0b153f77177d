import assert from "node:assert/strict";
import { test } from "node:test";
import { mergeCards } from "../../static/js/scan.js";

const FOUND = { cards: ["AS", "TH", "9C"], uncertain: ["TH", "9C"], alternatives: { AS: ["AC"], TH: ["TD"], "9C": [] } };

test("one photo gives its cards, with the uncertain ones marked", () => {
  assert.deepEqual(mergeCards(FOUND, {}, 13), { hand: "AS TH 9C", scan: "AS-AC TH-TD:? 9C:?" });
});

test("a card that is certain in either photo is certain", () => {
  const earlier = { cards: ["AS", "TH", "4D"], uncertain: ["AS", "4D"], scan: "AS:? TH 4D-4H:?" };
  assert.equal(mergeCards(FOUND, earlier, 13).scan, "TH-TD AS-AC 9C:? 4D-4H:?");
});

test("only uncertain cards are dropped to fit the hand size", () => {
  const earlier = { cards: ["BJ", "KS", "4D"], uncertain: ["4D"], scan: "KS 4D:?" };
  assert.equal(mergeCards(FOUND, earlier, 4).hand, "BJ KS AS TH");
  assert.equal(mergeCards(FOUND, earlier, 2).hand, "BJ KS AS");
});
