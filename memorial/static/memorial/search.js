// Search for the static copy. The index is described in memorial/static_site/name_index.py, and brings with it the
// tables by which the archive folds and sounds a word.
"use strict";
(() => {
  const PAGE = 50, MOST_WORDS = 12, MOST_NEAR_WORDS = 24, MOST_SIMILAR = 40, MOST_IN_PART = 20, MOST_TITLES = 60;
  const OLDEST = 125, LAST_YEAR = 2999, MOST_YEARS = 200;
  // What a word earns. From BEGINS up, it is a match, and below that a similar name.
  const WHOLE = 1, BEGINS = 0.9, NEAR = 0.8, LEAST_HEARD = 0.6, BEHIND = 0.2, CLOSE = 0.85;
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

  const union = (lists) => new Set(lists.flatMap((each) => [...each]));
  const range = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);
  const placeWords = (text) => wordsOf(text.replace(/(?<=\p{L})['’]s\b/gu, "").replace(new RegExp(tables.unspaced, "gu"), " $& "));
  const say = (kind, text) => part("found").dataset[kind].replace("%s", () => `\u2068${text}\u2069`);

  // A year, some years or an age, with the people who have it. Of a whole date, only the year is taken.
  async function numberIn(text) {
    const years = /^(\d{4})[-–—/](\d{4})$/.exec(text) ?? /^(\d{3})0['’]?s$/.exec(text)?.slice(1).flatMap((each) => ["", `${each}0`, `${each}9`]);
    const number = /^\d{1,4}$/.test(text) ? text : /^\d+([-./]\d+){1,2}$/.test(text) && /\b\d{4}\b/.exec(text)?.[0];
    const [first, last] = (years ? years.slice(1) : [number, number]).map(Number).sort((a, b) => a - b);
    if (!(years || number) || last - first > MOST_YEARS || last > LAST_YEAR) return null;
    const age = last <= OLDEST, terms = range(first, last).map((each) => (age ? "a" : "d") + `${each}`.padStart(age ? 3 : 4, "0"));
    const words = first === last ? say(age ? "age" : "year", first) : say("years", `${first}–${last}`);
    return { words, people: union(await Promise.all(terms.map(under))) };
  }

  // The words that are left when the numbers are taken out, each with the text that it was typed in.
  async function parse(query) {
    const dayAndMonth = /\b\d{1,2}(?:st|nd|rd|th|\.)? (?:(?:de|of) )?\p{L}{3,}\.?,? (?:del? )?(?=\d{4}\b)|\p{L}{3,} \d{1,2}, (?=\d{4}\b)/u;
    const texts = query.replace(dayAndMonth, (found) => (placeWords(found).some((each) => tables.months.includes(each)) ? "" : found)).split(/[\s,;،，、]+/);
    const numbers = await Promise.all(texts.map((each) => numberIn(each.replace(/^\(|[).]$/g, ""))));
    const gone = numbers.map(Boolean), idle = (at) => wordsOf(texts[at]).every((each) => tables.besideANumber.includes(each));
    for (const at of texts.keys()) gone[at] ||= gone[at - 1] && idle(at);
    for (const at of [...texts.keys()].reverse()) gone[at] ||= gone[at + 1] && idle(at);
    const words = (some) => some.flatMap((text) => wordsOf(text).map((word, _, all) => ({ word, text: all.length > 1 ? word : text }))).slice(0, MOST_WORDS);
    return { words: words(texts.filter((_, at) => !gone[at])), numbers: numbers.filter(Boolean), asTyped: words(texts) };
  }

  // For each word that says something: whose name, place or event it may be.
  async function lookUp(words) {
    const small = ({ word }) => [tables.particles, tables.links, tables.articles].some((each) => each.includes(word)) || /^[a-z]$/.test(word);
    const main = words.some((each) => !small(each)) ? words.filter((each) => !small(each)) : words;
    const members = async (records) => union(await Promise.all(records.slice(0, MOST_TITLES).map((each) => under(`m${each.slice(1)}`))));
    return Promise.all(main.map(async (each) => {
      const at = words.indexOf(each), [before, after] = [words[at - 1]?.word, words[at + 1]?.word];
      const pair = async (first, second) => new Set(first && second ? await under(`p${first} ${second}`) : []);
      const [name, titled, next, withBefore, withAfter] = await Promise.all([
        holders(each.word), under(`w${each.word}`), under(`w${after}`), pair(before, each.word), pair(each.word, after),
      ]);
      const vague = tables.kindsOfPlace.includes(each.word), pieces = placeWords(each.word);
      const terms = pieces.length > 1 ? pieces.slice(1).map((piece, from) => `p${pieces[from]} ${piece}`) : [`p${each.word}`];
      const [first, ...others] = await Promise.all(terms.map(under));
      // An article tells La Plata from Mar del Plata.
      const worded = tables.articles.includes(before) && withBefore.size ? withBefore : first.filter((record) => others.every((some) => some.includes(record)));
      const linked = await members(titled.filter((record) => record[0] === "l" && (!vague || next.includes(record))));
      const [joinsBefore, joinsAfter] = [[withBefore, words[at - 1]], [withAfter, words[at + 1]]].map(([people, other]) => (other && small(other) ? new Set() : people));
      const event = await members(titled.filter((record) => record[0] === "e"));
      return { ...each, at, vague, name, event, place: union([worded, linked]), joinsBefore, joinsAfter };
    }));
  }

  // What each word is to one record, and what it earns. Null if the words are not this record's.
  function judge(record, looked) {
    const asName = looked.map((each) => each.name.get(record) ?? 0);
    const kinds = looked.map((each, at) => {
      if (Math.min(...asName) === WHOLE) return "name";
      if (each.place.has(record) && (each.joinsBefore.has(record) || each.joinsAfter.has(record))) return "place";
      return asName[at] === WHOLE ? "name" : each.place.has(record) ? "place" : each.event.has(record) ? "event" : "name";
    });
    const worths = kinds.map((kind, at) => (kind === "name" ? asName[at] : WHOLE));
    const places = looked.filter((_, at) => kinds[at] === "place"), plain = kinds.every((each) => each === "name");
    // A long name may have one word that the archive lacks.
    if (worths.filter((each) => !each).length > (plain && worths.length > 2 ? 1 : 0)) return null;
    if (looked.length > 1 && places.length && places.every((each) => each.vague)) return null;
    const score = worths.length ? worths.reduce((a, b) => a + b) / worths.length : WHOLE;
    const cuts = kinds.filter((kind, at) => at && (kind !== kinds[at - 1] || kind === "place") && !(kind === kinds[at - 1] && looked[at].joinsBefore.has(record)));
    const split = looked.some((each, at) => at && kinds[at] !== kinds[at - 1] && each.joinsBefore.size);
    return { record, kinds, score, match: Math.min(...worths) >= BEGINS, rank: (plain ? 0 : 1) + cuts.length + split + (score < WHOLE) * MOST_WORDS };
  }

  // The records that fit, the best first, each with how the words were understood.
  function fitting(words, looked, numbers) {
    const candidates = looked.length ? union(looked.flatMap((each) => [each.name.keys(), each.place, each.event])) : numbers[0]?.people ?? [];
    const hits = [...candidates].filter((record) => numbers.every((each) => each.people.has(record))).map((record) => judge(record, looked)).filter(Boolean);
    for (const hit of hits) {
      const runs = [];
      hit.kinds.forEach((kind, at) => (runs.at(-1)?.kind === kind ? (runs.at(-1).last = looked[at].at) : runs.push({ kind, first: looked[at].at, last: looked[at].at })));
      const from = ({ first }) => first - (tables.articles.includes(words[first - 1]?.word) ? 1 : 0);
      const told = runs.map((run) => say(run.kind, words.slice(from(run), run.last + 1).map((each) => each.text).join(" ")));
      hit.understood = [...told, ...numbers.map((each) => each.words)].join(`${part("found").dataset.comma} `);
      hit.plain = !numbers.length && runs.every((each) => each.kind === "name");
      hit.sought = (kind) => looked.filter((_, at) => hit.kinds[at] === kind).map((each) => each.word);
    }
    return hits.sort((a, b) => b.score - a.score || a.rank - b.rank || (a.record < b.record ? -1 : 1));
  }

  // Those who were understood alike stand together.
  function inSections(hits) {
    const sections = new Map();
    for (const hit of hits) (sections.get(hit.understood) ?? sections.set(hit.understood, []).get(hit.understood)).push(hit);
    return [...sections.values()].flat();
  }

  const arePeople = (hits) => hits.filter((each) => each.record[0] === "p");

  // For when nobody fits all the words. One that is wrong must not hide a name that few people have.
  function inPart(words, looked, numbers) {
    const held = looked.filter((each) => each.place.size || each.event.size || [...each.name.values()].includes(WHOLE));
    const ways = held.length ? [[held, numbers], [held, []]] : [];
    if (looked.length > 1) ways.push(...looked.map((one) => [looked.filter((each) => each !== one), numbers]), ...looked.map((one) => [[one], []]));
    const found = ways.map((way) => arePeople(fitting(words, ...way)).filter((each) => each.score === WHOLE)).filter((each) => each.length <= MOST_IN_PART);
    // One that has all the people of a closer one adds only those who fit less.
    const covers = (some, closer) => closer.length && closer.every((hit) => some.some((each) => each.record === hit.record));
    return found.filter((some, at) => !found.slice(0, at).some((closer) => covers(some, closer))).flat().filter((hit, at, all) => all.findIndex((each) => each.record === hit.record) === at);
  }

  // The spelling and the places by which the search found them.
  function why(hit, name, { names = [], places = [], apart = [] }) {
    const having = (text, words) => words.filter((word) => wordsOf(text).some((each) => each.startsWith(word))).length;
    const heard = (text) => hit.sought("name").reduce((total, word) => total + Math.max(0, ...wordsOf(text).map((each) => heardAlike(spoken(word).outline, spoken(each).outline) || 0)), 0);
    const merit = (text) => having(text, hit.sought("name")) * MOST_WORDS + heard(text);
    const spelling = names.reduce((best, each) => (merit(each) > merit(best) + 0.2 ? each : best), name);
    const there = places.filter((each) => hit.sought("place").some((word) => wordsOf(each).join(" ").includes(word)));
    return [spelling === name ? "" : say("spelling", spelling), ...there.slice(0, 2), ...apart];
  }

  async function show(id, hits, folder, headed) {
    const language = document.documentElement.lang, lists = part(id).querySelector(".lists");
    const rows = await Promise.all(hits.map(async (hit) => ({ ...hit, row: (await shard(language, hit.record))[hit.record]?.[0] })));
    const present = rows.filter((each) => each.row), section = (hit) => hits.findIndex((each) => each.understood === hit.understood);
    present.sort((a, b) => section(a) - section(b) || b.score - a.score || a.row[0].localeCompare(b.row[0], language));
    for (const hit of present) {
      const [name, itsLanguage, ...details] = hit.row, heading = headed ? hit.understood : "";
      if (lists.lastElementChild?.dataset.heading !== heading) {
        const title = Object.assign(document.createElement(id === "matches" ? "h2" : "h3"), { textContent: heading.replace(/^./u, (each) => each.toUpperCase()) });
        const list = Object.assign(document.createElement("ul"), { className: "names", role: "list" });
        list.dataset.heading = heading;
        lists.append(...(heading ? [title] : []), list);
      }
      const item = document.createElement("li"), link = document.createElement("a");
      Object.assign(link, { href: new URL(`${folder}/${hit.record.slice(1)}/index.html`, home), textContent: name, dir: "auto" });
      if (itsLanguage) link.lang = itsLanguage;
      const texts = details.flatMap((each) => (typeof each === "string" ? each : why(hit, name, each)));
      item.append(link, ...[...new Set(texts)].filter(Boolean).map((textContent) => Object.assign(document.createElement("span"), { textContent, dir: "auto" })));
      lists.lastElementChild.append(item);
      part(id).hidden = false;
    }
  }

  async function find(words, numbers) {
    const looked = await lookUp(words), hits = fitting(words, looked, numbers);
    const together = words.length > 1 && !numbers.length ? await under(`w${words.map((each) => each.word).join("")}`) : [];
    const understood = say("name", words.map((each) => each.text).join(" "));
    const joined = together.map((record) => ({ record, understood, match: true, plain: true, score: WHOLE, sought: () => [] }));
    return { looked, hits: [...joined, ...hits.filter((each) => !together.includes(each.record))] };
  }

  async function search(query) {
    tables = await load("tables");
    const { words, numbers, asTyped } = await parse(query);
    const { looked, hits } = await find(words, numbers);
    // A number may also be part of a place's name, or of an event's.
    const literal = numbers.length ? (await find(asTyped, [])).hits.filter((each) => each.match && words.length) : [];
    const people = arePeople([...literal, ...hits.filter((hit) => !literal.some((each) => each.record === hit.record))]);
    // Whoever types Juan Pérez, and finds him, does not mean a Pérez of San Juan.
    const named = !query.includes(",") && people.some((each) => each.kinds?.every((kind) => kind === "name") && each.score === WHOLE);
    const matches = inSections(people.filter((each) => each.match && !(named && each.kinds?.indexOf("name") > 0)));
    const best = Math.max(0, ...people.slice(0, 1).map((each) => each.score));
    const similar = people.filter((each) => !each.match && each.score >= best - BEHIND - (matches.length ? 0.1 : 0)).slice(0, MOST_SIMILAR);
    const partial = matches.length || best >= CLOSE ? [] : inPart(words, looked, numbers).filter((hit) => !similar.some((each) => each.record === hit.record));
    const events = [...literal, ...hits].filter((each) => each.record[0] === "e" && each.score >= NEAR - 0.05);
    const readings = [...new Set(matches.map((each) => each.understood))], count = matches.length.toLocaleString(document.documentElement.lang, { numberingSystem: "latn" });
    part("understood").textContent = `${say("count", count)} ${readings.length > 1 ? part("found").dataset.several : part("found").dataset.sought.replace("%s", () => readings[0])}`;
    part("understood").hidden = !matches.length;
    const more = async () => {
      await show("matches", matches.splice(0, PAGE), "people", readings.length > 1);
      part("more").hidden = !matches.length;
    };
    part("more").querySelector("button").onclick = () => more().catch(failed);
    part("inexact").hidden = matches.length > 0;
    part("advice").hidden = matches.length > 0 || (events.length > 0 && !similar.length);
    part(similar.length || partial.length ? "nobody" : "none-of-these").hidden = true;
    await Promise.all([
      more(),
      show("similar", inSections(similar), "people", similar.some((each) => !each.plain)),
      show("partial", partial.slice(0, MOST_SIMILAR), "people", true),
      show("events", events.slice(0, 20), "events", false),
    ]);
  }

  const failed = () => (part("failed").hidden = false);
  const query = (new URLSearchParams(location.search).get("q") ?? "").trim().slice(0, 200);
  part("q").value = query;
  if (query) {
    part("found").setAttribute("aria-busy", "true");
    search(query).catch(failed).finally(() => part("found").setAttribute("aria-busy", "false"));
  }
})();
