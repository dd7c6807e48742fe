"""The anniversaries and birthdays that are coming, so that moderators can write to families first.

They are read from the public pages, so a wish, a dispute or a withdrawal that hides a date hides its day here too.
"""

import calendar
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from archive.admin.shared.counts import may_read_all
from archive.admin.views import DeskRequest, admin_view, screen
from archive.models import Ability, FamilyContact, PublicPerson, Standing
from archive.models.duplicates import groups_of, with_heads
from archive.public.documents import PersonDocument, decode_person
from archive.values.types.dates import Date

DAYS_AHEAD = 60
MOST_SHOWN = 500


@dataclass(frozen=True, slots=True, order=True)
class Anniversary:
    day: date
    name: str
    person_id: str
    field: str
    since: str


def next_day(month: int, day: int, today: date) -> date:
    """The 29th of February is marked on the 28th, as on the home page."""
    days = (date(year, month, min(day, calendar.monthrange(year, month)[1])) for year in (today.year, today.year + 1))
    return next(each for each in days if each >= today)


def _coming(person: PersonDocument, today: date) -> Iterator[Anniversary]:
    if not (names := person.names()) or person.may_be_living():
        return
    for field in ("born", "disappeared", "died"):
        if isinstance(when := person.settled(field), Date) and (month_and_day := when.anniversary()):
            day = next_day(*divmod(month_and_day, 100), today)
            if day <= today + timedelta(days=DAYS_AHEAD):
                yield Anniversary(day, names[0].text, person.id, field, when.words())


@admin_view(Ability.REVIEW)
def anniversaries(request: DeskRequest) -> HttpResponse:
    confirmed = FamilyContact.objects.filter(standing=Standing.CONFIRMED)
    people = PublicPerson.objects.filter(stale=False)
    if not (everyone := may_read_all(request, people)):
        people = people.filter(with_heads(confirmed.values("victim")))
    today = timezone.now().date()
    documents = map(decode_person, people.values_list("document", flat=True).iterator())
    found = sorted(each for person in documents for each in _coming(person, today))
    shown = found[:MOST_SHOWN]

    groups = groups_of({each.person_id for each in shown})
    head_of = {member: head for head, members in groups.items() for member in members}
    relatives: dict[str, list[FamilyContact]] = {}
    if request.user.may(Ability.SEE_CONFIDENTIAL):
        for contact in confirmed.filter(victim__in=head_of).order_by("id"):
            relatives.setdefault(head_of[contact.victim_id], []).append(contact)
    context = {
        "title": _("Anniversaries"),
        "rows": [(each, relatives.get(each.person_id, [])) for each in shown],
        "days": DAYS_AHEAD,
        "everyone": everyone,
        "cut_short": len(found) > len(shown),
    }
    return screen(request, "families/anniversaries", context)
