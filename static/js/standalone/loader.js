// The first visit: installs the service worker, shows its progress, and then opens the app.

const progressBar = document.querySelector("progress");
let supportsModuleWorkers = false;

function showState(name) {
  for (const element of document.querySelectorAll("[data-state]")) element.hidden = element.dataset.state !== name;
}

/** Resolve once a worker is active. Reject if its installation fails. */
async function installWorker() {
  const registration = await navigator.serviceWorker.register(progressBar.dataset.workerUrl, {
    get type() {
      supportsModuleWorkers = true; // a browser without them never reads this option
      return "module";
    },
  });
  const failure = new Promise((_, reject) => {
    registration.installing?.addEventListener("statechange", ({ target }) => {
      if (target.state === "redundant") reject(new Error("The service worker's installation failed."));
    });
  });
  await Promise.race([navigator.serviceWorker.ready, failure]);
}

/** Return the page that 404.html was asked for, if it is below this directory, or else the home page. */
function getRequestedUrl() {
  const baseUrl = new URL(".", location).href;
  const url = new URL(new URLSearchParams(location.search).get("page") ?? ".", baseUrl).href;
  return url.startsWith(baseUrl) ? url : baseUrl;
}

if (navigator.serviceWorker) {
  navigator.serviceWorker.onmessage = ({ data }) => {
    if (data.stage === "core") progressBar.value = data.progress;
  };
  try {
    await installWorker();
    showState("starting");
    progressBar.removeAttribute("value");
    history.replaceState(null, "", getRequestedUrl());
    location.reload();
  } catch (error) {
    console.error(error);
    showState(supportsModuleWorkers ? "failed" : "unsupported");
    progressBar.hidden = true;
  }
} else {
  showState("unsupported");
  progressBar.hidden = true;
}
