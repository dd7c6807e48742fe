"""People as rows of a spreadsheet, each with a mark by which a changed cell is known when the row comes back."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from django.utils import translation
from django.utils.translation import gettext as _

from archive.curation.people.standing_claims import Claims, leading
from archive.db.bulk import id_list
from archive.models import Event, PersonLabel, TaggedVictim
from archive.models.columns import is_id
from archive.models.duplicates import groups_of
from archive.values.facts import Statement
from archive.values.fields import Field
from archive.values.types.base import Label

TAGS = "tags"
ID, VERSION = "id", "version"  # The headers with which every such table begins.
BETWEEN_VALUES = " | "
_DIGITS = 6


def column_labels(fields: Mapping[str, Field]) -> dict[str, Label]:
    return {key: each.label for key, each in fields.items()} | {TAGS: _("Tags")}


def header_of(key: str, fields: Mapping[str, Field]) -> str:
    """An archive's own field may have any key, even that of another column."""
    return f"own.{key}" if key in fields and fields[key].own else key


def tags_of(ids: Collection[str]) -> dict[str, list[str]]:
    """By the head of each person's records."""
    heads, found = {id_: head for head, group in groups_of(ids).items() for id_ in group}, defaultdict(set)
    for id_, name in TaggedVictim.objects.filter(content_object__in=id_list(heads)).values_list(
        "content_object", "tag__name"
    ):
        found[heads[id_]].add(name)
    return {head: sorted(names) for head, names in found.items()}


def names_referred_to(statements: Iterable[Statement], *, people: bool = True) -> dict[str, str]:
    """The title or name behind each id that these hold."""
    ids = defaultdict(set)
    for each in statements:
        if kind := each.field.kind.REFERS_TO:
            ids[kind].add(each.value.store().text)
    names = dict(Event.objects.filter(id__in=ids["event"]).values_list("id", "title"))
    labels = PersonLabel.objects.filter(victim__in=ids["person"] if people else ()).exclude(name="")
    return names | dict(labels.values_list("victim", "name"))


def cells_of(
    people: Mapping[str, Claims], keys: Sequence[str], told: Callable[[str], str] = str
) -> dict[str, dict[str, str]]:
    """Each person's cells by key, the same in whatever language the desk is. `told` rewords tags and events' titles."""
    every = (each for claims in people.values() for said in claims.by_field.values() for each in said)
    titles, tags = names_referred_to(every, people=False), tags_of(people) if TAGS in keys else {}
    titles = {id_: told(title) for id_, title in titles.items()}

    def cell(id_: str, key: str) -> str:
        if key == TAGS:
            return BETWEEN_VALUES.join(map(told, tags.get(id_, ())))
        values = (each.value for each in leading(people[id_].by_field.get(key, ())))
        return BETWEEN_VALUES.join((each.REFERS_TO and titles.get(each.store().text)) or each.cell() for each in values)

    with translation.override("en"):
        return {id_: {key: cell(id_, key) for key in keys} for id_ in people}


def mark_of(text: str) -> str:
    """A spreadsheet may change a cell's spaces and line breaks."""
    return hashlib.blake2s(" ".join(text.split()).encode(errors="replace")).hexdigest()[:_DIGITS] if text else ""


def version_of(person_id: str, cells: Mapping[str, str]) -> str:
    """Whose row it is, and what each of its filled cells held."""
    return " ".join([person_id, *(f"{key}:{mark_of(text)}" for key, text in cells.items() if text)])


def is_a_version(text: str) -> bool:
    return bool(re.fullmatch(rf"\w+( \S+:[0-9a-f]{{{_DIGITS}}})*", text)) and is_id(text.split()[0])


def read_version(text: str) -> tuple[str, dict[str, str]]:
    """The id, and the marks by key."""
    person_id, *marks = text.split() or [""]
    return person_id, {key: mark for key, _colon, mark in (each.rpartition(":") for each in marks)}
