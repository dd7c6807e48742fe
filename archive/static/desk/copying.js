// A button that copies a link or a list of codes. Where the browser has no clipboard to offer, one click selects them.
"use strict";

for (const place of navigator.clipboard ? document.querySelectorAll("[data-copy]") : []) {
  const button = Object.assign(document.createElement("button"), { textContent: place.dataset.label });
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    const secret = document.getElementById(place.dataset.copy);
    try {
      await navigator.clipboard.writeText(secret.innerText.trim());
      button.textContent = place.dataset.done;
    } catch {
      getSelection().selectAllChildren(secret);
    }
  });
  place.append(button);
}
