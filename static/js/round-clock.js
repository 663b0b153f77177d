// <round-clock>: the time left in a tournament round. The server decides which hand is the last.

const TICK_INTERVAL_MS = 250;

// The server's clock minus this device's. Markup can only be older than the present, so the
// highest offset seen is the most accurate.
let clockOffsetMs = -Infinity;

class RoundClock extends HTMLElement {
  #timer;

  connectedCallback() {
    clockOffsetMs = Math.max(clockOffsetMs, Date.parse(this.dataset.now) - Date.now());
    this.#timer = setInterval(() => this.#render(), TICK_INTERVAL_MS);
    this.#render();
  }

  disconnectedCallback() {
    clearInterval(this.#timer);
  }

  #render() {
    const seconds = Math.ceil((Date.parse(this.dataset.deadline) - Date.now() - clockOffsetMs) / 1000);
    const timeLeft = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    this.textContent = seconds > 0 ? timeLeft : "Time’s up: last hand";
  }
}

customElements.define("round-clock", RoundClock);
