// What this phone knows of each player's hand, by recap key: {advised, hasSeenCards, isKept}.
// It never holds cards.

const STORAGE_KEY = "scorepad-hands";
const MAX_STORED_COUNT = 24;

function loadAll() {
  try {
    return new Map(JSON.parse(localStorage.getItem(STORAGE_KEY)));
  } catch {
    return new Map();
  }
}

export function loadHandState(recapKey) {
  return loadAll().get(recapKey) ?? {};
}

export function updateHandState(recapKey, changes) {
  const entries = [...loadAll().set(recapKey, { ...loadHandState(recapKey), ...changes })];
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(entries.slice(-MAX_STORED_COUNT)));
  } catch {
    // With storage disabled, advice still works, but there is no recap.
  }
}
