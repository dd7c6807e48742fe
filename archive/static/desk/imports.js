// Keep an import's progress bar moving without reloading the page under its reader. A link does the same by hand.
"use strict";

const progress = document.getElementById("progress");

async function look() {
  try {
    const response = await fetch(location.href);
    if (response.redirected) return;
    if (response.ok) {
      const now = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("progress");
      if (!now) return location.reload();
      progress.replaceChildren(...now.childNodes);
    }
  } catch {
    // The server may be restarting, and the import then goes on by itself.
  }
  setTimeout(look, 1500);
}

if (progress) setTimeout(look, 1000);
