import hashlib
import io
import json

import pytest
from django.core.management import call_command
from django.utils import timezone
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from archive.curation.accounts.setup import operator
from archive.curation.claims import reviews, visibility
from archive.curation.claims.reviews import accept
from archive.curation.media.portraits import add_portrait, record_portrait_consent
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.publication import withdraw
from archive.curation.people.safeguards import place_hold
from archive.curation.sources.records import retract_source
from archive.curation.transactions import NotAllowed
from archive.models import PortraitImage, PortraitSize, PublicPerson
from archive.public.build.record_data import statements_of
from archive.values.errors import Refused
from archive.values.facts import Citation
from archive.values.types.base import NOT_KNOWN
from archive.values.types.dates import Date
from archive.values.types.portraits import ADULT, CHILD, Caption
from tests.factories import add_claim, add_fact, an_event, claims, draft, shown, them
from tests.images import SECRET, decoded, encoded, give_portrait, image_address, photograph, propose_portrait, quarters
from tests.markup import select
from tests.pages.factories import at_once, published


def is_shown(client, claim):
    """The image, the page and the API must agree."""
    person = claim.victim_id
    answers = {
        client.get(image_address(claim)).status_code == 200,
        claim.value in client.get(f"/people/{person}/").text,
        claim.value in client.get(f"/api/v1/people/{person}/").text,
    }
    assert len(answers) == 1
    return answers.pop()


def consent(user, claim, given=True):
    record_portrait_consent(user, PortraitImage.objects.filter(id=claim.value), given, "Her mother wrote.")


def test_the_page_shows_a_portrait_with_its_size_credit_and_source(source, other_source, client):
    person = published(source)
    claim = give_portrait(person, other_source, photograph((900, 1200)))
    page = client.get(f"/people/{person}/").text
    srcset = ", ".join(f"{image_address(claim, width)} {width}w" for width in (300, 600, 900))
    (img,) = select(page, ".portraits img")
    assert f'srcset="{srcset}" sizes="300px" width="300" height="400" alt="Ines at the school gate"' in img.html
    caption = select(page, "figcaption")[0].html
    assert all(each in caption for each in ("Her family", "By permission", 'href="#source-2"'))
    response = client.get(image_address(claim, 600))
    assert (response["Content-Type"], response["Cache-Control"]) == ("image/jpeg", "no-cache")
    assert Image.open(io.BytesIO(response.content)).size == (600, 800)
    assert client.get(image_address(claim, 600), headers={"If-None-Match": response["ETag"]}).status_code == 304


def test_further_photographs_stand_apart_with_their_captions_in_which_a_protected_name_is_withheld(client, source):
    event = an_event(source)
    person = published(source, age="40", event=event)
    for turn, words in enumerate(("At work", "At the fair, with Corvin Marrowgate")):
        picture = decoded(encoded(quarters().rotate(180 * turn)))
        caption = Caption("Ines", "Her family", "By permission", words=words)
        accept(operator(), claims(add_portrait(operator(), person, picture, caption, Citation(source.id))))
    protect_names(operator(), event.id, ["Corvin Marrowgate"])
    page = LexborHTMLParser(client.get(f"/people/{person}/").text)
    assert [each.text() for each in page.css(".caption")] == ["At work", "At the fair, with [name withheld]"]
    assert len(page.css(".photographs img")) == 1


def test_no_portrait_means_no_placeholder_and_lists_are_the_same_either_way(source, client):
    person = published(source)
    assert "<img" not in client.get(f"/people/{person}/").text
    before = [client.get(address).text for address in ("/", "/people/", "/search/?q=ines")]
    give_portrait(person, source)
    assert [client.get(address).text for address in ("/", "/people/", "/search/?q=ines")] == before


def test_the_api_and_the_export_give_its_address_and_nothing_of_the_original(source, client, settings):
    person = published(source)
    claim = give_portrait(person, source)
    call_command("export", "--format", "jsonl", stdout=(exported := io.StringIO()))
    record = client.get(f"/api/v1/people/{person}/").json()
    assert json.loads(exported.getvalue()) == record | {"exported": str(timezone.now().date())}
    (fact,) = (each for each in record["facts"] if each["field"] == "portrait")
    assert fact["images"] == [{"url": settings.MEMORIAL_URL + image_address(claim), "width": 60, "height": 80}]
    assert set(fact["detail"]) == {"alt", "credit", "rights", "sizes"}
    assert hashlib.sha256(photograph()).hexdigest()[:8] not in PublicPerson.objects.get().document
    assert SECRET.encode() not in client.get(image_address(claim)).content


def test_a_draft_an_unreviewed_portrait_and_a_wrong_address_all_answer_404(source, client):
    person, other = published(source), published(source, "Pell")
    of_draft, good = give_portrait(draft(source, "Tove"), source), give_portrait(other, source)
    addresses = [
        image_address(of_draft),
        image_address(claims(propose_portrait(person, source)).get()),
        image_address(good, 61),
        image_address(good, 10**30),
        image_address(good).replace(other, person),
        image_address(of_draft).replace(of_draft.victim_id, other),
    ]
    assert [client.get(each).status_code for each in addresses] == [404] * 6


@pytest.mark.parametrize(
    "change",
    [
        lambda user, claim: withdraw(user, them(claim.victim_id), "Asked"),
        lambda user, claim: place_hold(user, them(claim.victim_id), "Asked"),
        lambda user, claim: reviews.reject(user, claims(claim.id), "Her sister"),
        lambda user, claim: reviews.dispute(user, claims(claim.id)),
        lambda user, claim: visibility.set_shown(user, claims(claim.id), False),
        lambda user, claim: retract_source(user, claim.source_id, "Mislabelled"),
        lambda user, claim: consent(user, claim, False),
    ],
    ids=["withdrawn", "held", "rejected", "disputed", "private", "retracted", "refused"],
)
def test_a_portrait_is_gone_at_once(source, other_source, reviewer, client, change):
    claim = give_portrait(published(source), other_source)
    etag = client.get(image_address(claim))["ETag"]
    change(reviewer, claim)
    assert not is_shown(client, claim)
    assert client.get(image_address(claim), headers={"If-None-Match": etag}).status_code in (404, 410)
    assert client.get(f"/sources/{other_source.id}/").status_code == 410


# What is known of someone, whom the moderator says that the picture shows, and whether it is shown without consent.
AGES = [
    ({"age": "18"}, "", True),
    ({"age": "adult"}, "", True),
    ({"age": "17"}, ADULT, False),
    ({"age": "9 months"}, ADULT, False),
    ({"age": "about 18"}, ADULT, False),
    ({"age": "teenager"}, ADULT, False),
    ({"age": "15 to 25"}, ADULT, False),
    ({"age": "40"}, CHILD, False),
    ({"born": "1976-11-11", "died": "1994-11-11"}, "", True),
    ({"born": "1976-11-12", "died": "1994-11-11"}, ADULT, False),
    ({"born": "1976", "died": "1994"}, ADULT, False),
    ({"born": "1976", "died": "1994", "age": "18"}, "", True),
    ({"born": "about 1975", "died": "1994"}, ADULT, False),
    ({"born": Date.parse("1950/.."), "died": "1994"}, ADULT, False),
    ({"born": "1987", "died": "1994", "age": "70"}, ADULT, False),
    ({"born": "1970", "disappeared": "1977", "outcome": "disappeared"}, ADULT, False),
    ({"born": "1950"}, "", False),
    ({"age": NOT_KNOWN}, "", False),
    ({}, ADULT, True),
    ({}, CHILD, False),
]


def test_whoever_may_have_been_under_18_counts_as_a_child(source, reviewer, client):
    with at_once():
        people = [published(source, **{**facts, "age": None}) for facts, _answer, _shown in AGES]
    portraits = []
    with at_once():
        for person, (facts, answer, _shown) in zip(people, AGES, strict=True):
            # The age comes afterwards, because nobody is published with one that their dates rule out.
            if "age" in facts:
                add_fact(person, source, "age", facts["age"])
            portraits.append(give_portrait(person, source, shows=answer))
    assert [(*case[:2], is_shown(client, claim)) for case, claim in zip(AGES, portraits, strict=True)] == AGES
    with at_once():
        for claim in portraits:
            consent(reviewer, claim)
    assert [case for case, claim in zip(AGES, portraits, strict=True) if not is_shown(client, claim)] == []


def test_someone_born_less_than_18_years_before_they_were_entered_is_a_child(source, client):
    person = published(source, outcome="missing")
    claim = give_portrait(person, source)
    add_fact(person, source, "born", str(them(person).get().entered_at.year - 5))
    assert not is_shown(client, claim)


def test_the_rule_holds_at_every_build(source, other_source, reviewer, client):
    person = published(source)
    add_fact(person, other_source, "age", "33")
    claim = give_portrait(person, source, shows="")
    younger = add_claim(person, source, "age", "13")
    assert is_shown(client, claim), "nothing unreviewed changes a page"
    reviews.dispute(reviewer, claims(younger))
    assert not is_shown(client, claim)
    reviews.reject(reviewer, claims(younger), "A slip")
    assert is_shown(client, claim)
    retract_source(reviewer, other_source.id, "Unreliable")
    add_claim(person, source, "age", "33")
    assert not is_shown(client, claim)


def test_consent_is_for_one_picture_and_can_end(source, reviewer, contributor, client):
    person = published(source, age="7")
    first, second = give_portrait(person, source), give_portrait(person, source, photograph((60, 70)))
    with pytest.raises(NotAllowed):
        consent(contributor, first)
    with pytest.raises(Refused, match="one picture at a time"):
        record_portrait_consent(reviewer, PortraitImage.objects.all(), True, "She said so.")
    consent(reviewer, first)
    assert (is_shown(client, first), is_shown(client, second)) == (True, False)
    consent(reviewer, first, False)
    give_portrait(person, source)
    assert not is_shown(client, first) and shown(person, "name") == ["Ines Valderrey"]


def test_the_same_file_from_a_second_source_is_one_portrait_with_two_citations(source, other_source, client):
    person = published(source)
    assert give_portrait(person, source).value == give_portrait(person, other_source).value
    (fact,) = (each for each in client.get(f"/api/v1/people/{person}/").json()["facts"] if "images" in each)
    assert [each["source"] for each in fact["citations"]] == [source.id, other_source.id]


def test_a_claim_cannot_borrow_another_persons_image(source):
    ((_child, theirs),) = statements_of(claims(give_portrait(published(source, "Maud", age="7"), source).id))
    adult = published(source, age="33")
    add_fact(adult, source, "portrait", theirs.value)
    assert shown(adult, "portrait") == []


def test_a_lost_file_is_reported_to_the_operator_and_not_to_the_reader(source, client, settings, tmp_path, caplog):
    claim = give_portrait(published(source), source)
    settings.MEMORIAL_HOME = tmp_path
    response, name = client.get(image_address(claim)), PortraitSize.objects.get().file_id[:12]
    assert response.status_code == 503 and name not in response.text and name in caplog.text
