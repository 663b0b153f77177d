// The evaluator's Scan buttons, and the keys that correct a scanned hand.

import { setHand } from "./evaluator.js";

const form = document.getElementById("evaluator");
const status = document.getElementById("scan-status");
// A file input opens the camera over plain http too, where getUserMedia is not available.
const fileInput = Object.assign(document.createElement("input"), { type: "file", accept: "image/*", hidden: true });
form.after(fileInput);

let isAdding = false;
let latestScan = new AbortController();

function showStatus(message) {
  status.textContent = message;
  if (message) status.scrollIntoView({ block: "nearest" });
}

async function showScan({ hand, scan }) {
  form.elements.scan.value = scan;
  await setHand(hand);
  showStatus("");
  document.getElementById("result").scrollIntoView();
}

form.addEventListener("click", ({ target }) => {
  const data = target.closest("button")?.dataset ?? {};
  if (data.scan) showScan(data);
  if (!data.photo) return;
  isAdding = data.photo === "add";
  if (data.photo === "pick") fileInput.removeAttribute("capture");
  else fileInput.setAttribute("capture", "environment");
  fileInput.click();
});

fileInput.addEventListener("change", async () => {
  const [file] = fileInput.files;
  if (!file) return;
  latestScan.abort();
  const { signal } = (latestScan = new AbortController());
  fileInput.value = ""; // so that the same file fires another change event
  showStatus("Reading your cards…");
  try {
    // A browser remembers a failed import, unless the URL differs.
    const { scanPhoto } = await import("./scan.js").catch(() => import(`./scan.js?${Date.now()}`));
    const { handSize, codes } = document.getElementById("scan-state").dataset;
    const earlier = isAdding ? { ...JSON.parse(codes), scan: form.elements.scan.value } : {};
    const result = await scanPhoto(file, Number(handSize), earlier, signal);
    if (signal.aborted) return;
    if (result.error) showStatus(result.error);
    else await showScan(result);
  } catch (error) {
    if (!signal.aborted) showStatus(error.status ? error.message : "No connection. Scan again.");
  }
});
