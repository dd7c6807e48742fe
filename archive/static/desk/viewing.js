// A source's player or page at the desk: zooming, choosing a region, and taking the time into a form.
// A spot that is chosen is announced as a "cite" event, which reading.js takes into the form.
"use strict";

const ZOOM_STEP = 1.5, MOST_ZOOM = 12;
const player = () => document.querySelector(".viewer :is(audio, video)");
const sheet = () => document.querySelector(".sheet");

function clock(seconds) {
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
}

function announce(detail) {
  const locator = [document.querySelector(".viewer").dataset.locator, detail].filter(Boolean).join(", ");
  document.dispatchEvent(new CustomEvent("cite", { detail: locator }));
}

// In hundredths of the page, as a locator has it.
function regionOf(one, other) {
  const box = sheet().getBoundingClientRect();
  const within = (value) => Math.min(100, Math.max(0, value * 100));
  const [xs, ys] = [
    [one.x, other.x].map((x) => within((x - box.left) / box.width)),
    [one.y, other.y].map((y) => within((y - box.top) / box.height)),
  ];
  const [x, y] = [xs, ys].map((both) => Math.min(99, Math.floor(Math.min(...both))));
  const [width, height] = [Math.max(...xs) - x, Math.max(...ys) - y].map((side) => Math.max(1, Math.ceil(side)));
  return { x, y, width, height };
}

function outline(region) {
  for (const [name, value] of Object.entries(region)) sheet().querySelector("rect").setAttribute(name, value);
}

function citeRegion(region) {
  outline(region);
  announce(`region ${Object.values(region).join(",")}`);
}

// The point (x, y), in parts of the page, comes to the middle of the window.
function zoomTo(zoom, x, y) {
  const frame = sheet().parentElement;
  sheet().style.setProperty("--zoom", Math.min(MOST_ZOOM, Math.max(1, zoom)));
  frame.scrollTo(x * frame.scrollWidth - frame.clientWidth / 2, y * frame.scrollHeight - frame.clientHeight / 2);
}

function zoomBy(factor) {
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = sheet().parentElement;
  const zoom = Number(sheet().style.getPropertyValue("--zoom") || 1) * factor;
  zoomTo(zoom, (scrollLeft + clientWidth / 2) / scrollWidth, (scrollTop + clientHeight / 2) / scrollHeight);
}

// A citation of a region opens on it.
function showRegion() {
  const rect = sheet()?.querySelector("rect");
  const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => rect?.getAttribute(name) / 100);
  if (!width || !height) return;
  const tall = sheet().parentElement.clientHeight / (height * sheet().clientHeight);
  zoomTo(Math.min(4, 0.8 * Math.min(1 / width, tall)), x + width / 2, y + height / 2);
}
showRegion();

// A finger moves the page, so only a mouse or a pen drags out a region.
document.addEventListener("pointerdown", (down) => {
  if (!down.target.closest(".sheet[data-citing]") || down.pointerType === "touch" || down.button) return;
  const dragging = new AbortController(), { signal } = dragging;
  const moved = (event) => Math.hypot(event.x - down.x, event.y - down.y) > 6;
  sheet().setPointerCapture(down.pointerId);
  sheet().addEventListener("pointermove", (event) => moved(event) && outline(regionOf(down, event)), { signal });
  sheet().addEventListener("pointerup", (event) => moved(event) && citeRegion(regionOf(down, event)), { signal });
  sheet().addEventListener("lostpointercapture", () => dragging.abort(), { signal });
});

function newLineNow() {
  const box = document.querySelector("[name=typed]");
  const lineEnd = (box.value + "\n").indexOf("\n", box.selectionEnd);
  const onEmptyLine = !lineEnd || box.value[lineEnd - 1] === "\n";
  box.setRangeText(`${onEmptyLine ? "" : "\n"}[${clock(player().currentTime)}] `, lineEnd, lineEnd, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
  box.focus();
}

document.addEventListener("click", ({ target }) => {
  const { zoom, skip, cite, stamp } = target.dataset;
  if (zoom) zoomBy(ZOOM_STEP ** zoom);
  if (skip) player().currentTime += Number(skip);
  if (stamp !== undefined) newLineNow();
  if (cite === "moment") announce(clock(player().currentTime));
  if (cite === "page") announce("");
  if (cite === "view") {
    const frame = sheet().parentElement, { x, y } = frame.getBoundingClientRect();
    citeRegion(regionOf({ x, y }, { x: x + frame.clientWidth, y: y + frame.clientHeight }));
  }
});

document.querySelector("[name=typed]")?.addEventListener("keydown", (event) => {
  if (!player() || event.isComposing) return;
  if (event.key === "Escape") player()[player().paused ? "play" : "pause"]();
  else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) newLineNow();
  else return;
  event.preventDefault();
});

for (const input of player() ? document.querySelectorAll("input[data-time]") : []) {
  const textContent = document.querySelector("[data-now]").dataset.now;
  const button = Object.assign(document.createElement("button"), { type: "button", className: "link", textContent });
  button.addEventListener("click", () => (input.value = clock(player().currentTime)));
  input.after(button);
}
