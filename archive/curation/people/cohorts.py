"""Record that people were together, in an incident or a household."""

from dataclasses import replace

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from archive.curation.claims.proposals import Says
from archive.curation.claims.review_results import Reviewed
from archive.curation.claims.reviews import propose_and_review
from archive.curation.events.records import add_event
from archive.curation.transactions import writing
from archive.models import Ability, Claim, Event, User
from archive.models.columns import new_id
from archive.models.duplicates import head_of
from archive.values.errors import Refused
from archive.values.facts import OPEN
from archive.values.subjects import Subject
from archive.values.types.cohorts import Cohort, Incident


def claims_in(cohort: Cohort) -> QuerySet[Claim]:
    """Those that stand."""
    return Claim.objects.filter(field=cohort.TYPE, value=cohort.cohort_id, state__in=OPEN, source__retracted_at=None)


def join(user: User, person_id: str, says: Says) -> Reviewed:
    """Put someone in an incident or a household that others are in."""
    assert isinstance(says.value, Cohort)
    with writing(user, Ability.PROPOSE):
        if not claims_in(says.value).exists():
            raise Refused(_("Nobody is in that group any more. Find the other person again."))
        return propose_and_review(user, [(Subject.person(person_id), says)])


def bring_together(user: User, person_id: str, other_id: str, says: Says) -> Reviewed:
    """Begin a new one, of the kind that `says` gives. Each gets a claim of their own, so either can keep it private."""
    assert isinstance(says.value, Cohort)
    with writing(user, Ability.PROPOSE):
        if head_of(person_id) == head_of(other_id):
            raise Refused(_("Choose someone else: it takes two people to be together."))
        says = replace(says, value=type(says.value)(new_id()))
        theirs = Says(says.field, says.value, says.citation)
        return propose_and_review(user, [(Subject.person(person_id), says), (Subject.person(other_id), theirs)])


def give_title(user: User, incident: Incident, title: str, parent_id: str | None) -> Event:
    """The incident becomes an event at the same address, which can have a date, an account and a toll."""
    with writing(user, Ability.PROPOSE):
        if Event.objects.filter(id=incident.cohort_id).exists():
            raise Refused(_("This incident has a title already. Change it on its page."))
        return add_event(user, title, parent_id, incident_id=incident.cohort_id)
