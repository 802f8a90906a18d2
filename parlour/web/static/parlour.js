// What all pages share. Each page also works without it.

const address = new URL(location.href);
if (address.searchParams.has("token")) {  // The cookie is set, so a bookmark needs no token.
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

// An element with an id and data-live="MILLISECONDS" is replaced by its newer self.
async function refresh(id) {
  const shown = document.getElementById(id);
  if (!shown?.dataset.live) return;
  const isWaiting = "reloadWhenGone" in shown.dataset;
  if (isWaiting || !document.hidden) {
    try {
      const response = await fetch(location.href, { headers: { "X-Polling": "1" } });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const newer = page.getElementById(id);
      document.getElementById("offline").hidden = Boolean(newer) || response.ok;
      if (!newer && isWaiting) return location.reload();
      if (newer && newer.outerHTML !== shown.outerHTML && getSelection().isCollapsed) {
        replaceKeepingPlace(shown, newer);
      }
    } catch {
      document.getElementById("offline").hidden = false;
    }
  }
  setTimeout(refresh, shown.dataset.live, id);
}

// Keeps the focus, what is unfolded, and how far tables are scrolled.
function replaceKeepingPlace(shown, newer) {
  const parts = (root) => [...root.querySelectorAll("a, button, details, summary, [tabindex]")];
  const places = parts(shown).map((part) => ({
    open: part.open, left: part.scrollLeft, top: part.scrollTop,
    isFocused: part === document.activeElement,
  }));
  shown.replaceWith(newer);
  parts(newer).slice(0, places.length).forEach((part, index) => {
    const place = places[index];
    if (place.open) part.open = true;
    if (place.left || place.top) part.scrollTo(place.left, place.top);
    if (place.isFocused) part.focus({ preventScroll: true });
  });
}

for (const live of document.querySelectorAll("[data-live]")) {
  setTimeout(refresh, live.dataset.live, live.id);
}

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-back]") && document.referrer) {
    event.preventDefault();
    history.back();
  }
});

// A link or button with data-key="ArrowRight" is pressed by that key. In a form, Ctrl-Enter sends.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.form?.requestSubmit();
  } else if (!(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)) {
    if (event.target.closest("input, select, textarea, .table")) return;
    const pressed = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
    if (pressed) {
      event.preventDefault();
      pressed.click();
    }
  }
});
