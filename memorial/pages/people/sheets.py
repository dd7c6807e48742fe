"""What of a person fits on one printed sheet. What is cut short is marked, and the sheet says that there is more."""

import re
from typing import NamedTuple

from msgspec import structs

from archive.public import read
from archive.public.documents import PersonDocument, PublicFact

from .person import PERSONAL
from .stories import by_language

# About as many characters as fit on a printed sheet, with the facts and the sources, and as a portrait displaces.
_STORY_ON_A_SHEET, _WORDS_ON_A_SHEET, _A_PORTRAIT, _A_LINE = 1700, 240, 800, 60
# Less room than this is not worth beginning a paragraph in.
_LEAST_BEGUN = 120
_CUT = " […]"
_SENTENCES = re.compile(r".*(?:[.!?؟…]['\"’”»)]*(?=\s)|[。！？])", re.DOTALL)


class Sheet(NamedTuple):
    person: PersonDocument
    shortened: bool
    # It is said once, at the foot. Beside "died", on a sheet for a funeral, "(inferred)" would read as a doubt.
    inferred: bool


def _room_for(text: str) -> int:
    """In characters. A break leaves the rest of its line empty."""
    *broken, last = text.split("\n")
    return sum(max(len(line), _A_LINE) for line in broken) + len(last)


def _begun(text: str, room: int) -> str:
    """Its first sentences or, if the first is too long, its first words."""
    start = text[:room]
    while _room_for(start) > room:
        start = start.rpartition("\n")[0]
    whole = found[0] if (found := _SENTENCES.match(start)) and found.end() > len(start) / 3 else ""
    return (whole or start.rpartition(" ")[0] or start).rstrip() + _CUT


def _fitted(facts: list[PublicFact], room: int) -> tuple[list[PublicFact], bool]:
    """As much of these as there is room for, and whether that is less than all."""
    kept = []
    for fact in facts:
        paragraphs, full = [], False
        for paragraph in fact.value.text.split("\n\n"):
            if full := _room_for(paragraph) > room:
                paragraphs += [_begun(paragraph, room)] if room >= _LEAST_BEGUN else []
                break
            paragraphs.append(paragraph)
            room -= _room_for(paragraph)
        if paragraphs:
            kept.append(structs.replace(fact, value=structs.replace(fact.value, text="\n\n".join(paragraphs))))
        if full:
            return kept, True
    return kept, False


def for_one_sheet(person: PersonDocument, site: read.Site) -> Sheet:
    portraits = person.facts_of("portrait")[:1]
    story = next(iter(by_language(person.facts_of("story"), site).values()), [])
    story, cut = _fitted(story, _STORY_ON_A_SHEET - _A_PORTRAIT * len(portraits))
    tributes = [fact for fact in person.facts_of("tribute") if fact.value.text]
    short = [fact for fact in tributes if _room_for(fact.value.text) <= _WORDS_ON_A_SHEET]
    tribute, also_cut = _fitted((short or tributes)[:1], _WORDS_ON_A_SHEET)
    left_out = (*PERSONAL, "cause", "relative", *(each.field for each in person.cohort_facts()))
    facts = [*(each for each in person.facts if each.field not in left_out), *portraits, *story, *tribute]
    plain = (
        structs.replace(fact, citations=tuple(structs.replace(each, inferred=False) for each in fact.citations))
        for fact in facts
    )
    return Sheet(
        structs.replace(person, facts=tuple(plain), corrections=()),
        cut or also_cut or len(tributes) > 1,
        any(each.inferred for each in facts),
    )
