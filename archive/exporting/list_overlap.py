"""Which lists name each person: the input of multiple-systems estimation. The estimate is a statistician's work."""

from collections.abc import Callable, Collection, Sequence

from django.db.models import Q

from archive.curation.people.standing_claims import Claims, leading
from archive.models import Import, Source, SourceKind
from archive.models.imports import Kind
from archive.values.facts import ClaimState
from archive.values.types.base import Absent, Value
from archive.values.types.counts import Headcount
from archive.values.types.dates import Date
from archive.values.working_tables import ClaimRow, ListsRow

from .packages import Column


class Lists:
    """A list is a source of that kind, or one that was imported as a list. One that repeats another is that one."""

    def __init__(self, hidden: Collection[str], told: Callable[[str], str]) -> None:
        """`told` rewords their titles."""
        imported = Import.objects.filter(kind=Kind.LIST).values("source")
        lists = Source.objects.filter(Q(kind=SourceKind.LIST) | Q(id__in=imported), retracted_at=None)
        titles = {id_: told(title) for id_, title in lists.order_by("entered_at", "id").values_list("id", "title")}
        parents = dict(Source.objects.exclude(derives_from=None).values_list("id", "derives_from"))
        self._originals: dict[str, str] = {}
        for id_ in (*titles, *parents):
            chain = [id_]
            while chain[-1] in parents:
                chain.append(str(parents[chain[-1]]))
            if among_lists := [each for each in chain if each in titles and each not in hidden]:
                self._originals[id_] = among_lists[-1]
        self._ids = [id_ for id_ in titles if self._originals.get(id_) == id_]
        self.columns: list[Column] = [
            {"name": f"in_{id_}", "type": "integer", "title": titles[id_], "description": f"1 if in: {titles[id_]}"}
            for id_ in self._ids
        ]

    def row(self, id_: str, rows: Sequence[ClaimRow], claims: Claims, *, doubtful: bool) -> tuple[ListsRow, list[int]]:
        # A spelling that another source has put right still named them. A rejected name did not.
        naming = (each for each in rows if each.field in ("name", "count") and each.state != ClaimState.REJECTED.value)
        found = {self._originals.get(each.source) for each in naming}
        marks = [int(each in found) for each in self._ids]

        def one(key: str) -> Value | None:
            values = [each.value for each in leading(claims.by_field.get(key, ()))]
            return values[0] if len(values) == 1 and not isinstance(values[0], Absent) else None

        dates = (each for each in map(one, ("died", "disappeared", "detained")) if isinstance(each, Date))
        outcome, sex, count = one("outcome"), one("sex"), one("count")
        row = ListsRow(
            id_,
            named=any(each.value.store().text for each in claims.by_field.get("name", ())),
            people=count.people if isinstance(count, Headcount) else 1,
            outcome=outcome.store().text if outcome else "",
            sex=sex.store().text if sex else "",
            year=next((each.year for each in dates), None),
            events=" ".join(each.value.store().text for each in leading(claims.by_field.get("event", ()))),
            may_be_duplicate=doubtful,
            lists=sum(marks),
        )
        return row, marks
