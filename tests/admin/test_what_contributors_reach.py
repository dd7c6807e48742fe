"""A contributor learns no confidential detail, and replaces nothing that a reviewer has relied on."""

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.claims.visibility import set_shown
from archive.curation.duplicates.merges import merge
from archive.curation.site.settings import add_own_field, change_own_field
from archive.curation.sources.records import SourceDetails, add_source, add_text
from archive.curation.transactions import NotAllowed
from archive.models import Claim, SourceText
from archive.models.duplicates import head_of
from tests.admin.conftest import Moderator
from tests.factories import add_fact, an_event, claims, draft, published, shown


def test_a_private_name_and_birth_from_a_confidential_source_are_in_no_heading_list_or_search(
    source, contributor, administrator
):
    secret, event = add_source(operator(), SourceDetails("Testimony", confidential=True)), an_event(title="The raid")
    person = published(source, "Pip")
    facts = (("name", "Zelie Quorwick"), ("born", "1931-04-17"), ("event", event))
    set_shown(operator(), claims(*(add_fact(person, secret, *each) for each in facts)), False)
    desk = Moderator(contributor)
    seen = desk.text("person", person) + desk.text("people") + desk.text("index")
    assert person in seen and [each for each in ("Quorwick", "1931", "The raid") if each in seen] == []
    for query in ({"q": "Zelie Quorwick"}, {"q": "Zely Korwik"}, {"event": event.id}):
        assert person not in desk.get("/admin/people/", query).text
    assert person in Moderator(administrator).get("/admin/people/", {"q": "quorwick"}).text


def test_a_contributor_replaces_only_their_own_text_and_only_before_review(source, other_source, contributor):
    add_text(operator(), source.id, "The first.")
    with pytest.raises(NotAllowed):
        add_text(contributor, source.id, "Another.")
    desk = Moderator(contributor)
    assert desk.open("source_text", source.id).status_code == 403
    assert f"/sources/{source.id}/text/" not in desk.text("source", source.id)
    add_text(contributor, other_source.id, "With a slip.")
    add_text(contributor, other_source.id, "Without it.")
    published(other_source)
    with pytest.raises(NotAllowed):
        add_text(contributor, other_source.id, "Something else.")
    assert SourceText.objects.count() == 3


def test_an_own_fields_privacy_reaches_a_merged_record(source, reviewer):
    add_own_field(operator(), "Ship")
    person, other = published(source), draft(source)
    add_fact(other, source, "ship", "The Averil")
    merge(reviewer, person, other)
    assert head_of(Claim.objects.get(field="ship").victim_id) == person
    for public in (True, False):
        change_own_field(reviewer, "ship", label="Ship", public=public)
        assert shown(person, "ship") == ["The Averil"] * public
