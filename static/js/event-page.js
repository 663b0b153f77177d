// Keeps an event's page current, by polling with the state token of what it shows.

import { sendRequest } from "./http.js";
import { parsePage, swapElements } from "./swap.js";

const POLL_INTERVAL_MS = 1500;
const SCROLL_INTERVAL_MS = 8000;

async function refreshPage() {
  const url = new URL(location);
  url.searchParams.set("have", document.getElementById("event").dataset.live);
  const response = await sendRequest(url);
  if (response.status !== 200) return;
  const page = await parsePage(response);
  const scrollLeft = document.querySelector(".bracket")?.scrollLeft;
  swapElements(page);
  document.querySelector(".bracket")?.scrollTo(scrollLeft, 0);
}

async function pollEvent() {
  // After a failed request the page keeps its content, and the next poll retries.
  if (!document.hidden) await refreshPage().catch(() => {});
  setTimeout(pollEvent, POLL_INTERVAL_MS);
}

// Nobody scrolls a TV, so it pages through content that does not fit.
function scrollToNextScreen() {
  const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  scrollTo({ top: isAtEnd ? 0 : scrollY + 0.8 * innerHeight, behavior: "smooth" });
}

setTimeout(pollEvent, POLL_INTERVAL_MS);
if (document.body.classList.contains("tv") && matchMedia("(min-width: 60em)").matches) {
  setInterval(scrollToNextScreen, SCROLL_INTERVAL_MS);
}
