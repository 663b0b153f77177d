// Behavior common to every page.

let timeFormat; // created on first use, because the constructor is slow
for (const time of document.querySelectorAll("time[datetime]")) {
  timeFormat ??= new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });
  time.textContent = timeFormat.format(new Date(time.dateTime));
}

// A rejected form reloads at its top, which can be far from the error.
document.querySelector(".error")?.scrollIntoView({ block: "center" });

// Back restores a page with submission ids that the server may have processed. A form sent from
// there is a new submission, not a double tap.
function renewSubmissionIds() {
  for (const input of document.getElementsByName("submission_id")) {
    input.value = crypto.getRandomValues(new Uint32Array(2)).join("-");
  }
}

if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") renewSubmissionIds();
addEventListener("pageshow", ({ persisted }) => persisted && renewSubmissionIds());
