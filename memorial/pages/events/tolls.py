"""An event's figures. Each is of one group of people, has a permanent address, and keeps its earlier values."""

import hashlib
from dataclasses import dataclass
from typing import Any

from archive.public import read
from archive.public.documents import Bundle, EventDocument, PublicFact
from archive.values.subjects import About
from archive.values.types.counts import Toll
from memorial.pages.phrases import date_words
from memorial.pages.sources.footnotes import Cited, Notes


@dataclass(frozen=True, slots=True)
class Figure:
    key: str
    scope: str
    latest: list[PublicFact]  # Several where sources differ. None where the figure is now worded otherwise.
    earlier: list[PublicFact]  # The latest first.


def _toll(fact: PublicFact) -> Toll:
    return Toll.restore(fact.value.text, fact.value.detail)


def _as_of(fact: PublicFact) -> int:
    return read.recency(_toll(fact))


def key_of(scope_key: str) -> str:
    """The address comes from who is counted, so it outlives every change to the number."""
    return hashlib.sha256(scope_key.encode()).hexdigest()[:10]


def figures_of(event: EventDocument) -> list[Figure]:
    scopes: dict[str, list[PublicFact]] = {}
    for fact in (*event.facts_of("toll"), *event.earlier_tolls):
        scopes.setdefault(_toll(fact).scope_key, []).append(fact)
    figures = []
    for scope_key, facts in scopes.items():
        standing = [fact for fact in facts if not fact.until]
        latest = [fact for fact in standing if _as_of(fact) == max(map(_as_of, standing))]
        earlier = [fact for fact in facts if fact not in latest]
        earlier.sort(key=lambda fact: (_as_of(fact), fact.since, fact.until or "9"), reverse=True)
        figures.append(Figure(key_of(scope_key), _toll(facts[0]).scope, latest, earlier))
    return figures


def figure_at(event: EventDocument, key: str) -> Figure:
    for figure in figures_of(event):
        if figure.key == key:
            return figure
    raise read.NotPublic


@dataclass(frozen=True, slots=True)
class Dated:
    """One value of a figure."""

    cited: Cited
    as_of: str
    since: str
    until: str


def figure_context(event: EventDocument, bundle: Bundle, figure: Figure) -> dict[str, Any]:
    notes = Notes(bundle, About.EVENT)

    def dated(fact: PublicFact) -> Dated:
        toll = _toll(fact)
        as_of = toll.as_of.words() if toll.as_of else ""
        return Dated(
            notes.cite(fact, f"{toll.figure()} {toll.scope}"), as_of, date_words(fact.since), date_words(fact.until)
        )

    return {
        "event": event,
        "figure": figure,
        "latest": [dated(fact) for fact in figure.latest],
        "earlier": [dated(fact) for fact in figure.earlier],
        "notes": notes.all(),
    }
