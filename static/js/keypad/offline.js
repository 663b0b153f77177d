// Features that need a secure context: the screen wake lock, and opening the last game offline.

let wakeLock;

async function acquireWakeLock() {
  if (document.hidden || wakeLock?.released === false) return;
  // Rejected in battery saver mode, and by WebKit until a request follows a user gesture.
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => wakeLock);
}

acquireWakeLock();
for (const type of ["visibilitychange", "click"]) document.addEventListener(type, acquireWakeLock);

/** Have the service worker cache this page, the static files that it uses, and `extraUrls`. */
export async function cachePage(extraUrls) {
  const { workerUrl } = document.getElementById("keypad").dataset;
  if (!workerUrl || !navigator.serviceWorker) return;
  navigator.serviceWorker.register(workerUrl);
  const { active } = await navigator.serviceWorker.ready;
  const staticUrl = new URL("../..", import.meta.url).href;
  const linkedUrls = [...document.querySelectorAll("link[href], script[src]")].map((tag) => tag.href ?? tag.src);
  const staticUrls = [...linkedUrls, import.meta.url].filter((url) => url.startsWith(staticUrl));
  const files = new Set([...staticUrls, ...extraUrls.map((url) => new URL(url, location).href)]);
  active.postMessage({ page: location.origin + location.pathname, files: [...files] });
}
