// Reading a source beside a form: the passage or the spot that a moderator chooses becomes the citation.
// On the source's own screen there is no form, and choosing one opens the form with it.
"use strict";

const QUOTATION_LIMIT = 600;
const entry = document.querySelector("form.entry")?.elements;
const pane = () => document.querySelector(".pane[data-source]");
const passages = () => pane()?.querySelector(".passages");
let citing = false; // Whether the form's citation came from the pane.
let quoted = ""; // What the pane last put there, as against what was typed.

function tell(...said) {
  const status = pane().querySelector("[role=status]");
  // If it shrank, the text would move under a pointer that is still selecting.
  status.style.minBlockSize ||= `${status.offsetHeight}px`;
  status.replaceChildren(...said);
}

function openForm(at, take = "") {
  location = `${pane().dataset.enter}&${new URLSearchParams({ at, take })}`;
}

function cite(locator, quotation) {
  const { source } = pane().dataset;
  entry.quotation.value = quotation;
  entry.locator.value = locator;
  // Whatever was picked before, this spot is this source's.
  if (![...entry.source.options].some((option) => option.value === source)) {
    entry.source.add(new Option(pane().querySelector("h2").textContent, source));
  }
  entry.source.value = source;
  entry.how.value = "picked";
  citing = true;
  pane().querySelector(".taken")?.classList.remove("taken");
}

function quote(words, passage) {
  words = words.replace(/\s+/g, " ").trim();
  if (!words) return;
  const fits = [...words].length <= QUOTATION_LIMIT;
  cite(passage.dataset.locator, fits ? words : "");
  quoted = entry.quotation.value;
  tell(pane().dataset[fits ? "taken" : "tooLong"]);
  passage.classList.add("taken");
}

document.addEventListener("cite", ({ detail: locator }) => {
  if (!entry) return openForm(locator);
  // A region makes a quotation's place more exact. On another page, those words are not there.
  const samePage = locator.split(", region")[0] === entry.locator.value.split(", region")[0];
  cite(locator, samePage || entry.quotation.value !== quoted ? entry.quotation.value : "");
  tell(`${pane().dataset.cited} ${locator}`);
});

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  if (selection.isCollapsed || !entry || !passages()) return;
  const range = selection.getRangeAt(0);
  const start = range.startContainer;
  const passage = (start.closest ? start : start.parentElement).closest(".passages [data-locator]");
  if (passage && passages().contains(range.endContainer)) quote(selection.toString(), passage);
});

// A quotation often begins with a marked name, and a selection does not begin on a link.
document.addEventListener("mousedown", ({ target, button }) => {
  const found = target.closest(".found[href]"), href = found?.getAttribute("href");
  if (!found || button) return;
  found.removeAttribute("href");
  document.addEventListener("mouseup", () => found.setAttribute("href", href), { once: true });
});

// The inputs of this form that could take a name, a date or a place.
function inputsFor(kind) {
  const single = location.pathname.split("/").at(-2);
  const fits = {
    name: (key) => key === "name",
    date: (key, input) => input.dataset.understand === "date",
    place: (key) => /(^|[.-])place$|^home$/.test(key),
  }[kind];
  const facts = [...entry].filter((input) => input.name?.startsWith("fact-"));
  return facts.filter((input) => fits?.(input.name === "fact-value" ? single : input.name.slice(5), input));
}

function fill(input, words) {
  input.closest("details")?.setAttribute("open", "");
  input.value = words;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  input.focus();
}

// Which fact it is, the text does not say. Where the form has several that it could be, the moderator does.
function startFact(found) {
  const passage = found.closest("[data-locator]"), line = found.closest("p").textContent;
  const words = [...passages().querySelectorAll(`.found[data-take="${found.dataset.take}"]`)]
    .map((part) => part.textContent).join(found.nextSibling ? "" : " ").replace(/\s+/g, " ").trim();
  const sentences = [...new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(line)];
  const sentence = sentences.find(({ segment }) => segment.includes(found.textContent))?.segment;
  quote(line.length <= QUOTATION_LIMIT ? line : sentence || line, passage);
  const inputs = inputsFor(found.dataset.kind);
  if (inputs.length === 1) fill(inputs[0], words);
  if (inputs.length < 2) return;
  tell(`“${words}”. ${pane().dataset.which}`, ...inputs.map((input) => {
    const textContent = input.labels[0].textContent;
    const button = Object.assign(document.createElement("button"), { type: "button", className: "small", textContent });
    button.addEventListener("click", () => { fill(input, words); tell(pane().dataset.taken); });
    return button;
  }));
}

document.addEventListener("click", (event) => {
  const { target } = event, found = target.closest(".found"), turn = target.closest("a[data-turn]");
  if (event.ctrlKey || event.metaKey) return;
  if (found && event.detail && getSelection().containsNode(found, true) && !getSelection().isCollapsed) {
    event.preventDefault(); // The end of selecting some of its words.
  } else if (target.matches(".passages button")) {
    const passage = target.parentElement, { time, locator } = passage.dataset;
    if (time && player()) player().currentTime = time / 1000;
    if (entry) quote(target.nextElementSibling.textContent, passage);
    else if (!time || !player()) openForm(locator, target.dataset.take);
  } else if (found && entry && (found.dataset.kind !== "person" || found.pathname === location.pathname)) {
    event.preventDefault();
    startFact(found);
  } else if (turn) {
    event.preventDefault();
    show(new URL(turn.href));
  }
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-page]") || !target.value) return;
  const address = new URL(location);
  const at = target.closest(".viewer").dataset.locator.replace(/page \d+/, `page ${target.value}`);
  address.search = new URLSearchParams({ ...Object.fromEntries(address.searchParams), source: pane().dataset.source, at });
  show(address);
});

// Open at the spot that was asked for, or else keep the reader's place from one save to the next.
function keepPlace() {
  if (!passages()) return;
  const place = `place ${pane().dataset.source} ${passages().dataset.part}`, here = passages().querySelector(".here");
  passages().scrollTop = here ? here.offsetTop : Number(sessionStorage.getItem(place));
  passages().addEventListener("scroll", ({ target }) => sessionStorage.setItem(place, target.scrollTop));
}

// Another page, file or source is taken from this same screen as it would open for it. The form stays as it is.
let latest = 0;
async function show(address, wanted = (fetched) => fetched.querySelector(".pane"), mine = ++latest) {
  address.searchParams.delete("take");
  const response = await fetch(address, { redirect: "error" }).catch(() => null);
  const fetched = new DOMParser().parseFromString(response?.ok ? await response.text() : "", "text/html");
  if (mine !== latest || !wanted(fetched)) return;
  const focused = pane()?.contains(document.activeElement) && document.activeElement.textContent.trim();
  for (const part of document.querySelectorAll("[data-reading]")) {
    part.replaceChildren(...(fetched.querySelector(`[data-reading=${part.dataset.reading}]`)?.children ?? []));
  }
  [...(pane()?.querySelectorAll("a[data-turn]") ?? [])].find((link) => link.textContent.trim() === focused)?.focus();
  if (response?.ok) history.replaceState(null, "", address);
  keepPlace();
  showRegion();
}

entry?.source?.addEventListener("change", () => {
  const source = entry.source.value;
  if (source === pane()?.dataset.source) return;
  const address = new URL(location);
  address.searchParams.set("source", source || "-");
  for (const name of ["part", "at"]) address.searchParams.delete(name);
  show(address, () => {
    if (entry.source.value !== source || source === pane()?.dataset.source) return false;
    // A spot that was taken from the other source is not this one's.
    if (citing) entry.quotation.value = entry.locator.value = "";
    citing = false;
    return true;
  });
});

// A copy or a text that is being made appears when it is ready.
setInterval(() => {
  const preparing = pane()?.dataset.preparing;
  const ready = (fetched) => fetched.querySelector(".pane") && fetched.querySelector(".pane").dataset.preparing !== preparing;
  if (preparing && !document.hidden) show(new URL(location), ready, latest);
}, 3000);

keepPlace();
const opened = new URL(location), taken = opened.searchParams.get("take");
if (entry && taken !== null) {
  citing = true;
  [...(passages()?.querySelectorAll("[data-take]") ?? [])].find((each) => each.dataset.take === taken)?.click();
  // Once only: the form may come back, with other words typed in.
  opened.searchParams.delete("take");
  history.replaceState(null, "", opened);
}
