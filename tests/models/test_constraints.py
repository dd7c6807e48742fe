"""What the database refuses, even to code that goes around `curation`."""

import pytest
from django.db import IntegrityError, transaction
from django.db.models import ProtectedError

from archive.models import Claim, Event, Source, Victim
from archive.values.types.counts import Toll
from tests.factories import add_claim, add_event_fact, an_event, claims, draft, published


def refused(change):
    with pytest.raises(IntegrityError), transaction.atomic():
        change()


@pytest.mark.parametrize(
    "change",
    [
        {"source": None},
        {"victim": None},
        {"state": "accepted"},
        {"state": "true"},
        {"value": ""},
        {"lowest": 19780101},
        {"field": "toll"},
        {"field": "event"},
    ],
    ids=str,
)
def test_a_claim_cannot_be_made_inconsistent(source, change):
    claim = add_claim(draft(source), source, "born", "1977")
    refused(lambda: claims(claim).update(**change))


@pytest.mark.parametrize(
    "change",
    [
        {"value": "Someone Else"},
        {"locator": "page 9"},
        {"quotation": "words"},
        {"inferred": True},
        {"state": "proposed", "reviewed_by": None, "reviewed_at": None},
        {"state": "superseded"},
    ],
    ids=str,
)
def test_a_reviewed_claim_is_never_edited(source, change):
    name = Claim.objects.filter(victim=published(source), field="name")
    refused(lambda: name.update(**change))


def test_a_claim_is_about_a_person_or_an_event_and_not_both(source):
    claim, event = add_claim(draft(source), source, "born", "1977"), an_event()
    refused(lambda: claims(claim).update(event=event))


def test_a_tolls_figures_are_real_columns(source):
    claim = add_event_fact(an_event(), source, "toll", Toll(11, 13, "people"))
    assert list(claims(claim).values_list("lowest", "highest")) == [(11, 13)]


def test_nobody_is_published_without_a_basis(source):
    person = published(source)
    refused(lambda: Victim.objects.filter(id=person).update(basis=""))


def test_nothing_is_its_own_parent_or_original(source):
    event = an_event()
    refused(lambda: Event.objects.update(parent=event))
    refused(lambda: Source.objects.update(derives_from=source))


def test_a_cited_source_and_an_account_that_has_acted_cannot_be_deleted(source, contributor):
    draft(source, by=contributor)
    for record in (source, contributor):
        with pytest.raises(ProtectedError):
            record.delete()


def test_what_a_log_would_print_of_a_record_holds_no_name(source):
    person = Victim.objects.get(id=draft(source, "Ines Valderrey"))
    for record in (
        person,
        person.label,
        *person.claims.all(),
        *person.history.all(),
        an_event(title="Valderrey"),
        source,
    ):
        assert "Valderrey" not in f"{record} {record!r}"
