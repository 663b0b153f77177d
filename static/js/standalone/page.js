// What every page of the standalone edition does: keeps the service worker running, and downloads.

const KEEP_ALIVE_INTERVAL_MS = 10_000;
const BLOB_LIFETIME_MS = 60_000;

function sendKeepAlive() {
  if (!document.hidden) navigator.serviceWorker.controller?.postMessage("keep-alive");
}

/** Chromium sends the request of a download link past the service worker, so the page fetches it. */
async function downloadFromApp(link) {
  const response = await fetch(link.href);
  if (!response.ok) return location.assign(link.href); // shows the error
  const fileName = response.headers.get("Content-Disposition")?.match(/filename="?([^";]+)/)?.[1];
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: fileName ?? link.download }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_LIFETIME_MS);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[download]");
  if (link?.protocol !== location.protocol || event.defaultPrevented) return;
  event.preventDefault();
  downloadFromApp(link);
});

// A new release has taken over, and this page belongs to the previous one.
navigator.serviceWorker.addEventListener("controllerchange", () => location.replace(location.href.split("#")[0]));

// Not before "load": starting the interpreter blocks the worker, which also serves this page's files.
addEventListener("load", sendKeepAlive);
document.addEventListener("visibilitychange", sendKeepAlive);
setInterval(sendKeepAlive, KEEP_ALIVE_INTERVAL_MS);
