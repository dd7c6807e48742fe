"""Tell what part of a name a column holds, and fit a column headed only "Name" among the parts beside it."""

from dataclasses import replace

from archive.importing.mapping.headers import name_part_of
from archive.values.names.parser import NameCell
from archive.values.names.titles import are_initials, are_particles
from archive.values.types.names import NAME_LIMIT
from archive.values.words.placeholders import is_blank
from archive.values.words.text import fold, tidy

from .base import Feed

_SAMPLE = 2000


def holds_particles(feed: Feed) -> bool:
    texts = [text for text in feed.texts[:_SAMPLE] if not is_blank(text)]
    by_values = bool(texts) and all(are_particles(text) and (text.islower() or " " in text) for text in texts)
    return name_part_of(feed.name) == "particle" or by_values


def often_initials(feed: Feed) -> bool:
    texts = [text for text in feed.texts[:_SAMPLE] if text]
    return sum(map(are_initials, texts)) > len(texts) / 10


def read_particle(text: str) -> NameCell:
    return NameCell(tidy(text.lower() if text.isupper() else text, NAME_LIMIT))


def with_later_names(
    whole: NameCell, later: list[NameCell], family: list[NameCell]
) -> tuple[list[NameCell], list[NameCell]]:
    others = [part.given for part in (*later, *family) if part.given]
    words = f" {fold(whole.given)} "
    is_whole = whole.family or (len(words.split()) > 1 and any(f" {fold(part)} " in words for part in others[-1:]))
    if is_whole or (len(words.split()) > 2 and not family):
        return [replace(whole, family="")], [NameCell(whole.family)]
    return [whole, *later], family


def with_other_part(
    whole: NameCell, given: list[NameCell], family: list[NameCell]
) -> tuple[list[NameCell], list[NameCell]]:
    """Beside a column of surnames, "Name" may hold the given names, the whole name, or all but a second surname."""
    if whole.own_name:
        return [NameCell(whole.given, others=whole.others)], []
    first, second = replace(whole, family=""), NameCell(whole.family)
    if given and not whole.family:
        held = [part for part in given if part.given and _holds(whole.given, part.given)]
        return ([first], []) if held else (given, [first])
    if not whole.family and family[0].given and _holds(whole.given, family[0].given):
        return [first], family[1:]
    given = [part for part in given if fold(part.given) != fold(whole.given)]
    return [first, *given], [second, *family]


def _holds(whole: str, part: str) -> bool:
    words, wanted = fold(whole).split(), fold(part).split()
    return len(words) > len(wanted) and wanted in (words[-len(wanted) :], words[: len(wanted)])
