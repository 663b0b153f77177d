// Sends the outbox to the server, and otherwise polls for a new state.

import { requestJson, RequestError } from "../http.js";
import * as outbox from "./outbox.js";

const STATE_KEY = "last-state";
const MAX_BATCH_SIZE = 20;
const POLL_MS = 800;
const IDLE_POLL_MS = 5000;
const IDLE_AFTER_MS = 30 * 60 * 1000;

/** Send the oldest entries of `game`, and remove those that the server accepted. */
export async function sendEntries(game, url, csrfToken) {
  const batch = outbox.listEntries(game).slice(0, MAX_BATCH_SIZE);
  const { taken, rejection, gameState } = await requestJson(url, {
    headers: { "X-CSRFToken": csrfToken },
    json: batch.map(({ id, changes, undoes, seating }) => ({ id, changes, undoes, seating })),
  });
  outbox.removeEntries(batch.slice(0, taken ?? 0));
  return { gameState, rejection: rejection && { ...rejection, entry: batch[taken] } };
}

/** Makes one request at a time, so that entries and responses stay in order. */
export class SyncClient {
  /** The RequestError of the last request, if it failed. */
  error = null;
  /** { entry, error, code }. Sending is paused while that entry is first in the outbox. */
  rejection = null;
  #isBusy = false;
  #timer;
  #lastChangeTime = Date.now();

  constructor(pageState, onChange) {
    // A cached page can be older than the stored state.
    const stored = JSON.parse(localStorage.getItem(STATE_KEY));
    const { urls, version, csrfToken, canScore } = pageState;
    const isNewer = stored?.urls?.state === urls.state && stored.version > version;
    this.#receive({ gameState: isNewer ? { ...stored, csrfToken, canScore } : pageState });
    this.onChange = onChange;
    for (const type of ["visibilitychange", "online", "pageshow", "storage"]) addEventListener(type, () => this.sync());
  }

  get isOffline() {
    return this.error?.status === 0;
  }

  async sync() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    clearTimeout(this.#timer);
    try {
      do await this.#exchange();
      while (this.#canSend());
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (error.code === "outdated-page") location.reload();
      this.error = error;
    } finally {
      this.#isBusy = false;
      const isIdle = Date.now() - this.#lastChangeTime > IDLE_AFTER_MS;
      if (!document.hidden || this.#canSend()) {
        this.#timer = setTimeout(() => this.sync(), isIdle ? IDLE_POLL_MS : POLL_MS);
      }
    }
    this.onChange();
  }

  #canSend() {
    const [oldest] = outbox.listEntries(this.state.game);
    if (this.rejection?.entry.id !== oldest?.id) this.rejection = null;
    return this.state.canScore && oldest && !this.rejection;
  }

  async #exchange() {
    const { game, version, urls } = this.state;
    // After an error, the whole state is fetched first, for a fresh CSRF token.
    if (this.error || !this.#canSend()) {
      this.#receive(await requestJson(`${urls.state}&version=${this.error ? 0 : version}`));
    }
    if (this.#canSend()) this.#receive(await sendEntries(game, urls.entries, this.state.csrfToken));
    this.error = null;
    this.onChange();
  }

  #receive(response) {
    if (!response) return;
    if (response.gameState.version !== this.state?.version) this.#lastChangeTime = Date.now();
    this.state = response.gameState;
    this.rejection = response.rejection ?? this.rejection;
    localStorage.setItem(STATE_KEY, JSON.stringify(this.state));
  }
}
