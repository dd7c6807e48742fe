// Conveniences for the desk. Every form works without them.
"use strict";

// Call `show` with the server's answer once typing pauses, and drop any answer that a later one has overtaken.
function askWhileTyping(input, address, show) {
  let timer, latest = 0;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    const mine = ++latest;
    timer = setTimeout(async () => {
      const response = await fetch(address(input.value.trim()));
      if (!response.ok || response.redirected) return;
      const answer = await response.json();
      if (mine === latest) show(answer);
    }, 300);
  });
}

// Say how a date or an age was understood.
for (const input of document.querySelectorAll("[data-understand]")) {
  const output = Object.assign(document.createElement("output"), { className: "understood" });
  input.after(output);
  const address = (text) => "/admin/understand/?" + new URLSearchParams({ type: input.dataset.understand, text });
  askWhileTyping(input, address, (answer) => {
    const saidAlready = !answer.understood && input.value === input.defaultValue && input.closest(".wrong");
    output.textContent = input.value.trim() && !saidAlready ? answer.words : "";
    output.classList.toggle("not", !answer.understood);
  });
  if (input.value) input.dispatchEvent(new Event("input"));
}

// Look up the sources or events that a picker has no room for.
for (const select of document.querySelectorAll("select[data-more]")) {
  const box = Object.assign(document.createElement("input"), { type: "search", className: "lookup" });
  box.placeholder = box.ariaLabel = select.dataset.more;
  box.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  select.before(box);
  const address = (q) => `/admin/pick/${select.dataset.pick}/?` + new URLSearchParams({ q });
  askWhileTyping(box, address, ({ options }) => {
    select.replaceChildren(new Option("", ""), ...options.map(([id, label]) => new Option(label, id)));
    select.value = options.length && box.value.trim() ? options[0][0] : "";
    select.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

// Nothing typed is lost to a link, or to another form's button.
const typedIn = new Set();
document.addEventListener("input", ({ target }) => {
  if (target.form?.method === "post" && target.matches("textarea, [type=text]")) typedIn.add(target);
});
let sending;
window.addEventListener("beforeunload", (event) => {
  const unsaved = (input) => input.form !== sending && input.value.trim() !== input.defaultValue.trim();
  if (document.body.dataset.signedOut && [...typedIn].some(unsaved)) event.preventDefault();
});

// Nor to a sign-in that has run out while the form was open.
let signedInAt = Date.now();
async function sendIfSignedIn(form, submitter) {
  const response = await fetch("/admin/pick/events/").catch(() => null);
  form.querySelector(".signed-out")?.remove();
  if (response && !response.redirected) {
    signedInAt = Date.now();
    // Signing in again changes the token.
    const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/);
    if (token) form.elements.csrfmiddlewaretoken.value = token[1];
    form.requestSubmit(submitter);
    return;
  }
  const { signedOut, signIn, unreachable } = document.body.dataset;
  const notice = Object.assign(document.createElement("p"), { className: "notice error signed-out", role: "alert" });
  const link = Object.assign(document.createElement("a"), { href: "/admin/", target: "_blank", textContent: signIn });
  notice.append(...(response ? [signedOut, " ", link] : [unreachable]));
  form.append(notice);
  notice.scrollIntoView({ block: "center" });
}

// A second click on a slow connection must not save twice.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (Date.now() - (form.sentAt || 0) < 5000) {
    event.preventDefault();
  } else if (document.body.dataset.signedOut && Date.now() - signedInAt > 60000) {
    event.preventDefault();
    sendIfSignedIn(form, event.submitter);
  } else {
    form.sentAt = Date.now();
    sending = form;
  }
});
window.addEventListener("pageshow", () => [...document.forms].forEach((form) => (form.sentAt = 0)));

// A screen that follows long work brings itself up to date, until the reader touches it.
if (document.querySelector("[data-follow]")) {
  const timer = setTimeout(() => location.reload(), 3000);
  for (const kind of ["keydown", "pointerdown"]) document.addEventListener(kind, () => clearTimeout(timer));
}

// A take-down is on its way to the static copy. If it does not arrive, say so on this very screen.
async function askAgain() {
  const waiting = document.querySelector("[data-ask-again]");
  if (!waiting) return;
  const response = await fetch(waiting.dataset.askAgain, { redirect: "error" }).catch(() => null);
  if (response?.ok) waiting.outerHTML = await response.text();
  setTimeout(askAgain, 3000);
}
setTimeout(askAgain, 3000);

// One button gives the same answer to every question of its card.
for (const button of document.querySelectorAll("[data-tick]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    for (const each of button.closest(".card").querySelectorAll("[type=radio]")) each.checked = each.value === button.dataset.tick;
  });
}

// A gathering is most often where its announcer is.
for (const each of document.querySelectorAll("[data-own-zone]")) each.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;

// A message floats above the page only for long enough to be read.
setTimeout(() => document.querySelector(".messages")?.style.setProperty("position", "static"), 6000);
