// Shrinks a photo and has the app read its cards. Loaded on first use.

import { getAppUrl, requestJson } from "./http.js";

const MAX_SIDE = 1400;
const JPEG_QUALITY = 0.85;
const TIMEOUT_MS = 60000; // the standalone edition may have to finish its download first
const TOO_MANY_REQUESTS = 429;
const MAX_ATTEMPTS = 4;
const RETRY_DELAY_MS = 1000;

/**
 * Return the evaluator's `hand` and `scan` fields for `file` and the `earlier` cards, or an `error`
 * for the player. Throws RequestError.
 */
export async function scanPhoto(file, handSize, earlier, signal) {
  const bitmap = await createImageBitmap(file).catch(() => null);
  if (!bitmap) return { error: "This browser cannot open that file as a photo. Try a JPEG or PNG." };
  const { body, query } = await encodeCanvas(shrinkBitmap(bitmap));
  const url = getAppUrl(`/api/recognize?${new URLSearchParams({ count: handSize, ...query })}`);
  const found = await postPhoto(url, body, signal);
  if (!found.cards.length) return { error: "No cards in that photo. Show each card’s corner, in good light." };
  return mergeCards(found, earlier, handSize);
}

function shrinkBitmap(bitmap) {
  const scale = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = Object.assign(canvas.getContext("2d"), { fillStyle: "#fff", imageSmoothingQuality: "high" });
  context.fillRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return canvas;
}

// Neither encoding has the photo's metadata. The standalone edition has no image decoder.
async function encodeCanvas(canvas) {
  const { width, height } = canvas;
  if ("standalone" in document.documentElement.dataset) {
    return { body: canvas.getContext("2d").getImageData(0, 0, width, height).data, query: { width } };
  }
  return { body: await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY)) };
}

async function postPhoto(url, body, signal, attemptsLeft = MAX_ATTEMPTS) {
  try {
    return await requestJson(url, { method: "POST", body, signal, timeoutMs: TIMEOUT_MS });
  } catch (error) {
    if (error.status !== TOO_MANY_REQUESTS || attemptsLeft === 1) throw error;
    await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY_MS));
    return postPhoto(url, body, signal, attemptsLeft - 1);
  }
}

/**
 * Return the `hand` and `scan` fields for the cards of two photos. A card is certain if it is in
 * either one. Uncertain cards above `handSize` are dropped, the earlier photo's first.
 * web/presenters/scan.py defines the format of `scan`.
 */
export function mergeCards(found, { cards = [], uncertain = [], scan = "" }, handSize) {
  const alternatives = {};
  for (const reading of scan.split(" ")) {
    const [card, ...others] = reading.split(":")[0].split("-");
    alternatives[card] = others;
  }
  Object.assign(alternatives, found.alternatives);
  const certain = new Set([
    ...cards.filter((card) => !uncertain.includes(card)),
    ...found.cards.filter((card) => !found.uncertain.includes(card)),
  ]);
  const hand = [...new Set([...certain, ...found.uncertain, ...uncertain])].slice(0, Math.max(handSize, certain.size));
  const readings = hand.map((card) => [card, ...(alternatives[card] ?? [])].join("-") + (certain.has(card) ? "" : ":?"));
  return { hand: hand.join(" "), scan: readings.join(" ") };
}
