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

// A second click on a slow connection must not save twice.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (Date.now() - (form.sentAt || 0) < 5000) event.preventDefault();
  else form.sentAt = Date.now();
});
window.addEventListener("pageshow", () => [...document.forms].forEach((form) => (form.sentAt = 0)));

// A message floats above the page only for long enough to be read.
setTimeout(() => document.querySelector(".messages")?.style.setProperty("position", "static"), 6000);
