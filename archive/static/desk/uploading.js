// Large files are sent in pieces before their form is, so that a dropped connection costs one piece and no more.
"use strict";

const PIECE = 8 * 1024 * 1024, TRIES = 6;
const chooser = document.querySelector("input[data-pieces]");
const box = document.getElementById("uploading");
let progress = null; // How far the chosen files have come. Saving again goes on from there.
let busy = false;

function say(words, failed = false) {
  box.hidden = false;
  box.classList.toggle("error", failed);
  box.querySelector("p").textContent = words;
  box.querySelector("progress").hidden = failed;
  box.scrollIntoView({ block: "nearest" });
}

// The server's answer, or nothing if it cannot be reached.
async function sendPiece(file) {
  const body = new FormData(), { offset, held } = progress;
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  const said = { csrfmiddlewaretoken: token, held, offset, name: file.name, size: file.size };
  for (const [name, value] of Object.entries(said)) body.append(name, value);
  body.append("piece", file.slice(offset, offset + PIECE), "piece");
  for (let tries = 1; tries <= TRIES; tries++) {
    const request = fetch(chooser.dataset.pieces, { method: "POST", body, redirect: "error" });
    const answer = await request.then((response) => response.json()).catch(() => null);
    if (answer) return answer;
    await new Promise((resume) => setTimeout(resume, 1000 * tries));
  }
}

async function sendFiles(files) {
  progress ??= { file: 0, offset: 0, sent: 0, held: "" };
  const bar = Object.assign(box.querySelector("progress"), { max: files.reduce((sum, { size }) => sum + size, 0) });
  for (let shown; progress.file < files.length; ) {
    const file = files[progress.file];
    if (file !== shown) say(`${box.dataset.sending} ${(shown = file).name}`);
    const answer = await sendPiece(file);
    if (!answer?.held) {
      say(answer ? `${file.name}: ${answer.refusal}` : box.dataset.stopped, true);
      if (answer) progress = null;
      return false;
    }
    bar.value = progress.sent += Math.min(PIECE, file.size - progress.offset);
    progress.held = answer.held;
    progress.offset += PIECE;
    if (progress.offset >= file.size) Object.assign(progress, { file: progress.file + 1, offset: 0 });
  }
  return true;
}

chooser.addEventListener("change", () => (progress = null));
chooser.addEventListener("click", (event) => busy && event.preventDefault());
window.addEventListener("beforeunload", (event) => busy && event.preventDefault());

chooser.form.addEventListener("submit", async (event) => {
  const files = [...chooser.files], form = chooser.form;
  if (files.reduce((sum, { size }) => sum + size, 0) <= chooser.dataset.whole) return;
  event.preventDefault();
  event.stopPropagation();
  if (busy) return;
  busy = true;
  const arrived = await sendFiles(files);
  busy = false;
  if (!arrived) return;
  say(box.dataset.storing);
  form.querySelector(".held")?.remove();
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: `held-${chooser.name}`, value: progress.held }));
  chooser.value = "";
  form.requestSubmit(event.submitter);
});
