// The table's pages change in place, so that a move costs no scrolling and no step of history.

const DOUBLE_TAP_MS = 350, POLL_MS = 300;
const main = document.querySelector("main");
const speaker = Object.assign(document.createElement("p"), { className: "unseen", role: "status" });
document.body.append(speaker);
let isBusy = false;

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");
const showOffline = (isOffline) => { document.getElementById("offline").hidden = !isOffline; };

function say(root) {
  speaker.textContent = [...root.querySelectorAll("[data-say]")].map((part) => part.textContent).join(" ");
}

// Gives the page at an address, and until then shows the progress of its work.
async function pageAt(address, options) {
  let response = await fetch(address, options);
  while (response.status === 202) {
    const waiting = (await parsed(response)).getElementById("waiting");
    document.getElementById("waiting")?.remove();
    waiting.classList.add("floating");
    document.body.append(waiting);
    await pause(POLL_MS);
    response = await fetch(response.url);
  }
  return parsed(response);
}

// Until the page has changed, and for as long as a double tap lasts, it takes no other tap.
async function swap(address, options, afterwards) {
  if (isBusy) return;
  isBusy = true;
  main.setAttribute("aria-busy", "true");
  const tapsEnded = pause(options ? DOUBLE_TAP_MS : 0);
  try {
    const newer = (await pageAt(address, options)).querySelector("main");
    if (!newer) return location.reload();
    main.replaceChildren(...newer.childNodes);
    showOffline(false);
    settle();
    afterwards();
  } catch {
    showOffline(true);
  } finally {
    document.getElementById("waiting")?.remove();
    isBusy = false;
    await tapsEnded;
    if (!isBusy) main.removeAttribute("aria-busy");
  }
}

function focusOn(element) {
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "nearest" });
}

// Brings the chosen first tap into view, and asks again for advice that is not ready.
async function settle() {
  const chosen = main.querySelector(".strip [aria-pressed=true]");
  if (chosen) chosen.parentElement.scrollLeft = chosen.offsetLeft - 1.5 * chosen.offsetWidth;
  const shown = main.querySelector("[data-pending]");
  while (shown?.isConnected) {
    await pause(POLL_MS);
    const page = await fetch(shown.dataset.pending).then(parsed).catch(() => null);
    if (!page || !shown.isConnected) continue;
    const newer = page.getElementById("advice"), version = (root) => root.querySelector("[name=version]")?.value;
    if (!newer || version(page) !== version(main)) return shown.remove();
    if (newer.dataset.pending) {
      shown.querySelector(".note").replaceWith(newer.querySelector(".note"));
    } else {
      shown.replaceWith(newer);
      say(newer);
    }
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) event.preventDefault();
  if (!("swap" in form.dataset)) return;
  event.preventDefault();
  const body = new URLSearchParams(new FormData(form, event.submitter));
  swap(form.action, { method: "POST", body }, () => {
    history.replaceState(null, "", location.pathname);
    say(main);
    focusOn(document.getElementById("question"));
    main.querySelector(":scope > .notice")?.scrollIntoView({ block: "nearest" });
  });
});

document.addEventListener("click", (event) => {
  const pressed = event.target.closest("a, button");
  if (pressed?.dataset.swap && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    swap(pressed.href, undefined, () => {
      history.replaceState(null, "", pressed.href);
      const advice = pressed.dataset.swap === "advice" && document.getElementById("advice");
      say(advice || main);
      focusOn(document.getElementById(pressed.id || "question"));
      if (advice) advice.firstElementChild.scrollIntoView({ block: "nearest" });
    });
  } else if (pressed?.dataset.choice) {
    for (const each of pressed.form.querySelectorAll("[data-choice]")) each.ariaPressed = each === pressed;
    for (const each of pressed.form.querySelectorAll("[data-after]")) {
      each.hidden = each.dataset.after !== pressed.dataset.choice;
      if (!each.hidden && !event.detail) each.querySelector("button").focus();  // By keyboard.
    }
  } else if (pressed?.matches("[data-face], [data-erase]")) {
    tapDie(pressed);
  }
});

// Puts a die into the first empty place of the tray, or takes the last out. A full tray is sent.
function tapDie(pressed) {
  const form = pressed.form, places = [...form.querySelectorAll("output > span")];
  const filled = places.filter((place) => place.firstChild);
  if (pressed.dataset.face) places[filled.length]?.append(pressed.firstElementChild.cloneNode(true));
  else filled.at(-1)?.replaceChildren();
  if (places.at(-1).firstChild) {
    form.elements.move.value = places.map((place) => place.firstChild.getAttribute("aria-label")).join(" ");
    form.requestSubmit();
  }
}

// The server reads a file's bytes, as the commands do, whatever their encoding.
document.addEventListener("change", async ({ target: input }) => {
  if (!input.dataset.upload || !input.files.length) return;
  const refusal = document.getElementById("upload-refusal");
  const body = input.files[0].slice(0, Number(input.dataset.most) + 1);
  const response = await fetch(input.dataset.upload, { method: "POST", body }).catch(() => null);
  showOffline(!response);
  if (!response) return;
  const text = await response.text();
  refusal.hidden = response.ok;
  if (response.ok) input.form.elements.text.value = text;
  else refusal.textContent = text;
});

// A page that the back button brings out of memory would be out of date.
addEventListener("pageshow", (event) => event.persisted && location.reload());
settle();
