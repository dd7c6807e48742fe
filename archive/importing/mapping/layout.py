"""Fit a mapping to a table: which cells feed which field. Whatever the user got wrong is refused here."""

import difflib
from collections.abc import Mapping as Lookup
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.importing.columns.base import Feed
from archive.importing.columns.registry import READERS
from archive.importing.rows.tables import Column, Table, same_text
from archive.values.errors import Refused
from archive.values.fields import Field
from archive.values.types.base import Label

from .guesses import recognise
from .headers import NAME_KEYS, names_date_and_place
from .place_keys import numbered_by_header, place_key, place_targets, with_episodes
from .request import EVERY_COLUMN, Mapping

DATE_PARTS = {"year": gettext_lazy("year"), "month": gettext_lazy("month"), "day": gettext_lazy("day")}
_BESIDE_NAME = {
    "given_names": gettext_lazy("Given names"),
    "family_name": gettext_lazy("Surname"),
    "birth_name": gettext_lazy("Name at birth"),
    "married_name": gettext_lazy("Married name"),
    "nickname": gettext_lazy("Nickname"),
}


def targets(fields: Lookup[str, Field]) -> dict[str, Label]:
    """Everything that a column can be sent to, with its label."""
    found: dict[str, Label] = {}
    for key, each in fields.items():
        if not each.kind.is_listed():
            continue
        found[key] = each.label
        if key == "name":
            found |= _BESIDE_NAME
        elif each.type == "date":
            found |= {f"{key}.{part}": f"{each.label}: {label}" for part, label in DATE_PARTS.items()}
    found |= {key: reader.LABEL for reader in READERS if reader.LABEL for key in reader.KEYS}
    return found | place_targets(fields)


@dataclass(slots=True)
class Layout:
    feeds: list[Feed]
    guessed: bool
    unmapped: list[Column]
    notices: list[str]

    def pairs(self) -> list[tuple[str, str]]:
        """Each column that is read, with each field that it goes to."""
        return [(feed.name, key) for feed in self.feeds for key in feed.keys if feed.column]


def lay_out(table: Table, mapping: Mapping, fields: Lookup[str, Field]) -> Layout:
    known = targets(fields)
    for key in [*(key for _column, key in mapping.pairs() if key != "skip"), *mapping.set]:
        if key not in known and not place_key(key):
            close = difflib.get_close_matches(key.lower(), known, n=1)
            raise Refused(
                _("There is no field called “%(key)s”: did you mean “%(close)s”?") % {"key": key, "close": close[0]}
                if close
                else _("There is no field called “%(key)s”. The fields are: %(keys)s.")
                % {"key": key, "keys": ", ".join(key for key in known if key.partition(".")[2] in ("", "place"))}
            )
    if mapping.map:
        pairs = list(dict.fromkeys((table.column(name), key) for name, key in mapping.pairs()))
    else:
        pairs = recognise(table, list(fields.values()), mapping.set)
    pairs = numbered_by_header(pairs)
    fields = with_episodes(fields, [*(key for _column, key in pairs), *mapping.set])
    feeds = _feeds(table, pairs, fields)
    feeds += [Feed(key, None, [text] * len(table.rows)) for key, text in mapping.set.items()]
    _check_once_each(feeds, fields)
    _check_places(feeds)
    for name in {*mapping.date_orders(), *mapping.first_years(), *mapping.calendars()} - {EVERY_COLUMN}:
        table.column(name)
    used = {feed.column for feed in feeds}
    unmapped = [column for column in table.columns if column not in used and any(table.texts(column))]
    unmapped = [column for column in unmapped if column.number != table.version_column]
    return Layout(feeds, not mapping.map, unmapped, _add_meanings(table, mapping, feeds))


def _feeds(table: Table, pairs: list[tuple[Column, str]], fields: Lookup[str, Field]) -> list[Feed]:
    """A column holds dates and places if it is sent to both, or if its header says so. It is then one feed."""
    dated = {(column, f"{key}.place") for column, key in pairs if key in fields and f"{key}.place" in fields}
    return [
        Feed(
            key,
            column,
            table.texts(column),
            with_place=(place := (column, f"{key}.place")) in dated
            and (place in pairs or names_date_and_place(column.header)),
            exported=table.is_own_export,
        )
        for column, key in pairs
        if key != "skip" and (column, key) not in dated
    ]


def names_anyone(layout: Layout) -> bool:
    return any(feed.key in (*NAME_KEYS, "nickname", "count") and any(feed.texts) for feed in layout.feeds)


def _check_once_each(feeds: list[Feed], fields: Lookup[str, Field]) -> None:
    seen: dict[str, Feed] = {}
    for feed in feeds:
        whole, _dot, part = feed.key.rpartition(".")
        single = (part in (*DATE_PARTS, "lat", "lon") and bool(whole)) or feed.key == "id"
        if each := fields.get(feed.key):
            # Several columns of one place are joined: town, province, country.
            single = (
                feed.key == "ref"
                or each.kind.REFERS_TO == "cohort"
                or not (each.many or each.type in ("line", "where"))
            )
        if single and (other := seen.get(feed.key)):
            raise Refused(
                _("“%(key)s” takes one value, but comes from both “%(first)s” and “%(second)s”. Choose one.")
                % {"key": feed.key, "first": other.name, "second": feed.name}
                if feed.column
                else _("“%(key)s” comes from the column “%(first)s”, so it cannot also be set for every row.")
                % {"key": feed.key, "first": other.name}
            )
        seen[feed.key] = feed
    for key in seen:
        whole, _dot, part = key.rpartition(".")
        if whole and part in DATE_PARTS and (whole in seen or f"{whole}.year" not in seen):
            raise Refused(_("Give “%s” either one column, or a column for its year with its month and day.") % whole)


def _check_places(feeds: list[Feed]) -> None:
    keys = [(name, key) for feed in feeds for name in feed.keys if (key := place_key(name))]
    for name, key in keys:
        beside = [each for _name, each in keys if each[:2] == key[:2]]
        if key.axis and {each.axis for each in beside} != {"", "lat", "lon"}:
            message = _("Coordinates need three columns: “%(key)s”, “%(key)s.lat” and “%(key)s.lon”.")
            raise Refused(message % {"key": name.rpartition(".")[0]})
        if key.field == "held" and len(beside) > 2:
            raise Refused(_("“%s” takes one column, or two for its start and end. Number the others: held.2.") % name)


def _add_meanings(table: Table, mapping: Mapping, feeds: list[Feed]) -> list[str]:
    notices = []
    for named, meanings in mapping.value.items():
        for said, meaning in meanings.items():
            name, text = named, said
            # In COLUMN:TEXT, the header may itself hold a colon.
            while ":" in text and not table.find(name):
                more, _colon, text = text.partition(":")
                name = f"{name}:{more}"
            column = table.find(name) or table.column(named)
            if not (fed := [feed for feed in feeds if feed.column == column]):
                raise Refused(_("A meaning is given for a value of “%s”, but that column goes to no field.") % name)
            for feed in fed:
                feed.meanings[same_text(text)] = meaning
            if same_text(text) not in map(same_text, fed[0].texts):
                notices.append(_("No cell of “%(column)s” says “%(text)s”.") % {"column": column.name, "text": text})
    return notices
