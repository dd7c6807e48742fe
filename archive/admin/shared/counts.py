"""Counts that cost the same in an archive of any size, and when a screen may read everyone."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from archive.values.words.numbers import number_words

# Counting stops here.
COUNTED = 1000
# A screen reads more people than this only when it is asked to.
READ_UNASKED = 5000


def count_up_to(records: QuerySet[Any], limit: int) -> int:
    """One over the limit, if there are more."""
    return records.order_by().values("pk")[: limit + 1].count()


def in_figures(count: int) -> str:
    """Empty for none."""
    return _("more than %s") % number_words(COUNTED) if count > COUNTED else number_words(count) if count else ""


def about_count(records: QuerySet[Any]) -> str:
    """The number, or "more than 1,000". Empty for none."""
    return in_figures(count_up_to(records, COUNTED))


def may_read_all(request: HttpRequest, records: QuerySet[Any]) -> bool:
    """Whether they are few, or the moderator chose to wait. If neither, the screen must link to `?thorough`."""
    return "thorough" in request.GET or count_up_to(records, READ_UNASKED) <= READ_UNASKED
