import datetime
import re

import pytest
from django.utils import timezone

from archive.curation.claims.proposals import propose
from archive.curation.claims.reviews import propose_and_review, supersede
from archive.curation.events.records import choose_leading_toll
from archive.curation.mentions.protected_names import protect_names
from archive.curation.sources.records import retract_source
from archive.models import Claim, PublicPerson, Revision
from archive.values.subjects import About, Subject
from archive.values.types.base import NOT_KNOWN
from archive.values.types.counts import Toll
from archive.values.types.dates import Date
from tests.factories import add_event_fact, an_event, claims, says
from tests.markup import attributes
from tests.pages.factories import crowd, published
from tests.pages.test_pages import words

DIED = "people who died"


@pytest.fixture
def fire(source, reviewer):
    event = an_event(source, toll=Toll(20, 20, DIED))
    choose_leading_toll(reviewer, event.id, DIED)
    published(source, event=event)
    return event


def page(client, event):
    return words(client.get(f"/events/{event.id}/"))


def figure_page(client, event):
    return client.get(attributes(client.get(f"/events/{event.id}/").text, 'a[href*="/figures/"]', "href")[0])


def correct(user, event, source, number):
    old = Claim.objects.get(event=event, field="toll", state="accepted")
    new = says(source, "toll", Toll(number, number, DIED), About.EVENT, corrects=old.id, reason="A private reason.")
    propose_and_review(user, [(Subject.event(event.id), new)])


def test_someone_marked_as_outside_the_toll_does_not_lower_the_number_not_named(client, source, fire, as_reviewer):
    relative = published(source, "Hedda", event=fire)
    assert "and 18 people who are not named here" in page(client, fire)
    tie = Claim.objects.get(victim=relative, field="event")
    answers = {"fact-value-outside_toll": "on", "how": "picked", "source": source.id}
    response = as_reviewer.submit("claim_correct", tie.id, fact_value=fire.id, reason="She died at home", **answers)
    assert "not counted in its leading toll" in response.text
    assert re.search("Hedda.* and 19 people who are not named here", page(client, fire))


def test_someone_whose_record_is_stale_is_not_counted_as_not_named(client, fire):
    PublicPerson.objects.update(stale=True)
    Revision.advance_public()
    assert "and 19 people who are not named here" in page(client, fire)


def test_an_event_with_no_toll_gives_its_totals_by_what_happened(client, source):
    event = an_event()
    crowd(
        source,
        [
            {"event": event} | each
            for each in ({"name": "Ada"}, {"name": "Pell", "outcome": "missing"}, {"name": NOT_KNOWN, "count": "3"})
        ],
    )
    assert "and three people who are not named here" in page(client, event)
    assert "Named 2 Name not known 3 Died 4 Missing 1" in page(client, event)


def test_a_figure_keeps_its_address_and_its_earlier_values(client, source, other_source, fire, reviewer, monkeypatch):
    address, today = figure_page(client, fire).request["PATH_INFO"], Date.parse(str(timezone.now().date())).words()
    monkeypatch.setattr(timezone, "now", lambda: datetime.datetime(2099, 5, 3, tzinfo=datetime.UTC))
    correct(reviewer, fire, other_source, 21)
    add_event_fact(fire, other_source, "toll", Toll(23, 23, DIED, Date.parse("1999")))
    text = words(client.get(address))
    assert "The latest figure 23 people who died As of 1999. Given here since 3 May 2099." in text
    assert (
        f"21 {DIED} Given here since 3 May 2099. 20 {DIED} Given here from {today}, and replaced on 3 May 2099." in text
    )
    assert "private reason" not in text
    assert not re.search(f"2[01] {DIED}", page(client, fire))
    (figure,) = client.get(f"/api/v1/events/{fire.id}/").json()["figures"]
    assert figure["url"].endswith(address)
    assert [(each["value"], each.get("shown_until")) for each in figure["earlier"]] == [
        ("21", None),
        ("20", "2099-05-03"),
    ]


def test_a_figure_that_was_never_public_is_no_earlier_value(client, source, other_source, reviewer):
    event = an_event(source, toll=Toll(77, 77, DIED))
    correct(reviewer, event, source, 20)
    published(source, event=event)
    propose(reviewer, [(Subject.event(event.id), says(other_source, "toll", Toll(88, 88, DIED), About.EVENT))])
    supersede(reviewer, claims(Claim.objects.get(value="20").id), "The inquiry is right.")
    assert Claim.objects.filter(state="superseded").count() == 2
    assert re.findall(rf"(\d+) {DIED} Given", words(figure_page(client, event))) == ["20"]


def test_an_earlier_value_obeys_protected_names_and_leaves_with_a_retracted_source(
    client, source, other_source, reviewer
):
    event = an_event(other_source, toll=Toll(13, 13, "people, with Corvin Marrowgate"))
    published(source, event=event)
    correct(reviewer, event, source, 12)
    address = f"/api/v1/events/{event.id}/"
    assert "Marrowgate" in client.get(address).text
    protect_names(reviewer, event.id, ["Corvin Marrowgate"])
    assert "13 people, with [name withheld]" in client.get(address).text
    assert "Marrowgate" not in client.get(address).text
    retract_source(reviewer, other_source.id, "It was made up.")
    assert "13 people" not in client.get(address).text


def test_a_large_event_gives_figures_by_year_and_age_with_gaps_and_the_unknown(client, source):
    event = an_event()
    people = [
        {"name": "Ada", "died": "1975", "age": "7"},
        {"name": NOT_KNOWN, "count": "60", "died": "1977"},
        {"name": "Bo"},
    ]
    crowd(source, [{"event": event} | each for each in people])
    assert "By year Year People 1975 1 1976 0 1977 60 Not known 1" in page(client, event)
    assert "Under 18 1 18 to 29 0 30 to 44 0 45 to 59 0 60 and over 0 Not known 61" in page(client, event)
    assert client.get(f"/api/v1/totals/?event={event.id}").json()["by_year"] == {"1975": 1, "1977": 60, "unknown": 1}
    published(source, "Cy", died="1851", event=event)
    assert "1850 to 1859 1 1860 to 1869 0" in page(client, event)


def test_those_whom_only_the_toll_tells_of_are_set_apart_so_that_both_totals_agree(client, fire):
    assert "Named 1 Died 1 The first figure above also counts 19 people who have no page here" in page(client, fire)


def test_the_names_are_set_against_the_same_figure_that_leads_the_page(client, source, reviewer):
    event = an_event(source, toll=Toll(20, 20, DIED, Date.parse("1995")))
    add_event_fact(event, source, "toll", Toll(30, 30, DIED, Date.parse("../1999")))
    choose_leading_toll(reviewer, event.id, DIED)
    published(source, event=event)
    assert re.search("and 29 people who are not named here.*How many people 30 people", page(client, event))
