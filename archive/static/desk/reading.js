// Reading a source beside a form: the passage that a moderator selects becomes the quotation and its locator.
"use strict";

const QUOTATION_LIMIT = 600;
const pane = document.querySelector(".pane");
const passages = pane.querySelector(".passages");
const entry = document.querySelector("form.entry").elements;

function quote(words, passage) {
  words = words.replace(/\s+/g, " ").trim();
  if (!words) return;
  const fits = [...words].length <= QUOTATION_LIMIT;
  pane.querySelector("[role=status]").textContent = fits ? pane.dataset.taken : pane.dataset.tooLong;
  entry.quotation.value = fits ? words : "";
  entry.locator.value = passage.dataset.locator;
  // Whatever was picked before, these words are this source's.
  if (![...entry.source.options].some((option) => option.value === pane.dataset.source)) {
    entry.source.add(new Option(pane.querySelector("h2").textContent, pane.dataset.source));
  }
  entry.source.value = pane.dataset.source;
  entry.how.value = "picked";
  passages.querySelector(".taken")?.classList.remove("taken");
  passage.classList.add("taken");
}

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  if (selection.isCollapsed) return;
  const range = selection.getRangeAt(0);
  const start = range.startContainer;
  const passage = (start.closest ? start : start.parentElement).closest("[data-locator]");
  if (passage && passages.contains(range.endContainer)) quote(selection.toString(), passage);
});

passages.addEventListener("click", (event) => {
  if (event.target.matches("button")) quote(event.target.nextElementSibling.textContent, event.target.parentElement);
});

// Keep the reader's place from one save to the next.
const place = `place ${pane.dataset.source} ${passages.dataset.part}`;
passages.scrollTop = Number(sessionStorage.getItem(place));
passages.addEventListener("scroll", () => sessionStorage.setItem(place, passages.scrollTop));
