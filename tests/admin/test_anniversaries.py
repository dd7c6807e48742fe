"""Keeping in touch with families: the days that are coming, and a link that is renewed."""

from datetime import date, timedelta

import pytest
from django.utils import timezone

from archive.admin.families import anniversaries
from archive.admin.shared import counts
from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import dispute
from archive.curation.families.contacts import make_link, renew_link, revoke_link
from archive.curation.families.wishes import state_wishes
from archive.curation.people.safeguards import record_consent
from archive.models import FamilyContact
from archive.values.errors import Refused
from archive.values.wishes import Matter
from tests.factories import a_relative, add_claim, claims, published, shown
from tests.markup import texts


def in_days(days, year):
    """A leap year has every day."""
    return (timezone.now().date() + timedelta(days=days)).replace(year=year).isoformat()


def listed(client):
    return " | ".join(texts(client.get("/admin/anniversaries/").text, "main h2 ~ p"))


def test_the_nearest_days_come_first_and_a_doubtful_or_distant_one_is_left_out(source, client, reviewer):
    published(source, born=in_days(20, 1984), died=in_days(100, 1996))
    published(source, "Tam Reedling", died=in_days(3, 1996))
    published(source, "Liesl Thornaby", died=in_days(3, 1996) + "?")
    client.force_login(reviewer)
    first, second = listed(client).split(" | ")
    assert first.startswith("Tam Reedling Anniversary: died") and second.startswith("Ines Valderrey Birthday")


def test_a_birthday_that_the_family_keeps_private_is_not_listed(source, client, reviewer):
    contact = a_relative(published(source, born=in_days(20, 1984)))
    client.force_login(reviewer)
    assert "Birthday" in listed(client)
    state_wishes(operator(), contact.id, {Matter.BORN: False})
    assert listed(client) == ""


def test_someone_who_may_be_living_is_not_listed(source, client, reviewer):
    person = published(source, born=in_days(20, 1984))
    record_consent(operator(), person, True, "She agreed")
    dispute(operator(), claims(add_claim(person, source, "outcome", "survived")))
    client.force_login(reviewer)
    assert sorted(shown(person, "outcome")) == ["Died", "Survived"] and listed(client) == ""


def test_relatives_are_named_only_to_those_who_may_see_them(source, client, reviewer):
    a_relative(published(source, died=in_days(3, 1996)))
    client.force_login(reviewer)
    for allowed in (True, False):
        reviewer.sees_confidential = allowed
        reviewer.save()
        assert "Ines" in listed(client) and ("Rosa" in listed(client)) == allowed


def test_a_large_archive_lists_those_who_have_a_family_contact(source, client, reviewer, monkeypatch):
    monkeypatch.setattr(counts, "READ_UNASKED", 1)
    a_relative(published(source, died=in_days(3, 1996)))
    published(source, "Tam Reedling", died=in_days(3, 1996))
    client.force_login(reviewer)
    assert "Ines" in listed(client) and "Tam" not in listed(client)


def test_the_leap_day_is_marked_every_year():
    assert anniversaries.next_day(2, 29, date(2026, 12, 31)) == date(2027, 2, 28)
    assert anniversaries.next_day(2, 29, date(2027, 3, 1)) == date(2028, 2, 29)


def test_a_link_that_ran_out_can_be_renewed_and_one_that_was_ended_cannot(source, client):
    contact = a_relative(published(source))
    address = f"/family/{make_link(operator(), contact.id)}/"
    FamilyContact.objects.update(link_expires_at=timezone.now() - timedelta(days=1))
    assert client.get(address).status_code != 200
    renew_link(operator(), contact.id)
    assert client.get(address).status_code == 200
    revoke_link(operator(), contact.id)
    with pytest.raises(Refused, match="no link to renew"):
        renew_link(operator(), contact.id)
    assert client.get(address).status_code != 200
