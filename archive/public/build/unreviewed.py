"""What waits for review can keep a quotation or a portrait back, but never takes one off a page that shows it.

So a waiting claim counts against a reviewed one only if it was there when that was reviewed, or was published.
"""

import datetime
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from archive.models import Action, Claim, HistoryEntry, State
from archive.values.facts import ClaimState, Statement

if TYPE_CHECKING:
    from .record_data import RecordData

# By claim: when a waiting one was entered, and from when a reviewed one could be seen.
Moments = Mapping[int, datetime.datetime]


def load_moments(loaded: Iterable["RecordData"]) -> Moments:
    """Only for the few public records on which it can matter."""
    wanted: dict[int, str] = {}
    for data in loaded:
        exposed = [each for each in data.statements if each.citation.quotation or each.field.type == "portrait"]
        if exposed and data.state != State.DRAFT:
            waiting = [each for each in (*data.statements, *data.set_aside) if each.state == ClaimState.PROPOSED]
            wanted.update((each.id, data.id) for each in (*exposed, *waiting) if waiting)
    if not wanted:
        return {}
    ids, entries = set(wanted.values()), HistoryEntry.objects.filter(action=Action.PUBLISHED).order_by("id")
    published = dict(entries.filter(victim__in=ids).values_list("victim", "at"))
    published |= entries.filter(event__in=ids).values_list("event", "at")
    published |= entries.filter(place__in=ids).values_list("place", "at")
    rows = Claim.objects.filter(id__in=list(wanted)).values_list("id", "entered_at", "reviewed_at")
    return {
        id_: max(reviewed, published.get(wanted[id_], reviewed)) if reviewed else entered
        for id_, entered, reviewed in rows
    }


def came_later(statement: Statement, shown: Iterable[Statement], moments: Moments) -> bool:
    """Whether it waits for review, and was entered when one of these could already be seen."""
    if statement.state != ClaimState.PROPOSED or statement.id not in moments:
        return False
    return any(moments[each.id] < moments[statement.id] for each in shown if each.id in moments)
