"""Promise 2."""

import re

import pytest
from django.db import transaction
from django.db.models import Q
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from archive.curation.accounts.setup import operator
from archive.curation.claims.proposals import add_people
from archive.curation.claims.reviews import accept, dispute, reject, supersede
from archive.curation.sources.records import reinstate_source, retract_source
from archive.example import ensure_example
from archive.models import Claim, PublicPerson, Source, SourceKind, Victim
from archive.public.build.preview import build_now
from archive.public.documents import shared_source_id
from archive.values.errors import Refused
from archive.values.facts import Citation
from tests.factories import add_claim, add_fact, published, says, shown
from tests.markup import attributes, select


def test_a_claim_with_no_source_in_the_archive_is_refused(db):
    with pytest.raises(Refused, match="needs a source"):
        add_people(operator(), [[says(Citation("bbbbbbbbbb"), "name", "Pell")]])
    assert not Victim.objects.exists()


def test_a_retraction_takes_away_the_facts_that_have_no_other_support(source, other_source, reviewer, client):
    person, alone = published(source, born="1961"), published(other_source, "Pell")
    add_fact(person, other_source, "born", "March 1961")
    add_fact(person, other_source, "occupation", "Teacher")
    retract_source(reviewer, other_source.id, "Withdrawn by the paper")
    assert (shown(person, "born"), shown(person, "occupation")) == (["1961"], [])
    assert client.get(f"/people/{alone}/").status_code == 410
    with pytest.raises(Refused, match="retracted"):
        add_claim(person, other_source, "home", "Port Averil")


def records(client):
    return [each for folder in ("people", "events") for each in client.get(f"/api/v1/{folder}/").json()["results"]]


def assert_each_fact_rests_on_a_reviewed_claim(client):
    for record in records(client):
        for fact in record["facts"]:
            value = "" if fact["value"] is None else str(fact["value"])
            assert any("says" not in cited for cited in fact["citations"]), fact
            for cited in fact["citations"]:
                shared = [each for each in SourceKind.values if shared_source_id(each) == cited["source"]]
                theirs = Q(source=cited["source"]) | Q(source__confidential=True, source__kind__in=shared)
                claims = Claim.objects.filter(theirs, field=fact["field"], source__retracted_at=None)
                claims = claims.filter(victim=record["id"]) | claims.filter(event=record["id"])
                claims = claims.filter(state__in=["accepted", "disputed"])
                assert (claims if "says" in cited else claims.filter(value__iexact=value)).exists(), fact
                assert client.get(f"/sources/{cited['source']}/").status_code == 200


def test_every_fact_of_the_example_rests_on_a_reviewed_claim(db, client):
    ensure_example()
    assert len(records(client)) >= 10
    assert_each_fact_rests_on_a_reviewed_claim(client)


def test_on_every_page_each_fact_leads_to_its_source_and_each_source_leads_back(db, client):
    ensure_example()
    for record in records(client):
        page = client.get(record["url"]).text.replace("&#39;", "'")
        notes = {
            f"#{note.id}": note.css_first("a.about").attributes["href"].split("/")[2]
            for note in select(page, ".sources > ol > li")
        }
        cited_at = {f"#{each}" for each in attributes(page, '[id^="cited-"]', "id")}
        assert cited_at == set(attributes(page, "a.back", "href"))
        assert cited_at == {each.replace("source", "cited") for each in notes}
        body = page[page.index("<article>") : page.index('<section class="sources"')]
        for fact in record["facts"]:
            if fact["field"] in ("outcome", "age", "ages", "timeline", "portrait"):
                text = {
                    "outcome": 'id="happened"',
                    "timeline": fact["value"],
                    "portrait": "<figure",
                    "age": f"{fact['text']}</bdi>",
                    "ages": fact["text"].split(": ")[-1],
                }[fact["field"]]
            else:
                text = (
                    f">{fact['text']}<"
                    if fact["field"] not in ("story", "account", "cause", "support")
                    else fact["text"]
                )
            # The marks that follow some mention of the fact are those of its sources.
            following = [
                {notes[each.attributes["href"]] for each in marks[0].css("a")}
                for mention in re.finditer(re.escape(text), body)
                if (marks := select(body[mention.end() - 1 :], "sup"))
            ]
            assert {cited["source"] for cited in fact["citations"]} in following, fact


VALUES = [("born", "1961"), ("born", "March 1961"), ("born", "1962"), ("name", "Inés"), ("outcome", "missing")]
steps = st.lists(
    st.tuples(
        st.sampled_from(["propose", "propose", "accept", "dispute", "reject", "supersede", "retract", "reinstate"]),
        st.integers(0, 20),
        st.sampled_from(VALUES),
    ),
    max_size=12,
)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(steps=steps)
def test_after_any_run_of_decisions_the_stored_record_is_cited_and_equals_a_fresh_build(
    source, other_source, client, steps
):
    user = operator()
    with transaction.atomic():
        person = published(source, died="1994")
        for step, number, (field, value) in steps:
            ids, cited = (
                list(Claim.objects.order_by("id").values_list("id", flat=True)),
                (source, other_source)[number % 2],
            )
            claim = Claim.objects.filter(id=ids[-1 - number % len(ids)])
            try:
                if step == "propose":
                    add_claim(person, cited, field, value)
                elif step in ("retract", "reinstate"):
                    (retract_source if step == "retract" else reinstate_source)(user, cited.id, "Because")
                elif step == "accept":
                    accept(user, Claim.objects.all())
                else:
                    {"dispute": dispute, "reject": reject, "supersede": supersede}[step](user, claim, "Because")
            except Refused:
                continue
        fresh = build_now(person)
        assert list(PublicPerson.objects.values_list("document", flat=True)) == ([fresh[0].encode()] if fresh else [])
        public_sources = {each["id"] for each in client.get("/api/v1/sources/").json()["results"]}
        assert public_sources == (set(fresh[0].source_ids()) if fresh else set())
        assert not Source.objects.filter(id__in=public_sources, retracted_at__isnull=False).exists()
        assert_each_fact_rests_on_a_reviewed_claim(client)
        transaction.set_rollback(True)
