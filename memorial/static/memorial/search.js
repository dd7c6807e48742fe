// Name search for the static copy. The index is described in memorial/static_site/name_index.py, and brings with it the
// tables by which the archive folds and sounds a word.
"use strict";
(() => {
  const PAGE = 50, MOST_WORDS = 12, MOST_NEAR_WORDS = 24, MOST_SIMILAR = 40;
  // What a word earns. From BEGINS up, it is a match, and below that a similar name.
  const WHOLE = 1, BEGINS = 0.9, NEAR = 0.8, LEAST_HEARD = 0.6, BEHIND = 0.2;
  const part = (id) => document.getElementById(id);
  const asked = new Map(), arrived = new Map();
  // The copy's top folder, and that of the reader's language.
  const top = new URL("../../", document.currentScript.src), home = new URL("../", location.href);
  let tables;

  window.memorialIndex = (name, data) => arrived.set(name, data);

  function load(name) {
    if (!asked.has(name)) asked.set(name, new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.charset = "utf-8";
      // Never from a cache: it may hold someone who has been withdrawn.
      script.src = new URL(`search/index/${name}.js?${Date.now()}`, top);
      script.onload = () => (arrived.has(name) ? resolve(arrived.get(name)) : reject(new Error(name)));
      script.onerror = reject;
      document.head.append(script);
    }));
    return asked.get(name);
  }

  function shard(kind, key) {
    const letters = kind === "terms" ? [...key].slice(0, tables.beginning) : [...key];
    const hash = letters.reduce((total, each) => (total * 131 + each.codePointAt(0)) % 1000003, 0);
    return load(`${kind}-${hash % tables.shards[kind]}`);
  }

  const under = async (term) => (await shard("terms", term))[term] ?? [];

  function wordsOf(text) {
    const plain = (each) => tables.folding[each] ?? (/[\p{L}\p{N}]/u.test(each) ? each : /[\p{M}\p{Cf}]/u.test(each) ? "" : " ");
    const fold = (each) => tables.folding[each] ?? [...each.normalize("NFKC").toLowerCase()].map(plain).join("");
    return [...text.normalize("NFC").toLowerCase()].map(fold).join("").normalize("NFC").split(" ").filter(Boolean);
  }

  // The word's consonants by class, and the likeliest reading of each of its sounds.
  function spoken(word) {
    const highest = Math.max(...[...word].map((each) => each.codePointAt(0)));
    const [, pattern, rules] = tables.scripts.find(([last]) => highest <= last);
    const matches = pattern ? [...word.normalize("NFD").matchAll(new RegExp(pattern, "g"))] : [];
    const sounds = matches.flatMap((match) => rules[match.findIndex((group, at) => at && group !== undefined)]);
    const key = sounds.filter((each) => !/[.?]$/.test(each)).map((each) => tables.classes[each[0]] ?? "").join("");
    return { key: key.replace(/(.)\1+/g, "$1"), outline: sounds.filter((each) => !each.endsWith(".")).map((each) => each[0]).join("") };
  }

  // For words that have a key in common: the share of their outlines that agrees, with a vowel counting for less.
  function heardAlike(one, other) {
    const weight = (sound) => (tables.classes[sound] ? 1 : 0.35);
    const agreed = (a, b) => (a === b ? weight(a) : tables.classes[a] === tables.classes[b] ? 0.6 * weight(a) : 0);
    let row = Array(other.length + 1).fill(0);
    for (const sound of one) {
      const next = [0];
      [...other].forEach((each, at) => next.push(Math.max(next[at], row[at + 1], row[at] + agreed(sound, each))));
      row = next;
    }
    return (2 * row.at(-1)) / [...one, ...other].reduce((total, each) => total + weight(each), 0);
  }

  // The index's words that are like this one, each with what it earns.
  async function nearWords(word) {
    const found = new Map(), letters = [...word];
    const offer = (each, worth) => found.set(each, Math.max(worth, found.get(each) ?? 0));
    const shorter = letters.length < 4 ? [] : letters.map((_, at) => letters.filter((_, other) => other !== at).join(""));
    await Promise.all([
      ...[word, ...shorter].map(async (each) => (await under(`n${each}`)).forEach((near) => offer(near, each === word ? NEAR : NEAR - 0.05))),
      ...shorter.map(async (each) => (await under(`w${each}`)).length && offer(each, NEAR)),
      // Arabic names come with and without their article.
      ...[...new Set([word, word.replace(/^(ال(?=..)|[ae]l(?=...))/, "")])].map(spoken).map(async ({ key, outline }) => {
        for (const [near, itsOutline] of key ? await under(`s${key}`) : []) {
          const alike = heardAlike(outline, itsOutline);
          if (alike >= LEAST_HEARD) offer(near, NEAR * alike);
        }
      }),
    ]);
    return [...found].sort((a, b) => b[1] - a[1]).slice(0, MOST_NEAR_WORDS);
  }

  // What each record earns for one word of the search.
  async function holders(word) {
    const earned = new Map();
    const credit = (records, worth) => records.forEach((each) => earned.set(each, Math.max(worth, earned.get(each) ?? 0)));
    for (const [term, records] of Object.entries(await shard("terms", `w${word}`))) {
      if (term === `w${word}`) credit(records, WHOLE);
      else if ([...word].length >= tables.beginning - 1 && term.startsWith(`w${word}`)) credit(records, BEGINS);
    }
    await Promise.all((await nearWords(word)).map(async ([near, worth]) => credit(await under(`w${near}`), worth)));
    return earned;
  }

  async function find(query) {
    const all = [...new Set(wordsOf(query))].slice(0, MOST_WORDS);
    const main = all.filter((each) => !tables.particles.includes(each) && !/^[a-z]$/.test(each));
    const byWord = await Promise.all((main.length ? main : all).map(holders));
    const joined = new Set(all.length > 1 ? await under(`w${all.join("")}`) : []);
    const hits = [];
    for (const record of new Set([...joined, ...byWord.flatMap((each) => [...each.keys()])])) {
      const worths = joined.has(record) ? [WHOLE] : byWord.map((each) => each.get(record) ?? 0);
      // A long name may have one word that the archive lacks.
      if (worths.filter((each) => !each).length <= (worths.length > 2 ? 1 : 0)) {
        hits.push({ record, match: Math.min(...worths) >= BEGINS, score: worths.reduce((a, b) => a + b) / worths.length });
      }
    }
    return hits.sort((a, b) => b.score - a.score || (a.record < b.record ? -1 : 1));
  }

  async function show(id, hits, folder) {
    const language = document.documentElement.lang;
    const rows = await Promise.all(hits.map(async (hit) => ({ ...hit, row: (await shard(language, hit.record))[hit.record]?.[0] })));
    const present = rows.filter((each) => each.row);
    present.sort((a, b) => b.score - a.score || a.row[0].localeCompare(b.row[0], language));
    for (const { record, row: [name, itsLanguage, ...details] } of present) {
      const item = document.createElement("li"), link = document.createElement("a");
      Object.assign(link, { href: new URL(`${folder}/${record.slice(1)}/index.html`, home), textContent: name, dir: "auto" });
      if (itsLanguage) link.lang = itsLanguage;
      const lines = details.filter(Boolean).map((textContent) => Object.assign(document.createElement("span"), { textContent, dir: "auto" }));
      item.append(link, ...lines);
      part(id).querySelector("ul").append(item);
      part(id).hidden = false;
    }
  }

  async function search(query) {
    tables = await load("tables");
    const hits = await find(query), people = hits.filter((each) => each.record[0] === "p");
    const matches = people.filter((each) => each.match);
    const similar = people.filter((each) => !each.match && each.score >= people[0].score - BEHIND - (matches.length ? 0.1 : 0));
    const events = hits.filter((each) => each.record[0] === "e" && each.score >= NEAR - 0.05);
    const more = async () => {
      await show("matches", matches.splice(0, PAGE), "people");
      part("more").hidden = !matches.length;
    };
    part("more").querySelector("button").onclick = () => more().catch(failed);
    part("inexact").hidden = matches.length > 0;
    part("advice").hidden = matches.length > 0 || (events.length > 0 && !similar.length);
    part(similar.length ? "nobody" : "none-of-these").hidden = true;
    await Promise.all([more(), show("similar", similar.slice(0, MOST_SIMILAR), "people"), show("events", events.slice(0, 20), "events")]);
  }

  const failed = () => (part("failed").hidden = false);
  const query = (new URLSearchParams(location.search).get("q") ?? "").trim().slice(0, 200);
  part("q").value = query;
  if (query) {
    part("found").setAttribute("aria-busy", "true");
    search(query).catch(failed).finally(() => part("found").setAttribute("aria-busy", "false"));
  }
})();
