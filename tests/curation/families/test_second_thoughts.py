"""Letters used twice, wishes changed, and impostors among real relatives."""

import io

from django.test import Client

from archive.curation.accounts.setup import operator
from archive.curation.claims.visibility import set_shown
from archive.curation.families import contacts, letters
from archive.curation.families.wishes import decide_wish, state_wishes
from archive.models import ArchiveSettings, Letter, Notice
from archive.values.wishes import Matter
from tests.admin.conftest import Moderator
from tests.factories import a_letter, a_relative, a_wish, add_fact, claims, published, shown


def test_a_letter_can_be_made_confidential_on_its_second_use(source):
    letter = a_letter(published(source))
    letters.as_source(operator(), letter.id)
    letters.as_source(operator(), letter.id, confidential=True)
    assert Letter.objects.get().source.confidential


def test_a_family_letter_is_not_read_by_a_contributor(source, contributor):
    person = published(source)
    letter = a_letter(person, text="Only for you: her father is in hiding.", contact_id=a_relative(person).id)
    made = letters.as_source(operator(), letter.id)
    client = Client()
    client.force_login(contributor)
    pages = [client.get(f"/admin/people/add/?source={made.id}").text]
    assert not any("in hiding" in each for each in pages)


def test_an_impostors_waiting_letter_is_not_from_the_family(source):
    person = published(source)
    contact = a_relative(person)
    letter = a_letter(person, contact_id=contact.id)
    contacts.reject_contact(operator(), contact.id, "She has no sister")
    assert Letter.objects.get(id=letter.id).state != "waiting"


def prefer(contact, name):
    state_wishes(operator(), contact.id, {}, name)
    decide_wish(operator(), contact.wishes.latest("id").id, granted=True)


def test_a_granted_name_leads_though_it_was_hidden(source):
    person = published(source)
    set_shown(operator(), claims(add_fact(person, source, "name", "Nessie Valderrey")), False)
    prefer(a_relative(person), "Nessie Valderrey")
    assert shown(person, "name")[0] == "Nessie Valderrey"


def test_a_replaced_preferred_name_leaves_the_page(source):
    contact = a_relative(person := published(source))
    prefer(contact, "Nesie Valdrey")
    prefer(contact, "Nessie Valderrey")
    assert "Nesie Valdrey" not in shown(person, "name")


def test_moderators_hear_when_a_family_takes_a_page_down(source, settings):
    settings.MEMORIAL_SENDS_MAIL = True
    stored = ArchiveSettings.load()
    stored.notices_to = "desk@memorial.example"
    stored.save()
    link = contacts.make_link(operator(), a_relative(published(source)).id)
    assert Client().post(f"/family/{link}/", {"page": "no"}).status_code == 303
    assert Notice.objects.exists()


def test_a_contributor_cannot_download_a_family_attachment(source, contributor):
    person = published(source)
    letter = a_letter(person, contact_id=a_relative(person).id, file=io.BytesIO(b"A copy of my passport"))
    assert not letters.as_source(operator(), letter.id).texts.exists()
    assert Moderator(contributor).open("letter_file", letter.id).status_code == 403


def test_a_name_to_add_sent_from_a_siblings_page_makes_a_new_person(source, administrator):
    ines = published(source)
    letter = a_letter(ines, "name", "Her brother Pell Valderrey died too.")
    Moderator(administrator).submit("letter_facts", letter.id, fact_name="Pell Valderrey", fact_outcome="died")
    assert shown(ines, "name") == ["Ines Valderrey"]


def test_a_reviewer_can_keep_a_letter_confidential(source, reviewer):
    letter = a_letter(published(source), "correction", "She lived at Averil.")
    response = Moderator(reviewer).submit("letter_facts", letter.id, fact_home="Averil", confidential="on")
    assert "Saved." in response.text and Letter.objects.get().source.confidential


def test_a_confidential_tick_hides_the_quotation_after_a_tribute(source, administrator):
    letter = a_letter(ines := published(source), "memory", "She taught me to swim. I hid her in my barn.")
    desk = Moderator(administrator)
    desk.submit("letter_tribute", letter.id, words="She taught me to swim.")
    desk.submit("letter_facts", letter.id, fact_home="Averil", confidential="on", quotation="I hid her in my barn")
    assert "my barn" not in Client().get(f"/people/{ines}/").text


def test_a_family_can_ask_for_removal_of_one_tribute_and_is_not_dismissed_unread(source, administrator):
    letters.set_word_list(operator(), "hoax")
    person = published(source)
    letter = a_letter(person, text="They call it a hoax. Please take that off.", contact_id=a_relative(person).id)
    Moderator(administrator).post("/admin/letters/dismiss/", {"all_to": letter.id})
    assert Letter.objects.get().state == "waiting"


def test_rejecting_an_impostor_keeps_the_real_relatives_grant(source):
    person = published(source)
    add_fact(person, source, "cause", "She was overcome by smoke.")
    false, real = a_relative(person, "A stranger"), a_relative(person)
    for contact in (false, real):
        decide_wish(operator(), a_wish(contact, Matter.CIRCUMSTANCES, True).id, granted=True)
    contacts.reject_contact(operator(), false.id, "Not family")
    assert shown(person, "cause")
