"""Pages of a list, without ever counting the whole of it. Each comes with what admin/shared/pager.html needs."""

from collections.abc import Sequence
from typing import Any, TypeVar
from urllib.parse import urlencode

from django.db.models import IntegerField, Model, QuerySet
from django.http import HttpRequest

from archive.values.words.numbers import whole_number

M = TypeVar("M", bound=Model)


def page_number(request: HttpRequest, name: str = "page") -> int:
    return whole_number(request.GET.get(name, ""), digits=7) or 1


def numbered(request: HttpRequest, records: QuerySet[M], size: int) -> tuple[list[M], dict[str, Any]]:
    """For a list that stays short: a page costs as much as all those before it."""
    number = page_number(request)
    found = list(records[(number - 1) * size :][: size + 1])

    def to(other: int) -> str:
        return "?" + urlencode({**request.GET.dict(), "page": other})

    return found[:size], {"previous": number > 1 and to(number - 1), "next": len(found) > size and to(number + 1)}


def keyed(request: HttpRequest, records: QuerySet[M], size: int, *order: str) -> tuple[list[M], dict[str, Any]]:
    """For a list that grows with the archive: the page `?after=` or `?before=` a row, as cheap at the end as the start.

    The columns of `order` must be those of an index, hold no nulls, and together tell every row apart.
    """
    back = "before" in request.GET
    key = _key_of(records.model, request.GET.get("before" if back else "after", ""), order)
    turned = [each[1:] if each.startswith("-") else f"-{each}" for each in order]
    found = _beyond(records, turned if back else order, key, size + 1) if key else []
    if not found or (back and len(found) <= size):
        # The start, which is also where to go on from a row that has gone or has nothing left beyond it.
        found, key, back = list(records.order_by(*order)[: size + 1]), None, False
    shown = found[:size][::-1] if back else found[:size]
    kept = {name: value for name, value in request.GET.items() if name not in ("after", "before")}

    def to(**beside: object) -> str:
        return "?" + urlencode({**kept, **beside})

    return shown, {
        "first": key and to(),
        "previous": key and to(before=shown[0].pk),
        "next": len(found) > size and to(after=shown[-1].pk),
    }


def _key_of(model: type[M], id_: str, order: Sequence[str]) -> Sequence[object] | None:
    """The row need not be in the list any more: it may just have been dealt with."""
    pk = whole_number(id_) if isinstance(model._meta.pk, IntegerField) else id_
    rows = model._default_manager.filter(pk=pk).values_list(*(each.lstrip("-") for each in order))
    return rows.first() if pk else None


def _beyond(records: QuerySet[M], order: Sequence[str], key: Sequence[object], size: int) -> list[M]:
    """A query for each column, the last first, since one with OR in it would walk the index from the start."""
    columns, found = [each.lstrip("-") for each in order], list[M]()
    for at in reversed(range(len(order))):
        if len(found) < size:
            same = dict(zip(columns[:at], key, strict=False))
            further = {f"{columns[at]}__{'lt' if order[at].startswith('-') else 'gt'}": key[at]}
            found += records.filter(**same, **further).order_by(*order[at:])[: size - len(found)]
    return found
