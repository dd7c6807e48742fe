// Conveniences for the table of people. It works without them.
"use strict";

for (const corner of document.querySelectorAll("[data-tick-all]")) {
  const all = Object.assign(document.createElement("input"), { type: "checkbox", ariaLabel: corner.dataset.tickAll });
  all.addEventListener("change", () => {
    for (const box of corner.closest("table").querySelectorAll("[name=person]")) box.checked = all.checked;
  });
  corner.append(all);
}

// A download leaves the page open, so the next button is no second click.
window.addEventListener("submit", ({ target, submitter }) => {
  if (submitter?.matches("[data-download]")) target.sentAt = 0;
});
