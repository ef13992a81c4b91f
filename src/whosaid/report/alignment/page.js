"use strict";

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const isShown = (element) => element.checkVisibility();
const menuHeight = () => one("nav").offsetHeight;

// Keeping the reader's place. Passages get their true height only once they are near the screen,
// and not every browser makes up for that, so the page holds one element still by itself.

let held, heldAt, scrolledTo;

function restore() {
  if (held?.isConnected && isShown(held)) scrollBy(0, held.getBoundingClientRect().top - heldAt);
  scrolledTo = scrollY;
}
const resizes = new ResizeObserver(restore);

function hold(element, top) {
  [held, heldAt] = [element, top];
  restore();
}

function watchPassages() {
  resizes.disconnect();
  for (const passage of all("section")) resizes.observe(passage);
}

addEventListener("scroll", () => {
  if (scrollY === scrolledTo) return;
  const above = (passage) => isShown(passage) && passage.offsetTop < scrollY + innerHeight / 2;
  held = all("section").findLast(above);
  [heldAt, scrolledTo] = [held?.getBoundingClientRect().top, scrollY];
});

function isOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > menuHeight() && top < innerHeight;
}

function nearestShown(element) {
  const others = all(element.localName);
  const at = others.indexOf(element);
  return others.slice(at).find(isShown) ?? others.findLast(isShown);
}

function applyControls() {
  if (!one("main")) return;
  document.body.classList.toggle("only", one("#only").checked);
  one("main").className = one("#side").value;
}

function applyInPlace() {
  const turns = all("section").filter(isOnScreen).flatMap((passage) =>
    [...passage.querySelectorAll("article")].filter(isOnScreen),
  );
  const tops = new Map(turns.map((turn) => [turn, turn.getBoundingClientRect().top]));
  const isReading = one("main").getBoundingClientRect().top < menuHeight() + 16;
  applyControls();
  const left = turns.filter(isShown);
  const turn =
    left.find((turn) => turn === held) ??
    left.find((turn) => turn.matches(".chosen :not(.plain)")) ??
    left.find((turn) => tops.get(turn) >= menuHeight()) ??
    left[0] ??
    (isReading && turns.length && nearestShown(turns[0]));
  if (turn && (isReading || turn === held)) hold(turn, tops.get(turn) ?? menuHeight() + 8);
  else held = undefined;
}

// Addresses: "#p12" is a passage. In a corpus's page, "#ID/" is a session and "#ID/p12" its passage.

const hasAddress = location.protocol !== "about:"; // A notebook's frame has none.
const view = one("#view");
const overview = [...view.childNodes];
let opened = "";

function openSession(name) {
  const template = all("template").find((own) => own.dataset.address === name);
  if ((template ? name : "") === opened) return;
  opened = template ? name : "";
  const choices = one("main") && [one("#only").checked, one("#side").value];
  view.replaceChildren(...(template ? [template.content.cloneNode(true)] : overview));
  if (choices && one("main")) [one("#only").checked, one("#side").value] = choices;
  document.title = one("h1").textContent;
  applyControls();
  watchPassages();
  scrollTo(0, 0);
  const heading = Object.assign(one("h1"), { tabIndex: -1 });
  heading.focus({ preventScroll: true });
}

function visit(address, { reveal }) {
  const cut = address.lastIndexOf("/") + 1;
  openSession(address.slice(0, cut));
  one(".chosen")?.classList.remove("chosen");
  const passage = all("section").find(({ id }) => id === address.slice(cut));
  // A passage's address says where to go better than the offset that the browser has saved.
  if (hasAddress) history.scrollRestoration = passage ? "manual" : "auto";
  if (!passage) return;
  if (reveal && !isShown(passage)) {
    one("#only").checked = false;
    applyControls();
  }
  passage.classList.add("chosen");
  const shown = nearestShown(passage);
  if (shown) hold(shown, menuHeight() + 8);
}

function follow(link) {
  const address = link.getAttribute("href");
  if (hasAddress && address !== location.hash) history.pushState(null, "", address);
  visit(address.slice(1), { reveal: false });
}

const arrive = () => visit(location.hash.slice(1), { reveal: true });
addEventListener("popstate", arrive);
// After Back, the browser puts the reader's choices into the controls and fires no event.
addEventListener("pageshow", () => setTimeout(applyControls));
addEventListener("load", () => setTimeout(() => location.hash && arrive()));
applyControls();
watchPassages();
openSession(location.hash.slice(1, location.hash.lastIndexOf("/") + 1));

// The menu marks the place that is being read, and names its session.
addEventListener("scroll", () => {
  if (!one("main")) return;
  const passages = all("section").filter(isShown);
  const line = scrollY + menuHeight() + 16;
  const passage = passages.findLast(({ offsetTop }) => offsetTop <= line);
  const bar = all("svg a").findLast(({ dataset }) => +dataset.passage <= +passage?.id.slice(1));
  one(".here")?.classList.remove("here");
  bar?.classList.add("here");
  if (passages.length) one("#session").textContent = (passage ?? passages[0]).dataset.session;
});

// The recording is played from the reader's disk and goes nowhere.

const tell = (message) => (one("#message").textContent = message);
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

function setPlayable(playable) {
  one("audio").hidden = !playable;
  for (const button of all(".play")) button.disabled = !playable;
}

function openAudio(file) {
  const audio = one("audio");
  audio.onerror = () => {
    setPlayable(false);
    tell(`This browser cannot play ${file.name}. Try it as WAV, FLAC or MP3.`);
  };
  audio.onloadedmetadata = () => {
    const last = all(".play").reduce((most, { dataset }) => Math.max(most, dataset.at), 0);
    if (audio.duration >= last) return;
    tell(`${file.name} is too short: it ends at ${clock(audio.duration)}, and the last turn starts at ${clock(last)}.`);
  };
  tell("");
  audio.src = URL.createObjectURL(file);
  setPlayable(true);
}

function play(seconds) {
  const audio = one("audio");
  if (seconds > audio.duration) {
    audio.pause();
    return tell(`The audio is too short: it ends at ${clock(audio.duration)}, before this turn.`);
  }
  audio.currentTime = Math.max(seconds - 0.5, 0);
  audio.play().catch(() => {}); // A file that cannot be played is told by `onerror`.
}

view.addEventListener("change", ({ target }) => {
  if (target.id !== "file") applyInPlace();
  else if (target.files.length) openAudio(target.files[0]);
});

view.addEventListener("click", (event) => {
  const control = event.target.closest("a, button");
  if (control?.matches("a")) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    follow(control);
  } else if (control?.id === "next") {
    const worst = all("td a");
    const at = worst.findIndex(({ hash }) => hash === `#${opened}${one(".chosen")?.id}`);
    follow(worst[(at + 1) % worst.length]);
  } else if (control?.id === "top") {
    scrollTo(0, 0);
  } else if (control?.matches(".play")) {
    play(Number(control.dataset.at));
  }
});
