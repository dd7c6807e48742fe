"""A family's wishes are obeyed, and their private link does what it says."""

import io
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from archive.curation.accounts.setup import operator
from archive.curation.claims.visibility import set_shown
from archive.curation.families import contacts
from archive.curation.families.wishes import decide_wish, state_wishes
from archive.curation.people.publication import publish
from archive.models import Basis, Claim, FamilyContact, HistoryEntry, Letter, Wish
from archive.public import read
from archive.values.errors import Refused
from archive.values.facts import Citation
from archive.values.wishes import Matter
from tests.admin.conftest import Moderator
from tests.conftest import the_report
from tests.curation.families.visitors import send
from tests.factories import a_relative, a_wish, add_claim, add_fact, draft, published, shown, them
from tests.images import encoded, give_portrait, quarters
from tests.promises import public_outputs


@pytest.mark.django_db
class TestAPersonWithAFullPage:
    @pytest.fixture(scope="class")
    @classmethod
    def source(cls, shared_archive):
        return the_report()

    @pytest.fixture(scope="class")
    @classmethod
    def ines(cls, source):
        person = published(
            source, born="3 March 1961", died="1994", died_place="The music room", story="She kept bees."
        )
        add_fact(person, Citation(source.id, quotation="a quotation that tells all"), "home", "Averil")
        add_fact(person, source, "tribute", "We miss her.")
        add_fact(person, source, "cause", "She was overcome by smoke.")
        add_fact(person, source, "name", "Ines Quell")
        set_shown(operator(), Claim.objects.filter(field="cause"), True)
        give_portrait(person, source, alt="In a yellow raincoat")
        return person

    @pytest.fixture
    def rosa(self, ines):
        return a_relative(ines)

    @pytest.fixture
    def link(self, rosa):
        return f"/family/{contacts.make_link(operator(), rosa.id)}/"

    @pytest.mark.parametrize(
        ("matter", "words"),
        [
            (Matter.PORTRAIT, ["yellow raincoat"]),
            (Matter.STORY, ["kept bees", "tells all"]),
            (Matter.CIRCUMSTANCES, ["by smoke", "music room", "tells all"]),
            (Matter.BORN, ["1961-03", "March 1961", "tells all"]),
            (Matter.TRIBUTES, ["We miss her"]),
            (Matter.OTHER_NAMES, ["Quell"]),
            (Matter.PAGE, ["Valderrey"]),
        ],
    )
    def test_a_no_reaches_every_public_output_at_once(self, link, matter, words):
        before = public_outputs.served()
        assert all(public_outputs.where(each, before) for each in words)
        assert send(link, **{matter.value: "no"}).status_code == 303
        after = public_outputs.served()
        assert [each for each in words if public_outputs.where(each, after)] == []

    def test_a_yes_waits_for_a_reviewer_and_the_no_holds_until_then(self, ines, link, administrator):
        send(link, story="no")
        send(link, story="yes")
        assert shown(ines, "story") == [] and "will look at this" in Client().get(link).text
        desk = Moderator(administrator)
        assert "wishes to decide" in desk.text("index")
        desk.submit("wish", Wish.objects.get(state="waiting").id, answer="grant")
        assert shown(ines, "story") == ["She kept bees."]

    def test_a_declined_yes_leaves_the_no_and_is_not_asked_again_by_the_next_save(self, ines, link, administrator):
        send(link, story="no")
        send(link, story="yes")
        decide_wish(administrator, Wish.objects.get(state="waiting").id, granted=False)
        page = Client().get(link).text
        assert shown(ines, "story") == [] and "not able to do this" in page and " checked" not in page

    def test_where_relatives_disagree_the_more_private_wish_holds(self, ines, rosa, administrator):
        a_wish(a_relative(ines, "Jon Valderrey"), Matter.STORY, False)
        wish = a_wish(rosa, Matter.STORY, True)
        assert "Another relative has said no" in Moderator(administrator).text("wish", wish.id)
        decide_wish(administrator, wish.id, granted=True)
        assert shown(ines, "story") == []

    def test_a_preferred_name_leads_once_reviewed_and_cites_the_family(self, ines, link, administrator):
        send(link, name="Nessa Valderrey")
        assert "Nessa Valderrey" not in shown(ines, "name")
        decide_wish(administrator, Wish.objects.get().id, granted=True)
        document, bundle = read.person(ines)
        assert document.names()[0].text == "Nessa Valderrey"
        assert bundle.sources[document.facts[0].citations[0].source].kind == "family"

    def test_wishes_bind_only_once_the_relative_is_confirmed_and_only_then_is_there_a_link(self, ines, administrator):
        contact = a_relative(ines, confirmed=False)
        a_wish(contact, Matter.STORY, False)
        assert shown(ines, "story") == ["She kept bees."]
        with pytest.raises(Refused, match="how you confirmed"):
            contacts.make_link(administrator, contact.id)
        contacts.confirm_contact(administrator, contact.id, "I rang the funeral director")
        assert shown(ines, "story") == []

    def test_the_page_comes_down_at_once_and_returns_only_through_review(self, ines, link, administrator):
        assert Client().post(link, {"page": "no"}).status_code == 303
        assert Client().get(f"/people/{ines}/").status_code == 410
        assert "Ines Valderrey" in Client().get(f"{link}page/").text
        Client().post(link, {"page": "yes"})
        assert Client().get(f"/people/{ines}/").status_code == 410
        decide_wish(administrator, Wish.objects.get(state="waiting").id, granted=True)
        assert Client().get(f"/people/{ines}/").status_code == 200

    def test_the_link_shows_the_page_as_reviewed_and_nothing_of_other_relatives(self, ines, link, source):
        add_claim(ines, source, "occupation", "Unreviewed")
        add_fact(ines, source, "note", "A private note")
        a_wish(a_relative(ines, "Jon Valderrey"), Matter.TRIBUTES, False)
        pages = Client().get(link).text + Client().get(f"{link}page/").text
        assert "She kept bees." in pages
        assert [each for each in ("Unreviewed", "private note", "Jon", " checked") if each in pages] == []

    def test_the_link_opens_this_persons_shown_portraits_and_no_others(self, ines, link, source):
        other = give_portrait(published(source, "Pell", age="40"), source, encoded(quarters(), comment="other"))
        ours = Claim.objects.get(victim=ines, field="portrait")
        assert Client().get(f"{link}portraits/{ours.value}/60.jpg").status_code == 200
        assert Client().get(f"{link}portraits/{other.value}/60.jpg").status_code == 404

    def test_opening_a_link_changes_nothing_and_leaves_no_trace_elsewhere(self, link):
        entries = HistoryEntry.objects.count()
        for address in (f"{link}?page=no&story=no", f"{link}page/", f"{link}offer/"):
            response = Client().get(address)
            assert (response.status_code, response.cookies) == (200, {})
            assert (response["Cache-Control"], response["Referrer-Policy"]) == ("no-store", "no-referrer")
        assert HistoryEntry.objects.count() == entries
        assert link.split("/")[2] not in str(list(FamilyContact.objects.values()))

    @pytest.mark.parametrize(
        "end",
        [
            lambda contact: contacts.revoke_link(operator(), contact.id),
            lambda contact: contacts.make_link(operator(), contact.id),
            lambda contact: FamilyContact.objects.update(link_expires_at=timezone.now() - timedelta(seconds=1)),
        ],
    )
    def test_a_link_ends(self, ines, rosa, link, end):
        end(rosa)
        answers = [Client().get(link), Client().get(f"{link}page/"), Client().post(link, {"page": "no"})]
        assert [(each.status_code, "Valderrey" in each.text) for each in answers] == [(404, False)] * 3
        assert shown(ines, "name")

    def test_another_site_cannot_send_the_form(self, ines, link):
        assert Client().post(link, {"page": "no"}, headers={"Origin": "https://other.example"}).status_code == 403
        assert (
            Client().post(link, {"page": "no"}, headers={"Origin": "null", "Sec-Fetch-Site": "same-origin"}).status_code
            == 303
        )

    def test_a_moderator_records_a_relative_and_what_they_said_on_the_telephone(self, ines, administrator, reviewer):
        desk = Moderator(administrator)
        desk.submit("contact_add", ines, name="Rosa Valderrey", relation="Her sister", how="I rang her back")
        desk.submit("contact_wishes", FamilyContact.objects.get().id, born="no")
        assert shown(ines, "born") == []
        record = Moderator(reviewer).text("person", ines)
        assert "Their date of birth" in record and "Rosa" not in record and "rang her back" not in record

    def test_a_no_to_downloads_leaves_the_page_and_nothing_else(self, ines, link):
        send(link, downloads="no")
        holding = public_outputs.where("Valderrey", public_outputs.served(searches=["Ines"]))
        assert f"/people/{ines}/" in holding
        assert [each for each in holding if each.startswith(("/api/", "/downloads/", "export"))] == []

    def test_a_no_to_search_engines_marks_every_page_that_names_them(self, ines, link):
        send(link, **{"search-engines": "no"})
        everything = public_outputs.served(searches=["Ines"])
        pages = [each for each in public_outputs.where("Valderrey", everything) if "text/html" in everything[each]]
        assert len(pages) > 3 and [each for each in pages if "noindex" not in everything[each]] == []
        assert [each for each in public_outputs.where(ines, everything) if each.startswith("/sitemap")] == []


def test_rejecting_an_impostor_undoes_all_that_they_did(source, administrator):
    person = published(source, age="7", story="She kept bees.", cause="Smoke.")
    give_portrait(person, source)
    before = read.person(person)[0]
    contact = a_relative(person)
    link = f"/family/{contacts.make_link(administrator, contact.id)}/"
    state_wishes(administrator, contact.id, {Matter.CIRCUMSTANCES: True, Matter.PORTRAIT: True}, "Nessa")
    for wish in Wish.objects.all():
        decide_wish(administrator, wish.id, granted=True)
    send(f"{link}offer/", text="It never happened.")
    Moderator(administrator).submit("letter_tribute", Letter.objects.get().id, words="It never happened.")
    assert all(shown(person, each) for each in ("cause", "portrait", "tribute")) and shown(person, "name")[0] == "Nessa"
    send(link, story="no")
    send(link, page="no")

    Moderator(administrator).submit("contact_reject", contact.id, why="She had no sister")
    assert read.person(person)[0] == before
    assert Client().get(link).status_code == 404


def test_an_objection_holds_a_draft_at_the_gate(source, reviewer):
    person = draft(source)
    a_wish(a_relative(person), Matter.PAGE, False)
    (held,) = publish(reviewer, them(person), Basis.PUBLIC_RECORD, accept_proposed=True).held
    assert held.reasons == ["A relative has asked that there be no page."]


def test_a_photograph_from_the_family_becomes_a_portrait_in_one_step(source, administrator, reviewer):
    person = published(source, age="40")
    link = f"/family/{contacts.make_link(administrator, a_relative(person).id)}/"
    assert send(f"{link}offer/", file=io.BytesIO(encoded(quarters()))).status_code == 303
    letter = Letter.objects.get()
    assert Moderator(reviewer).open("letter", letter.id).status_code == 404
    Moderator(administrator).submit(
        "letter_portrait", letter.id, alt="Laughing", credit="Her family", rights="By permission"
    )
    assert len(shown(person, "portrait")) == 1
