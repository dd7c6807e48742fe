"""Read places, and put together the columns of one: its street and town, its coordinates, and when it was."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from archive.importing.mapping.place_keys import PlaceKey, place_key
from archive.values.errors import BadValue
from archive.values.fields import Field
from archive.values.types.base import Value
from archive.values.types.coordinates import Spot, read_degrees
from archive.values.types.dates import Period
from archive.values.types.texts import Paragraph
from archive.values.types.wordings import EPISODES, Where

from .base import ColumnReader, Feed, Said, as_number
from .date_cells import DateReader

_EXPORTED = re.compile(r"(?P<place>.+) \[(?P<date>[-\dX?~%./]+)\]")

Cell = tuple[Feed, str, Said]  # With its text.


class WhereReader(ColumnReader):
    TYPE = "where"

    def exported_value(self, field: Field, text: str) -> Value | None:
        if field.key in EPISODES and (found := _EXPORTED.fullmatch(text)):
            return Where(found["place"], date=Period.parse(found["date"]))
        return self.value(field, text)


class PeriodReader(DateReader):
    TYPE = "period"


class DegreesReader(ColumnReader):
    def lines(self, text: str) -> list[str]:
        return [repr(read_degrees(as_number(text), "lat" if self.feed.key.endswith(".lat") else "lon"))]


class PlaceColumns:
    """Gathers a row's cells by the place or episode that they belong to."""

    def __init__(self, feeds: Sequence[Feed], fields: dict[str, Field]) -> None:
        # An archive's own field from before there were episodes may be called "held".
        self.keys = {f: key for f in feeds if (key := place_key(f.key)) and not fields[key.field].own}
        self._period_feeds = [feed for feed, key in self.keys.items() if key.field == "held"]

    def key_of(self, feed: Feed, said: Said) -> PlaceKey | None:
        """A column of dates may hold places too."""
        if key := self.keys.get(feed):
            return key if key.axis or key.field == said.field else key._replace(field=said.field)
        return place_key(said.field) if feed.with_place else None

    def joined(self, cells: Sequence[tuple[PlaceKey, Cell]], complain: Callable[[str, str, str], None]) -> list[Said]:
        slots: dict[str, list[tuple[PlaceKey, Cell]]] = {}
        for key, cell in cells:
            slots.setdefault(key.slot, []).append((key, cell))
        found: list[Said] = []
        for slot in sorted(slots, key=lambda each: (each.partition(".")[0], int(each.partition(".")[2]))):
            found += self._of_one(slot, slots[slot], complain)
        return list(dict.fromkeys(found))

    def _of_one(
        self, slot: str, cells: Sequence[tuple[PlaceKey, Cell]], complain: Callable[[str, str, str], None]
    ) -> list[Said]:
        if len(cells) == 1 and not cells[0][0].axis and not self._period_feeds:
            return [cells[0][1][2]]
        if any(feed.exported for _key, (feed, _text, _said) in cells):
            return [said for key, (_feed, _text, said) in cells if not key.axis]
        periods = [cell for key, cell in cells if key.field == "held"]
        places = [cell for key, cell in cells if key.field != "held" and not key.axis]
        axes = {key.axis: cell for key, cell in cells if key.axis}
        when = self._period(slot, periods, complain)
        spot = _spot(axes, complain)
        if not (named := [said for _feed, _text, said in places if isinstance(said.value, Where)]):
            # Not translated: a later edition is compared with it.
            unnamed = Paragraph(f"The list gives coordinates, and no name for the place: {spot}")
            return (when or [said for _feed, _text, said in places[:1]]) + [Said("note", unnamed)] * bool(spot)
        where = named[0].value
        assert isinstance(where, Where)
        try:
            if len(named) > 1:
                where = Where.of_columns([each.value.store().text for each in named]).checked()
        except BadValue as error:
            complain(places[0][0].name, ", ".join(each.value.words() for each in named), str(error))
            return when
        date = next((each.value for each in when if isinstance(each.value, Period)), None)
        wording = "; ".join(text for _feed, text, _said in (*places, *periods)) if date else named[0].wording
        value = replace(where, date=date, spot=spot) if date or spot else where
        return [Said(named[0].field, value, wording if len(named) == 1 or date else "")]

    def _period(self, slot: str, cells: Sequence[Cell], complain: Callable[[str, str, str], None]) -> list[Said]:
        """Of two columns for one episode, the first is its start and the second its end."""
        feeds = [feed for feed in self._period_feeds if self.keys[feed].slot == slot]
        dates = {feed: said.value for feed, _text, said in cells if isinstance(said.value, Period)}
        if len(feeds) < 2 or not dates:
            return [said for _feed, _text, said in cells[:1]]
        start, end = (dates[feed].edtf if feed in dates else "" for feed in feeds)
        wording = " – ".join(text for _feed, text, _said in cells)
        try:
            edtf = start if start == end else f"{start.partition('/')[0]}/{end.rpartition('/')[2]}"
            return [Said("held", Period.parse(edtf), wording)]
        except BadValue:
            complain(feeds[0].name, wording, _("These two dates do not make a period, so neither was recorded."))
            return []


def _spot(axes: dict[str, Cell], complain: Callable[[str, str, str], None]) -> str:
    if len(axes) == 1:
        ((feed, text, _said),) = axes.values()
        complain(feed.name, text, _("Coordinates need both a latitude and a longitude, so these were left out."))
    if len(axes) < 2:
        return ""
    spot = Spot(*(float(axes[axis][2].value.words()) for axis in ("lat", "lon")))
    # Lists give 0, 0 for a place that they could not find.
    return str(spot) if any(spot) else ""
