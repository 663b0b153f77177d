// Submits a form that has `data-swap` with fetch, and swaps in the element that it selects.

import { sendRequest } from "./http.js";
import { parsePage, swapElements } from "./swap.js";

const TIMEOUT_MS = 15_000;
const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PIXELS = 20;
const TAP_STORAGE_KEY = "last-tap";
const NO_CONTENT = 204;
const GONE_STATUSES = [401, 404]; // the page itself explains these
const UNPROCESSABLE = 422; // the same page, with a validation message

let isSubmitting = false;

/**
 * Request `url` and swap in its `selector` element, or go to the response's URL if it has none.
 * Resolve to the error message of a failed response, else to null. Throws if none arrives.
 */
export async function loadSwap(url, selector, options = {}) {
  const response = await sendRequest(url, { timeoutMs: TIMEOUT_MS, headers: { "X-Swap": "1" }, ...options });
  if (response.status === NO_CONTENT) return null;
  const page = await parsePage(response);
  options.signal?.throwIfAborted();
  if (!response.ok && ![UNPROCESSABLE, ...GONE_STATUSES].includes(response.status)) {
    return page.querySelector("main p")?.textContent ?? `Error ${response.status}. Try again.`;
  }
  const element = document.querySelector(selector);
  const hadFocus = element.contains(document.activeElement) || document.activeElement === document.body;
  const isOtherPage = new URL(response.url).pathname !== location.pathname;
  if (isOtherPage || !swapElements(page, selector)) {
    location.replace(new URL(response.url).pathname);
    return new Promise(() => {}); // no further request until the page unloads
  }
  document.title = page.title;
  showError(null);
  // A screen reader announces the element that receives the focus.
  if (hadFocus) element.querySelector("[data-focus]")?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("swap:complete"));
  return null;
}

/** Show `message` at the bottom of the screen, or with null, remove it. */
export function showError(message) {
  if (document.getElementById("swap-error")?.textContent === message) return;
  document.getElementById("swap-error")?.remove();
  if (message === null) return;
  const properties = { id: "swap-error", className: "notice error", role: "alert", textContent: message };
  document.querySelector("main").append(Object.assign(document.createElement("p"), properties));
}

async function submitForm(event) {
  const { target: form, submitter } = event;
  if (!form.dataset.swap) return;
  event.preventDefault();
  if (isSubmitting) return;
  isSubmitting = true;
  submitter?.classList.add("pending");
  document.dispatchEvent(new Event("swap:submit"));
  const fields = new URLSearchParams(new FormData(form, submitter));
  const url = new URL(form.action);
  if (form.method === "get") url.search = fields;
  try {
    showError(await loadSwap(url, form.dataset.swap, form.method === "get" ? {} : { method: "POST", body: fields }));
  } catch {
    showError("Scorepad did not answer. Check the connection and try again.");
  } finally {
    isSubmitting = false;
    submitter?.classList.remove("pending");
    document.dispatchEvent(new Event("swap:settled"));
  }
}

// The second tap of a double tap would press whatever the first one's response put under the
// finger. That may be a new page, so the first tap is kept in sessionStorage.
function ignoreSecondTap(event) {
  if (event.detail === 0) return; // a keyboard's click
  const tap = { time: performance.timeOrigin + event.timeStamp, x: event.clientX, y: event.clientY };
  const previous = JSON.parse(sessionStorage.getItem(TAP_STORAGE_KEY));
  const isSecondTap =
    previous &&
    Math.abs(tap.time - previous.time) < DOUBLE_TAP_MS &&
    Math.hypot(tap.x - previous.x, tap.y - previous.y) < DOUBLE_TAP_PIXELS;
  if (isSecondTap) event.preventDefault();
  else if (event.target.closest("button")?.form?.matches("[data-single-tap]")) {
    sessionStorage.setItem(TAP_STORAGE_KEY, JSON.stringify(tap));
  }
}

document.addEventListener("submit", submitForm);
document.addEventListener("click", ignoreSecondTap, { capture: true });
