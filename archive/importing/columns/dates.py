"""Decide, from a whole column's evidence, how its dates are written. What the evidence leaves open is asked."""

import datetime
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from django.utils.translation import gettext as _

from archive.importing.mapping.headers import date_order_of
from archive.importing.readers.grid import DAY_ZERO
from archive.values.dates.calendars import calendar_of_header
from archive.values.dates.edtf import split_number
from archive.values.dates.parser import DateCell, DateOrder, Habits
from archive.values.errors import BadValue
from archive.values.types.dates import CALENDARS, Date
from archive.values.words.phrases import plain

from .date_languages import DateLanguages
from .date_shapes import shared_label, were_swapped, without_label

ANY_CENTURY = Habits(
    full_years={year: 2000 + year if year < 30 else 1900 + year for year in range(100)}, month_and_year=True
)

_ISO = re.compile(r"\d{4}(-\d\d){0,2}")
_NUMBER = re.compile(r"(\d{4,5})(?:[.,](\d+))?")
_THREE_SHORT = re.compile(r"(\d\d)([./-])(?:\d\d?|[a-z]+)\2(\d\d)")
_EMPTY_IN_A_SPREADSHEET = ("1899-12-30", "1899-12-31", "1900-01-00", "0001-01-01")
# How many cells must show one order for each that shows the other, before the few are taken for slips.
_OVERWHELMING = 10
_ENOUGH_TO_JUDGE = 20
# The years of the last two centuries, as other calendars count them.
_HIJRI_YEARS, _HEBREW_YEARS = range(1200, 1500), range(5560, 5860)
_LONGEST_SPAN = 15


@dataclass(frozen=True, slots=True)
class Question:
    kind: Literal["date_order", "years_from"]
    column: str
    words: str


class DateColumn:
    def __init__(
        self,
        name: str,
        texts: Iterable[str],
        today: datetime.date,
        order: DateOrder | None,
        years_from: int | None,
        not_after: int | None = None,
        day_zero: datetime.date = DAY_ZERO,
        calendar: str | None = None,
    ) -> None:
        """`not_after` is, for a column of births, the year of the list's last death."""
        self._not_after = not_after or today.year
        self.name, self.today, self._day_zero = name, today, day_zero
        self.questions: list[Question] = []
        self.notices: list[str] = []
        written = list(dict.fromkeys(filter(None, texts)))
        self._label = shared_label(written)
        self._cells = list(dict.fromkeys(without_label(text, self._label) for text in written))
        self._years_from = years_from
        self._serials = False
        self._usual_years: tuple[int, int] | None = None
        self._padded_to = 0
        # Until the century is decided, the latest that is not in the future.
        latest = {short: today.year - (today.year - short) % 100 for short in range(100)}
        self.habits = Habits(order, latest, self._is_year_first(), True, calendar or calendar_of_header(name))
        self._languages = DateLanguages(name, self._cells, replace(self.habits, order=order or "dmy"))
        if order is None:
            self.habits = replace(self.habits, order=self._order(date_order_of(name)))
        read = {text: cell for text in self._cells if not self._is_serial(text) and (cell := self._try(text))}
        years = [cell.date.start.year for cell in read.values() if not cell.short_years and _has_start(cell)]  # type: ignore[union-attr]
        years = sorted(year for year in years if 1000 <= year <= today.year)
        self._decide_centuries(read, years, years_from)
        self._decide_serials(years)
        self._decide_padding(read)
        self._notice_what_is_read(list(read.values()))
        self._swapped = were_swapped(self._cells)
        self.last_year = max([*years, *self.habits.full_years.values()], default=None)
        # The days whose numbers are those of recent years.
        self._typed_years = range(day_zero.year + 4, day_zero.year + 7)
        self._others = [year for year in years if year not in self._typed_years]
        if len(years) >= _ENOUGH_TO_JUDGE and len(years) > len(self._cells) / 2:
            self._usual_years = years[len(years) // 20], years[-1 - len(years) // 20]

    def read(self, text: str) -> DateCell:
        text = without_label(text, self._label)
        if text in _EMPTY_IN_A_SPREADSHEET:
            raise BadValue(_("“%s” is what a spreadsheet shows for an empty date.") % text)
        if number := _NUMBER.fullmatch(text):
            if self._is_serial(text) and self._serials:
                text = (self._day_zero + datetime.timedelta(days=int(number[1]))).isoformat()
            elif self._is_serial(text):
                raise BadValue(
                    _("“%s” is not a possible year, and the column holds no spreadsheet day numbers.") % text
                )
            elif not int(number[2] or 0):
                text = number[1]
            elif number[2] == "1":
                raise BadValue(_("“%s” could be January, or October with its 0 lost.") % text)
        cell = self._languages.read(text, self.habits)
        if self._padded_to and (day := _day_of(cell)).endswith("-01"):
            cell = replace(cell, date=Date.parse(day[: self._padded_to]))
        if isinstance(cell.date, Date) and (point := cell.date.start or cell.date.end):
            low, high = self._usual_years or (point.year, point.year)
            if not low - 150 <= point.year <= high + 150 or (0 <= point.year < 1000 and _ISO.fullmatch(text)):
                raise BadValue(_("“%s” is so far from the list's other dates that it may be a slip.") % text)
            self._refuse_lookalikes(text, point.year)
        return cell

    def _notice_what_is_read(self, cells: list[DateCell]) -> None:
        names = {"column": self.name, "label": self._label}
        if self._label:
            self.notices.append(_("“%(label)s” stands before every date in “%(column)s”, and was passed over.") % names)
        if any(cell.timed for cell in cells):
            self.notices.append(_("Times of day in “%(column)s” are not recorded, and only the dates are.") % names)
        for calendar in sorted({cell.date.calendar for cell in cells if isinstance(cell.date, Date)} - {""}):
            words = _("Dates in “%(column)s” were converted from the %(calendar)s. Readers will see both.")
            self.notices.append(words % (names | {"calendar": CALENDARS[calendar]}))

    def _refuse_lookalikes(self, text: str, year: int) -> None:
        """Texts that are well-formed dates, and most likely mean something else."""
        if year in _HIJRI_YEARS and (self._years_from or 9999) > year and not self.habits.calendar:
            raise BadValue(
                _("“%s” may be in the Hijri or the Persian calendar. Say which calendar the column is in.") % text
            )
        if (span := re.fullmatch(r"(\d{4}) ?- ?(\d{4})", plain(text))) and int(span[2]) - int(span[1]) > _LONGEST_SPAN:
            raise BadValue(_("“%s” looks like a whole life. Send the column to both the birth and the death.") % text)
        if self._swapped and len(text) == 10 and _ISO.fullmatch(text) and text[5:7] != text[8:]:
            raise BadValue(
                _("A spreadsheet may have swapped the day and the month of “%s”. Check it against the original.") % text
            )
        if year in self._typed_years and _ISO.fullmatch(text) and self._others and self._others[0] > year + 10:
            first, last = (datetime.date(*split_number(day or 0)) for day in Date.parse(text).bounds())
            low, high = ((day - self._day_zero).days for day in (first, last))
            if self._others[0] - 10 <= high and low <= self._others[-1] + 10:
                raise BadValue(_("“%s” is what a spreadsheet makes of a year that is typed into a date's cell.") % text)

    def _try(self, text: str, order: DateOrder | None = None) -> DateCell | None:
        with suppress(BadValue):
            return self._languages.read(text, replace(self.habits, order=order) if order else self.habits)
        return None

    def _is_year_first(self) -> bool:
        found = [match for text in self._cells if (match := _THREE_SHORT.fullmatch(text.lower()))]
        first, last = (sum(int(match[group]) > 31 for match in found) for group in (1, 3))
        return first > _OVERWHELMING * last and first >= len(found) / 10

    def _order(self, in_header: DateOrder | None) -> DateOrder | None:
        shown: dict[DateOrder, list[str]] = {"dmy": [], "mdy": []}
        open_cells = []
        # A place beyond a wide gap shows nothing of the order.
        for text in dict.fromkeys(re.sub(r"(?<=\d{4})\s{2,}\D+$", "", text) for text in self._cells):
            if _ISO.fullmatch(text) or not re.search(r"(?<!\d)\d\d?\D{1,3}\d\d?(?!\d)", plain(text)):
                continue
            day_first, month_first = self._try(text, "dmy"), self._try(text, "mdy")
            if day_first and month_first:
                open_cells += [text] if day_first.date != month_first.date else []
            elif day_first or month_first:
                shown["dmy" if day_first else "mdy"].append(text)
        for order, other in (("dmy", "mdy"), ("mdy", "dmy")):
            if shown[order] and len(shown[order]) >= _OVERWHELMING * len(shown[other]):  # type: ignore[index]
                return order  # type: ignore[return-value]
        if in_header and not shown["dmy"] and not shown["mdy"]:
            return in_header
        if shown["dmy"] and open_cells:
            words = _("The column “%(column)s” has both the day first (“%(dmy)s”) and the month first (“%(mdy)s”).")
            self._ask("date_order", words % {"column": self.name, "dmy": shown["dmy"][0], "mdy": shown["mdy"][0]})
        elif open_cells:
            words = _("Nothing in the column “%(column)s” shows whether “%(text)s” has the day or the month first.")
            self._ask("date_order", words % {"column": self.name, "text": open_cells[0]})
        return None

    def _ask(self, kind: Literal["date_order", "years_from"], words: str) -> None:
        self.questions.append(Question(kind, self.name, words))

    def _decide_centuries(self, read: dict[str, DateCell], years: list[int], years_from: int | None) -> None:
        """A two-digit year goes in the century that puts it near the column's other years, if only one does."""
        if any(isinstance(cell.date, Date) and cell.date.written and not cell.date.calendar for cell in read.values()):
            # Among years such as 昭和20, a bare 20 is not 1920. Each is left as a problem.
            self.habits = replace(self.habits, full_years={}, month_and_year=False)
            return
        latest = self.habits.full_years
        sure = {short for cell in read.values() if not cell.could_be_day for short in cell.short_years}
        maybe_days = {short for cell in read.values() if cell.could_be_day for short in cell.short_years}
        are_years = years_from is not None or any(not 0 < short <= 31 for short in maybe_days)
        shorts = sure | maybe_days
        # This century has not reached these yet.
        past = [latest[short] for short in shorts if latest[short] < self.today.year // 100 * 100]
        full: dict[int, int] = {}
        for short in shorts:
            if years_from is not None:
                year: int | None = min(years_from + (short - years_from) % 100, latest[short])
            else:
                year = _nearest(latest[short], years) or (
                    latest[short] if latest[short] in past and not _reaches_back(years, latest[short]) else None
                )
                year = year or _nearest(latest[short], sorted(years + past))
            if year and (years_from is not None or year <= self._not_after):
                full[short] = year
        if doubtful := [
            text for text, cell in read.items() if set(cell.short_years) & (shorts if are_years else sure) - set(full)
        ]:
            words = _("Nothing in the column “%(column)s” shows which century “%(text)s” is in.")
            self._ask("years_from", words % {"column": self.name, "text": doubtful[0]})
        known = years + [full[short] for short in sure & set(full)]
        among_others = bool(known) and all(min(known) <= full.get(short, 0) <= max(known) for short in maybe_days)
        self.habits = replace(self.habits, full_years=full, month_and_year=are_years or among_others)
        if full:
            self.notices.append(
                _("Two-digit years in “%(column)s” were read as %(first)d to %(last)d.")
                % {"column": self.name, "first": min(full.values()), "last": max(full.values())}
            )

    def _is_serial(self, text: str) -> bool:
        number = _NUMBER.fullmatch(text)
        return bool(number and int(number[1]) > self.today.year and self.habits.calendar != "hebrew")

    def _decide_serials(self, years: list[int]) -> None:
        """A spreadsheet keeps a date as a count of days. One such number among written dates is more likely a slip."""
        days = [int(re.split("[.,]", text)[0]) for text in self._cells if self._is_serial(text)]
        # 2030 could be a day in 1905, but a column of such numbers holds years.
        if not days or max(days) < 2600:
            return
        among_others = bool(years) and all(years[0] - 2 <= 1900 + day / 365.25 <= years[-1] + 3 for day in days)
        if all(day in _HEBREW_YEARS for day in days) and not among_others and self._years_from is None:
            return
        self._serials = among_others or len(days) >= len(self._cells) / 2
        if self._serials:
            self.notices.append(_("Numbers in “%s” were read as a spreadsheet's day numbers.") % self.name)

    def _decide_padding(self, read: dict[str, DateCell]) -> None:
        """Programs turn "March 1977" into 1 March 1977. Where every date is on the 1st, the day says nothing."""
        days = list(filter(None, map(_day_of, read.values())))
        if len(days) < max(6, 0.9 * len(self._cells)) or not all(text.endswith("-01") for text in days):
            if sum(text.endswith("-01-01") for text in days) >= max(5, len(days) / 10):
                self.notices.append(
                    _("Many dates in “%s” are 1 January, which lists often write where only the year is known.")
                    % self.name
                )
            return
        if all(text.endswith("-01-01") for text in days):
            self._padded_to, words = 4, _("Every date in “%s” is 1 January, so only the years were read.")
        else:
            self._padded_to, words = 7, _("Every date in “%s” is the 1st of a month, so only the months were read.")
        self.notices.append(words % self.name)


def _day_of(cell: DateCell) -> str:
    text = cell.date.edtf if isinstance(cell.date, Date) and not cell.date.written else ""
    return text if len(text) == 10 and _ISO.fullmatch(text) else ""


def _has_start(cell: DateCell) -> bool:
    return isinstance(cell.date, Date) and cell.date.start is not None


def _reaches_back(years: list[int], year: int) -> bool:
    return bool(years) and years[0] <= year - 80


def _nearest(latest: int, years: list[int]) -> int | None:
    if not years:
        return None
    low, high = years[len(years) // 50], years[-1 - len(years) // 50]
    (near, year), (far, _other) = sorted((max(low - each, each - high, 0), each) for each in range(latest, 1400, -100))[
        :2
    ]
    return year if near <= 30 and far >= near + 40 else None
