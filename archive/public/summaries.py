"""The little that a list or a search needs of a person. It is derived from their public document, and kept beside it.

A page of 120 names would otherwise spend most of its time reading facts and citations that it does not show.
"""

import re
from typing import Self

import msgspec

from archive.values.names.collation import SCRIPTS, language_mark, name_for
from archive.values.types.names import Name

from .documents import Document, PersonDocument, PublicFact, PublicValue, Status

# What is said under a name in a list or, for someone unnamed, in place of one.
_LIFE_FIELDS = frozenset({"outcome", "born", "died", "age", "detained", "disappeared", "found"})
_OF_THE_UNNAMED = _LIFE_FIELDS | {"name", "count"}
_PLAIN_DATE = re.compile(r"[0-9]{4}(?:-[0-9]{2}){1,2}").fullmatch
# A language for each script, and for each language the place of its script among a summary's `leads`.
_READERS = {script: code for code, script in SCRIPTS.items()}
LEAD_OF = {code: list(_READERS).index(script) for code, script in SCRIPTS.items()}


class _BareFact(Document, frozen=True, array_like=True):
    field: str
    type: str
    text: str
    status: Status = "accepted"
    detail: dict[str, str] = {}


class PersonSummary(Document, frozen=True, array_like=True):
    id: str
    names: tuple[str, ...]
    # For the readers of each script (see LEAD_OF): which name leads, and the language to mark it with.
    leads: tuple[tuple[int, str], ...]
    # For `outline_from`. It gives years and not days, so many people have the same.
    outline: msgspec.Raw
    events: tuple[str, ...]
    for_search_engines: bool = True

    @classmethod
    def of(cls, person: PersonDocument) -> Self:
        names = person.names()
        fields = _LIFE_FIELDS if names else _OF_THE_UNNAMED
        return cls(
            person.id,
            tuple(name.text for name in names),
            tuple(_lead(names, language) for language in _READERS.values()) if names else (),
            msgspec.Raw(msgspec.json.encode([_bare(fact) for fact in person.facts if fact.field in fields])),
            tuple(person.event_ids()),
            person.for_search_engines,
        )


def _lead(names: list[Name], language: str) -> tuple[int, str]:
    name = name_for(names, language)
    return names.index(name), language_mark(name, language)


def _bare(fact: PublicFact) -> tuple[object, ...]:
    """A `_BareFact`, without the defaults at its end."""
    value = fact.value
    text = value.text[:4] if value.type == "date" and _PLAIN_DATE(value.text) else value.text
    more = (fact.status, value.detail) if value.detail or fact.status != "accepted" else ()
    return fact.field, value.type, text, *more


def outline_from(outline: bytes) -> PersonDocument:
    """Someone with only the facts that a list tells, and no sources for them."""
    facts = (
        PublicFact(each.field, PublicValue(each.type, each.text, each.detail), (), each.status)
        for each in _decode_outline(outline)
    )
    return PersonDocument("", tuple(facts))


_decode_outline = msgspec.json.Decoder(list[_BareFact]).decode
decode_summary = msgspec.json.Decoder(PersonSummary).decode
decode_summaries = msgspec.json.Decoder(PersonSummary).decode_lines
