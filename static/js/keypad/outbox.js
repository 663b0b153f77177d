// Entries that the server has not accepted yet. localStorage outlives the tab, and one key per
// entry keeps tabs from overwriting each other. The keys and fields are a stored format.

const KEY_PREFIX = "outbox/";

// crypto.randomUUID needs a secure context.
const generateId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

const getKey = (entry) => `${KEY_PREFIX}${entry.game}/${entry.id}`;

/** Return the entries of `game`, or of all games, in sending order. */
export function listEntries(game) {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(game ? `${KEY_PREFIX}${game}/` : KEY_PREFIX))
    .map((key) => JSON.parse(localStorage.getItem(key)))
    .filter(Boolean)
    .sort((first, second) => first.turn - second.turn);
}

/** Store an entry. Its position, `turn`, defaults to last. */
export function putEntry(game, fields) {
  const turn = fields.turn ?? (listEntries(game).at(-1)?.turn ?? 0) + 1;
  const entry = { game, id: generateId(), ...fields, turn };
  localStorage.setItem(getKey(entry), JSON.stringify(entry));
}

export function removeEntries(entries) {
  for (const entry of entries) localStorage.removeItem(getKey(entry));
}
