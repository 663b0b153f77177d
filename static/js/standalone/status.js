// The home page's report on offline use, and its offer of a new release.

const status = document.getElementById("offline-status");
const updateNotice = document.getElementById("update-notice");

function describeStage({ stage, progress, isStorageFull }) {
  if (stage === "ready") return "Ready for offline use.";
  if (isStorageFull) return "Not ready for offline use: this phone’s storage is full.";
  if (stage === "interrupted") return "Scoring works offline. Go online once to get the coach and practice.";
  return progress < 1 ? `Getting ready for offline use: ${Math.floor(100 * progress)}%` : "Almost ready for offline use…";
}

navigator.serviceWorker.onmessage = ({ data }) => {
  if (data.stage !== "core") status.textContent = describeStage(data);
};

const registration = await navigator.serviceWorker.ready;

function showUpdateNotice() {
  updateNotice.hidden = !registration.waiting;
  registration.installing?.addEventListener("statechange", showUpdateNotice);
}

registration.addEventListener("updatefound", showUpdateNotice);
updateNotice.querySelector("button").onclick = () => {
  registration.waiting?.postMessage("activate");
  // Activation reloads this page, but the browser may postpone it while the old worker is in use.
  updateNotice.querySelector("p").textContent = "Updating. If nothing happens, close Scorepad and open it again.";
};
showUpdateNotice();
