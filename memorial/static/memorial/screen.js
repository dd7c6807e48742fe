// Shows the page's names one at a time. Each part is asked for afresh, so that a withdrawal reaches the hall.
"use strict";

const root = document.documentElement;
const [slides, begin, seconds, controls, pause, end] = ["slides", "begin", "seconds", "controls", "pause", "end"].map(
  (id) => document.getElementById(id),
);
const FADE = 1000;
const STILL_AFTER = 3000;
const running = () => root.classList.contains("showing");
const paused = () => root.classList.contains("paused");
const all = () => [...slides.querySelectorAll(".slide")];
let at = 0;
let timer, stillness, awake;

function show(place) {
  clearTimeout(timer);
  at = Math.max(0, place);
  all().forEach((slide, each) => slide.classList.toggle("shown", each === at));
  if (at >= all().length) timer = setTimeout(nextPart, FADE);
  else if (!paused()) timer = setTimeout(() => show(at + 1), seconds.value * 1000 + FADE);
}

async function fetchPart(address) {
  const answer = await fetch(address, { cache: "no-cache", signal: AbortSignal.timeout(10000) });
  // The list has grown shorter, or its event has left the site.
  if ([404, 410].includes(answer.status)) return null;
  if (!answer.ok) throw new Error(answer.statusText);
  const part = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("slides");
  // In a static copy, addresses are relative to the part that has them.
  const whole = (link) => new URL(link, answer.url).href;
  for (const link of part.querySelectorAll("a")) link.href = whole(link.getAttribute("href"));
  for (const image of part.querySelectorAll("img")) {
    image.src = whole(image.getAttribute("src"));
    image.srcset = image.getAttribute("srcset").replace(/\S+\.jpg/g, whole);
  }
  return part;
}

async function nextPart() {
  const [then, first] = ["then", "first"].map((id) => document.getElementById(id).href);
  if (location.protocol === "file:") {
    // A page on a disk may not fetch another, so the browser goes there.
    if (then !== location.href.split("#")[0]) return location.assign(`${then}#every-${seconds.value}`);
  } else {
    try {
      const part = (await fetchPart(then)) ?? (await fetchPart(first));
      if (!part) return location.assign(first);
      if (running()) slides.replaceChildren(...part.children);
    } catch {
      // With no connection, the hall sees these names again, and no error.
    }
  }
  // The new names must be laid out unseen before the first can fade in.
  if (running()) timer = setTimeout(() => show(0), 50);
}

function moved() {
  root.classList.remove("still");
  clearTimeout(stillness);
  stillness = setTimeout(() => root.classList.add("still"), STILL_AFTER);
}

function start() {
  root.classList.add("showing");
  controls.hidden = false;
  moved();
  show(0);
  navigator.wakeLock?.request().then((lock) => (awake = lock), () => {});
}

function togglePause() {
  root.classList.toggle("paused");
  [pause.textContent, pause.dataset.other] = [pause.dataset.other, pause.textContent];
  show(at);
}

function stop() {
  if (paused()) togglePause();
  clearTimeout(timer);
  root.classList.remove("showing");
  controls.hidden = true;
  awake?.release();
  if (document.fullscreenElement) document.exitFullscreen();
  seconds.focus();
}

begin.hidden = !slides.querySelector(".slide:not(.between)");
begin.querySelector("button").addEventListener("click", () => {
  if (!seconds.reportValidity()) return;
  root.requestFullscreen?.().catch(() => {});
  start();
});
pause.addEventListener("click", togglePause);
end.addEventListener("click", stop);
addEventListener("pointermove", moved);
addEventListener("pointerdown", moved);
addEventListener("keydown", (event) => {
  if (!running() || (event.key === " " && controls.contains(event.target))) return;
  const forward = root.dir === "rtl" ? -1 : 1;
  // A presenter's remote control sends Page Up and Page Down.
  const step = { ArrowRight: forward, ArrowLeft: -forward, PageDown: 1, PageUp: -1 }[event.key];
  if (step) show(Math.min(at + step, all().length));
  else if (event.key === " ") togglePause();
  else if (event.key === "Escape") stop();
  else return;
  event.preventDefault();
});

const carriedOn = /^#every-(\d+)$/.exec(location.hash);
if (carriedOn) {
  seconds.value = Math.max(seconds.min, carriedOn[1]);
  start();
}
