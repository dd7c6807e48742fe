"""An event's page: the names first, then a cited account, the counts and the remembrance."""

from typing import Any

from django.utils.translation import gettext as _

from archive.public import reading
from archive.public.documents import Bundle, EventDocument, PublicFact
from archive.values.counts import GroupAge
from archive.values.dates import Date
from archive.values.fields import About
from archive.values.texts import Moment

from .citing import Notes, Row, row


def where_and_when(event: EventDocument) -> str:
    """For lists of events. The event's own page cites both."""
    return ", ".join(value.words() for key in ("place", "date") if (value := event.settled(key)))


def event_context(event: EventDocument, bundle: Bundle, remembered: reading.Remembered) -> dict[str, Any]:
    """The order of the keys is the order of the page, and so of the sources' numbers."""
    notes = Notes(bundle, About.EVENT)
    leading = remembered.leading_toll
    return {
        "event": event,
        "remembered": remembered,
        "heading": row("", [notes.cite_all(_stated(event, key)) for key in ("place", "date")]),
        "account": notes.cite_all(_stated(event, "account")),
        "circumstances": notes.cite_all(_stated(event, "cause")),
        "leading_toll": notes.cite(leading) if leading else None,
        "tolls": notes.cite_all(fact for fact in event.facts_of("toll") if fact != leading),
        "ages": [
            Row(ages.scope, [[notes.cite(fact, ages.age.phrase())]])
            for fact in event.facts_of("ages")
            if isinstance(ages := fact.value.typed(), GroupAge)
        ],
        "timeline": _timeline(event, notes),
        "support": notes.cite_all(_stated(event, "support")),
        "related": notes.cite_all(event.facts_of("related")),
        "notes": notes.all(),
        "reviewed": Date.parse(event.reviewed).words() if event.reviewed else "",
    }


def _stated(event: EventDocument, field: str) -> list[PublicFact]:
    return [fact for fact in event.facts_of(field) if fact.value.text]


def _timeline(event: EventDocument, notes: Notes) -> list[Row]:
    moments = [
        (moment, fact) for fact in event.facts_of("timeline") if isinstance(moment := fact.value.typed(), Moment)
    ]
    # Entries with no calendar date keep the places that the moderators gave them. The rest fall in order between.
    dated = iter(sorted((each for each in moments if each[0].date), key=lambda each: _start(each[0])))
    ordered = [next(dated) if moment.date else (moment, fact) for moment, fact in moments]
    return [
        Row(moment.when_words() or _("Date not known"), [[notes.cite(fact, moment.text)]]) for moment, fact in ordered
    ]


def _start(moment: Moment) -> int:
    return (moment.date and (moment.date.earliest or moment.date.latest)) or 0
