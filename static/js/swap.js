// The HTML swapper: updates parts of the page from another rendering of it.

export async function parsePage(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// Replaces the children of each element that has the id of a `selector` match in `page`. An element
// is skipped if its `data-live` version, or without one its content, is unchanged. Focus is restored
// by id. Returns whether `page` has a match for an element of this page.
export function swapElements(page, selector = "[data-live]") {
  const focused = document.activeElement;
  const sources = [...page.querySelectorAll(selector)].filter(({ id }) => document.getElementById(id));
  for (const source of sources) {
    const target = document.getElementById(source.id);
    const version = source.dataset.live;
    if (version ? version === target.dataset.live : source.innerHTML === target.innerHTML) continue;
    if (version !== undefined) target.dataset.live = version;
    target.replaceChildren(...source.cloneNode(true).childNodes);
  }
  if (!focused.isConnected) document.getElementById(focused.id)?.focus();
  return sources.length > 0;
}
