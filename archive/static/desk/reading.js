// Reading a source beside a form: the passage that a moderator selects becomes the quotation and its locator.
"use strict";

const QUOTATION_LIMIT = 600;
const entry = document.querySelector("form.entry").elements;
const pane = () => document.querySelector(".pane");
const passages = () => document.querySelector(".passages");

function quote(words, passage) {
  words = words.replace(/\s+/g, " ").trim();
  if (!words) return;
  const { source, taken, tooLong } = pane().dataset;
  const fits = [...words].length <= QUOTATION_LIMIT;
  pane().querySelector("[role=status]").textContent = fits ? taken : tooLong;
  entry.quotation.value = fits ? words : "";
  entry.locator.value = passage.dataset.locator;
  // Whatever was picked before, these words are this source's.
  if (![...entry.source.options].some((option) => option.value === source)) {
    entry.source.add(new Option(pane().querySelector("h2").textContent, source));
  }
  entry.source.value = source;
  entry.how.value = "picked";
  passages().querySelector(".taken")?.classList.remove("taken");
  passage.classList.add("taken");
}

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  if (selection.isCollapsed || !pane()) return;
  const range = selection.getRangeAt(0);
  const start = range.startContainer;
  const passage = (start.closest ? start : start.parentElement).closest("[data-locator]");
  if (passage && passages().contains(range.endContainer)) quote(selection.toString(), passage);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches(".passages button")) quote(target.nextElementSibling.textContent, target.parentElement);
});

// Keep the reader's place from one save to the next.
function keepPlace() {
  if (!pane()) return;
  const place = `place ${pane().dataset.source} ${passages().dataset.part}`;
  passages().scrollTop = Number(sessionStorage.getItem(place));
  passages().addEventListener("scroll", ({ target }) => sessionStorage.setItem(place, target.scrollTop));
}
keepPlace();

// Picking another source brings its text, from this same screen as it would open for that source.
entry.source?.addEventListener("change", async () => {
  const source = entry.source.value;
  if (source === pane()?.dataset.source) return;
  const address = new URL(location);
  address.searchParams.set("source", source);
  address.searchParams.delete("part");
  const response = source && (await fetch(address).catch(() => null));
  const html = response?.ok ? await response.text() : "";
  if (entry.source.value !== source || source === pane()?.dataset.source) return;
  const fetched = new DOMParser().parseFromString(html, "text/html");
  // A passage that was taken from the other text is not this source's.
  if (pane()?.querySelector(".taken")) entry.quotation.value = entry.locator.value = "";
  for (const part of document.querySelectorAll("[data-reading]")) {
    part.replaceChildren(...(fetched.querySelector(`[data-reading=${part.dataset.reading}]`)?.children ?? []));
  }
  keepPlace();
});
