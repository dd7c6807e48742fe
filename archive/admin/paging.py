"""Numbered pages that never count the whole list."""

from typing import Any, TypeVar
from urllib.parse import urlencode

from django.db.models import Model, QuerySet
from django.http import HttpRequest

M = TypeVar("M", bound=Model)


def page_number(request: HttpRequest, name: str = "page") -> int:
    text = request.GET.get(name, "")
    return max(1, int(text)) if text.isdecimal() and len(text) < 8 else 1


def numbered(request: HttpRequest, records: QuerySet[M], size: int) -> tuple[list[M], dict[str, Any]]:
    """The page that the request asks for, and what admin/desk/pager.html needs."""
    number = page_number(request)
    found = list(records[(number - 1) * size :][: size + 1])

    def to(other: int) -> str:
        return "?" + urlencode({**request.GET.dict(), "page": other})

    return found[:size], {"previous": number > 1 and to(number - 1), "next": len(found) > size and to(number + 1)}
