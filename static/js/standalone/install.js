// Leads the player to install the app wherever the browser may otherwise delete its storage.

const PERSISTENCE_KEY = "storage-is-persistent";
const isInstalled = navigator.standalone || matchMedia("(display-mode: standalone)").matches;
// Only Apple's browsers define navigator.standalone. They delete a site's storage after a week
// without a visit, and give a home screen app separate storage, so games do not move there.
const isApple = "standalone" in navigator;
const notice = document.getElementById("install-notice"); // not on the loading screen
let installPrompt = null;

// From the previous visit's answer: a notice that came later would move buttons under a finger.
document.getElementById("apple-install-notice").hidden = isInstalled || !isApple;
if (notice) {
  notice.hidden = isInstalled || isApple || PERSISTENCE_KEY in localStorage;
  notice.querySelector("button").onclick = () => {
    if (installPrompt) installPrompt.prompt();
    else notice.querySelector("p").textContent = "Open the browser’s menu, and choose Install or Add to Home screen.";
    installPrompt = null;
  };
  addEventListener("beforeinstallprompt", (event) => (installPrompt = event));
  addEventListener("appinstalled", () => (notice.hidden = true));
  if (await navigator.storage?.persist?.()) localStorage.setItem(PERSISTENCE_KEY, "true");
  else localStorage.removeItem(PERSISTENCE_KEY);
}
