"""Totals as a reader sees them: by name and by what happened and, for many people, by year and age."""

from collections import Counter
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from archive.public import read
from archive.values.groups import AGE_GROUPS
from archive.values.types.choices import Outcome
from archive.values.words.numbers import number_words

from .filters import year_words

# Among fewer people than this, the names say more than any figures.
CHARTS_FROM = 50
MOST_BARS = 40


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    count: str
    width: str  # In per cent of the longest.
    query: str  # Narrows the names to these people.
    unknown: bool


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    heading: str
    bars: list[Bar]
    note: str = ""


def name_totals(totals: read.Totals) -> list[tuple[str, str]]:
    counts = [(_("Named"), totals.named), (_("Name not known"), totals.unnamed), (_("Name withheld"), totals.withheld)]
    return [(label, number_words(count)) for label, count in counts]


def outcome_totals(totals: read.Totals) -> list[tuple[str, str]]:
    labels = {**Outcome.LABELS, "": _("Sources differ")}
    return [(str(label), number_words(totals.outcomes[key])) for key, label in labels.items() if totals.outcomes[key]]


def charts(totals: read.Totals) -> list[Chart]:
    if totals.people < CHARTS_FROM:
        return []
    which = _("The year is that of the death or disappearance or, failing those, of the detention or the finding.")
    ages = [(str(label), totals.ages[key], f"age={key}") for key, label in AGE_GROUPS.items()]
    return [
        replace(_chart(_("By year"), _("Year"), _by_year(totals.years), totals.years[None]), note=which),
        _chart(_("By age"), _("Age"), ages if totals.ages[""] < totals.people else [], totals.ages[""]),
    ]


def _by_year(years: Counter[int | None]) -> list[tuple[str, int, str]]:
    """Every year from the first to the last, so that a gap shows. A long time goes by decades, or by centuries."""
    if not (known := {year: count for year, count in years.items() if year is not None}):
        return []
    first, last, step = min(known), max(known), 1
    while last // step - first // step >= MOST_BARS:
        step *= 10
    if step == 1:
        return [(year_words(year), known.get(year, 0), f"year={year}") for year in range(first, last + 1)]
    return [
        (
            _("%(first)s to %(last)s") % {"first": year_words(start), "last": year_words(start + step - 1)},
            sum(count for year, count in known.items() if start <= year < start + step),
            f"years={start}/{start + step - 1}",
        )
        for start in range(first // step * step, last + 1, step)
    ]


def _chart(title: str, heading: str, rows: list[tuple[str, int, str]], unknown: int) -> Chart:
    longest = max([unknown, *(count for _label, count, _query in rows)])

    def bar(label: str, count: int, query: str, *, unknown: bool = False) -> Bar:
        width = max(0.4, 100 * count / longest) if count else 0
        return Bar(label, number_words(count), f"{width:.1f}", query if count else "", unknown)

    return Chart(title, heading, [*(bar(*row) for row in rows), bar(_("Not known"), unknown, "", unknown=True)])
