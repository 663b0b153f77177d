// Sends the entries that a closed scorepad tab left in the outbox.

import * as outbox from "./keypad/outbox.js";

const csrfToken = document.querySelector("[name=csrf_token]").value;
const [unsavedNotice, orphanedNotice] = ["kept", "orphaned"].map((id) => document.getElementById(id));
const getUrl = (name, game) => unsavedNotice.dataset[name].replace("GAME_ID", game);
const initialEntries = outbox.listEntries();
const deletedGames = new Set();

for (const game of new Set(initialEntries.map((entry) => entry.game))) {
  const { sendEntries } = await import("./keypad/sync.js"); // rarely needed
  // After an error the entries stay in the outbox, and the game's page shows the cause.
  await sendEntries(game, getUrl("entriesUrl", game), csrfToken).catch(({ status }) => {
    if (status === 404) deletedGames.add(game);
  });
}

const remainingEntries = outbox.listEntries();
if (remainingEntries.length < initialEntries.length) location.reload();

const unsavedEntry = remainingEntries.find(({ game }) => !deletedGames.has(game));
unsavedNotice.hidden = !unsavedEntry;
unsavedNotice.querySelector("a").href = getUrl("gameUrl", unsavedEntry?.game);

orphanedNotice.hidden = !deletedGames.size;
orphanedNotice.querySelector("button").onclick = () => {
  outbox.removeEntries(remainingEntries.filter(({ game }) => deletedGames.has(game)));
  orphanedNotice.hidden = true;
};
