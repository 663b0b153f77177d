// The dialog of templates/share.html. Plain http has no Clipboard API and no Web Share API, so the
// text is copied with execCommand, and the picture is a PNG that can be saved or long-pressed.

const dialog = document.getElementById("share");
const [textArea, preview] = ["textarea", "img"].map((tag) => dialog.querySelector(tag));
const [openButton, sendButton, saveLink, copyButton, status] = [
  "open-share", "send-result", "save-picture", "copy-text", "share-status",
].map((id) => document.getElementById(id));

// The page shows its times in the local time zone, so the shared date must be local too.
const timestamp = new Date(dialog.dataset.timestamp);
const localIsoDate = new Date(timestamp - timestamp.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
const imageUrl = new URL(saveLink.href);
imageUrl.searchParams.set("date", localIsoDate);
saveLink.href = imageUrl;

// Chat apps accept a PNG, but not the server's SVG.
async function renderPng() {
  const svg = Object.assign(new Image(), { src: imageUrl });
  await svg.decode();
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [svg.naturalWidth, svg.naturalHeight];
  canvas.getContext("2d").drawImage(svg, 0, 0);
  Object.assign(preview, { src: canvas.toDataURL(), hidden: false });
  const png = await new Promise((resolve) => canvas.toBlob(resolve));
  Object.assign(saveLink, { href: URL.createObjectURL(png), download: "spades.png" });

  const message = { text: textArea.value, files: [new File([png], saveLink.download, { type: png.type })] };
  sendButton.hidden = !navigator.canShare?.(message);
  saveLink.classList.toggle("primary", sendButton.hidden);
  // Closing the share sheet rejects the promise, which is not an error to report.
  sendButton.onclick = () => navigator.share(message).catch(() => {});
}

function openDialog() {
  textArea.value = textArea.value.replace(/.*$/, timestamp.toLocaleDateString("en-US", { dateStyle: "medium" }));
  status.textContent = "";
  dialog.showModal();
  if (preview.hidden) renderPng().catch(() => (status.textContent = "The picture could not be loaded."));
}

openButton.addEventListener("click", (event) => {
  event.preventDefault();
  openDialog();
});

copyButton.addEventListener("click", () => {
  textArea.select();
  textArea.setSelectionRange(0, textArea.value.length);
  status.textContent = document.execCommand("copy") ? "Copied." : "The text is selected. Copy it now.";
});

if (location.hash === "#share") openDialog();
