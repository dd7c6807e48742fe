"""Every route of the admin has a case for each role. A route that is missing from CASES fails the first test."""

import io

import pytest
from django.test import Client
from django.urls import reverse

from archive.admin.places import gazetteer
from archive.curation.accounts.setup import operator
from archive.curation.bulk_edits.edits import choose
from archive.curation.claims.corrections import publish_correction
from archive.curation.duplicates.merges import merge
from archive.curation.imports.batches import add_upload
from archive.curation.mentions.protected_names import protect_names
from archive.curation.pages.versions import add_picture
from archive.curation.people import bulk_reviews
from archive.curation.people.safeguards import place_hold
from archive.curation.people.tags import tag
from archive.curation.places.links import link_wordings
from archive.curation.questions.discussions import ask
from archive.curation.site.settings import add_own_field, change_settings
from archive.curation.sources.records import SourceDetails, add_source, add_text
from archive.models import Claim, HistoryEntry, Hold, Mention, PageVersion, Role, Tag
from archive.preservation.images.uploads import Picture
from archive.values.subjects import About
from archive.values.types.cohorts import Incident
from archive.values.wishes import Matter
from tests.admin.conftest import Moderator
from tests.admin.routes import desk_routes
from tests.conftest import make_user
from tests.factories import a_letter, a_relative, a_wish, add_fact, an_event, draft, them
from tests.images import propose_portrait
from tests.importing.lists import imported
from tests.own_pages import a_page
from tests.places import link_of
from tests.recordings import a_recording, cleared

RANKS = ("anyone", *Role.values)
ANYONE, CONTRIBUTOR, REVIEWER, ADMINISTRATOR = RANKS

# The route's name: the lowest role that may use it, then its arguments, each a key of `things` or else itself.
CASES = {
    "login": (ANYONE,),
    "setup": (ANYONE, "not-the-token"),
    "link": (ANYONE, "not-the-token"),
    "login_code": (ANYONE,),
    "language": (ANYONE,),
    "logout": (CONTRIBUTOR,),
    "two_factor": (CONTRIBUTOR,),
    "two_factor_setup": (CONTRIBUTOR,),
    "two_factor_codes": (CONTRIBUTOR,),
    "two_factor_off": (CONTRIBUTOR,),
    "password_change": (CONTRIBUTOR,),
    "index": (CONTRIBUTOR,),
    "review": (CONTRIBUTOR,),
    "pick": (CONTRIBUTOR, "sources"),
    "understand": (CONTRIBUTOR,),
    "preview": (CONTRIBUTOR, "person", "PERSON"),
    "note": (CONTRIBUTOR, "person", "PERSON"),
    "tag": (CONTRIBUTOR, "event", "EVENT"),
    "fact_add": (CONTRIBUTOR, "person", "PERSON", "born"),
    "accept_all": (REVIEWER, "person", "PERSON"),
    "people": (CONTRIBUTOR,),
    "people_spreadsheet": (CONTRIBUTOR,),
    "view_save": (CONTRIBUTOR,),
    "view_delete": (CONTRIBUTOR, 1),
    "bulk_edit_prepare": (CONTRIBUTOR,),
    "bulk_edit_choose": (CONTRIBUTOR, "SELECTION"),
    "bulk_edit": (CONTRIBUTOR, "SELECTION", "set", "born"),
    "exports": (ADMINISTRATOR,),
    "import_archive": (ADMINISTRATOR,),
    "case_file": (REVIEWER, "PERSON"),
    "questions": (CONTRIBUTOR,),
    "question": (CONTRIBUTOR, "QUESTION"),
    "question_ask": (CONTRIBUTOR, "source", "SOURCE"),
    "occasion": (ADMINISTRATOR,),
    "pages": (CONTRIBUTOR,),
    "page_add": (CONTRIBUTOR, "notice"),
    "page": (CONTRIBUTOR, "PAGE"),
    "page_write": (CONTRIBUTOR, "PAGE"),
    "page_picture": (CONTRIBUTOR, "PICTURE", 320),
    "page_menu": (REVIEWER,),
    "page_publish": (REVIEWER, "VERSION"),
    "page_reject": (REVIEWER, "VERSION"),
    "page_withdraw": (REVIEWER, "PAGE"),
    "places": (CONTRIBUTOR,),
    "place_add": (CONTRIBUTOR,),
    "gazetteer": (CONTRIBUTOR,),
    "places_settle": (REVIEWER,),
    "place": (CONTRIBUTOR, "PLACE"),
    **{f"place_{each}": (REVIEWER, "PLACE") for each in ("exact", "merge", "publish", "round", "unmerge", "withdraw")},
    "wordings": (REVIEWER,),
    "wordings_accept": (REVIEWER,),
    "wording": (REVIEWER, "WORDING"),
    "person_add": (CONTRIBUTOR,),
    "person": (CONTRIBUTOR, "PERSON"),
    "person_more": (CONTRIBUTOR, "PERSON"),
    "person_publish": (REVIEWER, "PERSON"),
    "person_withdraw": (REVIEWER, "PERSON"),
    "person_reinstate": (REVIEWER, "PERSON"),
    "person_hold": (REVIEWER, "PERSON"),
    "person_consent": (REVIEWER, "PERSON"),
    "portrait_add": (CONTRIBUTOR, "PERSON"),
    "portrait_correct": (CONTRIBUTOR, "PORTRAIT"),
    "portrait_image": (CONTRIBUTOR, "IMAGE", "60"),
    "portrait_original": (CONTRIBUTOR, "IMAGE"),
    "portrait_consent": (REVIEWER, "IMAGE"),
    "hold_lift": (REVIEWER, "HOLD"),
    "claim_correct": (CONTRIBUTOR, "CLAIM"),
    "claim_accept": (REVIEWER, "CLAIM"),
    "claim_prefer": (REVIEWER, "CLAIM"),
    "claim_dispute": (REVIEWER, "CLAIM"),
    "claim_reject": (REVIEWER, "CLAIM"),
    "claim_reopen": (REVIEWER, "CLAIM"),
    "claim_show": (REVIEWER, "CLAIM"),
    "claim_hide": (REVIEWER, "CLAIM"),
    "claim_quotation": (REVIEWER, "CLAIM"),
    "claim_up": (REVIEWER, "CLAIM"),
    "person_lookalike": (REVIEWER, "PERSON"),
    "person_same": (REVIEWER, "PERSON"),
    "person_unmerge": (REVIEWER, "MERGED"),
    "duplicates": (CONTRIBUTOR,),
    "pair": (CONTRIBUTOR, "PERSON", "MERGED"),
    "duplicates_sure": (REVIEWER,),
    "duplicates_together": (REVIEWER,),
    "events": (CONTRIBUTOR,),
    "event_add": (CONTRIBUTOR,),
    "event": (CONTRIBUTOR, "EVENT"),
    "event_edit": (CONTRIBUTOR, "EVENT"),
    "event_toll": (REVIEWER, "EVENT"),
    "event_publish": (REVIEWER, "EVENT"),
    "event_withdraw": (REVIEWER, "EVENT"),
    "sources": (CONTRIBUTOR,),
    "source_add": (CONTRIBUTOR,),
    "source": (CONTRIBUTOR, "SOURCE"),
    "source_text": (CONTRIBUTOR, "UNREAD"),
    "source_file": (CONTRIBUTOR, "TEXT"),
    "source_transcript": (CONTRIBUTOR, "UNREAD"),
    "upload_piece": (CONTRIBUTOR,),
    "references_add": (CONTRIBUTOR,),
    "suggestion_answer": (CONTRIBUTOR, "PERSON"),
    "file_original": (CONTRIBUTOR, "FILE"),
    "file_play": (CONTRIBUTOR, "FILE"),
    "file_page": (CONTRIBUTOR, "FILE", "1"),
    "file_prepare": (CONTRIBUTOR, "FILE"),
    "file_set_aside": (REVIEWER, "FILE"),
    "file_bring_back": (REVIEWER, "FILE"),
    "excerpt_clear": (REVIEWER, "FILE"),
    "excerpt_end": (REVIEWER, "EXCERPT"),
    "source_capture": (CONTRIBUTOR, "SOURCE"),
    "source_offers": (CONTRIBUTOR, "SOURCE"),
    "source_link": (REVIEWER, "SOURCE"),
    "keeping": (ADMINISTRATOR,),
    "backup": (ADMINISTRATOR,),
    "copy_alarm": (CONTRIBUTOR,),
    "old_copy": (ADMINISTRATOR,),
    "static_copy": (ADMINISTRATOR,),
    "verify": (ADMINISTRATOR,),
    "capture_all": (ADMINISTRATOR,),
    "event_protect": (CONTRIBUTOR, "EVENT"),
    "protection_end": (REVIEWER, "PROTECTED"),
    "protection_agree": (REVIEWER, "PROTECTED"),
    "mentions": (REVIEWER,),
    "mention": (REVIEWER, "MENTION"),
    "erasure_doubts": (ADMINISTRATOR,),
    "letter_tie": (REVIEWER, "LETTER"),
    "backup_key": (ADMINISTRATOR,),
    "open_archive": (ADMINISTRATOR,),
    "take_down_log": (ADMINISTRATOR,),
    "source_edit": (CONTRIBUTOR, "SOURCE"),
    "source_retract": (REVIEWER, "SOURCE"),
    "source_reinstate": (REVIEWER, "SOURCE"),
    "bulk_prepare": (REVIEWER,),
    "bulk": (REVIEWER, "BULK"),
    "fields": (REVIEWER,),
    "field_change": (REVIEWER, "regiment"),
    "event_versions": (CONTRIBUTOR, "EVENT"),
    "field_versions": (REVIEWER, "regiment"),
    "tag_versions": (REVIEWER, "TAG"),
    "settings_versions": (ADMINISTRATOR,),
    "setting_versions": (ADMINISTRATOR, "name"),
    "tag_change": (REVIEWER, "TAG"),
    "field_add": (ADMINISTRATOR,),
    "settings": (ADMINISTRATOR,),
    "look": (ADMINISTRATOR,),
    "source_clear": (REVIEWER, "SOURCE"),
    "relative_add": (CONTRIBUTOR, "PERSON"),
    "relative_follows": (CONTRIBUTOR, "PERSON", "MERGED"),
    "household_add": (CONTRIBUTOR, "PERSON"),
    "incident_add": (CONTRIBUTOR, "PERSON"),
    "cohort": (CONTRIBUTOR, "incident", "INCIDENT"),
    "incident_title": (CONTRIBUTOR, "INCIDENT"),
    "imports": (CONTRIBUTOR,),
    "import_add": (CONTRIBUTOR,),
    "import_preview": (CONTRIBUTOR, "UPLOAD"),
    "import_preview_problems": (CONTRIBUTOR, "UPLOAD"),
    "import_discard": (CONTRIBUTOR, "UPLOAD"),
    "import": (CONTRIBUTOR, "IMPORT"),
    "import_problems": (CONTRIBUTOR, "IMPORT"),
    "import_mapping": (CONTRIBUTOR, "IMPORT"),
    "import_resume": (CONTRIBUTOR, "IMPORT"),
    # A contributor may use these two on an import of their own.
    "import_file": (REVIEWER, "IMPORT"),
    "import_again": (CONTRIBUTOR, "IMPORT"),
    "import_undo": (REVIEWER, "IMPORT"),
    "family": (CONTRIBUTOR, "PERSON"),
    "contact_add": (CONTRIBUTOR, "PERSON"),
    "contact_wishes": (CONTRIBUTOR, "CONTACT"),
    "contact_revoke": (CONTRIBUTOR, "CONTACT"),
    "contact_renew": (REVIEWER, "CONTACT"),
    "anniversaries": (REVIEWER,),
    "contact_change": (REVIEWER, "CONTACT"),
    "contact_confirm": (REVIEWER, "CONTACT"),
    "contact_reject": (REVIEWER, "CONTACT"),
    "contact_link": (REVIEWER, "CONTACT"),
    "wish": (REVIEWER, "WISH"),
    "letters": (REVIEWER,),
    "letters_dismiss": (REVIEWER,),
    "letters_defences": (REVIEWER,),
    "letters_close": (REVIEWER, "person", "PERSON"),
    "letter": (REVIEWER, "LETTER"),
    "letter_hide": (REVIEWER, "LETTER"),
    "letter_file": (REVIEWER, "LETTER"),
    "letter_facts": (REVIEWER, "LETTER"),
    "letter_tribute": (REVIEWER, "LETTER"),
    "letter_portrait": (REVIEWER, "LETTER"),
    "claim_announce": (REVIEWER, "CLAIM"),
    "correction_remove": (REVIEWER, "CORRECTION"),
    "event_attribution": (ADMINISTRATOR, "EVENT"),
    "person_erase": (ADMINISTRATOR, "PERSON"),
    "accounts": (ADMINISTRATOR,),
    "accounts_two_factor": (ADMINISTRATOR,),
    "account_invite": (ADMINISTRATOR,),
    "account": (ADMINISTRATOR, "ACCOUNT"),
    "account_deactivate": (ADMINISTRATOR, "ACCOUNT"),
    "account_reactivate": (ADMINISTRATOR, "ACCOUNT"),
    "account_link": (ADMINISTRATOR, "ACCOUNT"),
    "account_link_cancel": (ADMINISTRATOR, 1),
}
# What an allowed GET answers, where that is not 200.
OTHERWISE = {"page_publish": 405, "setup": 404, "understand": 404, "logout": 405, "bulk_prepare": 405}
OTHERWISE |= {"link": 404, "login_code": 302, "account_reactivate": 405, "account_link_cancel": 405}
OTHERWISE |= {"source_capture": 405, "verify": 405, "capture_all": 405, "language": 405}
OTHERWISE |= dict.fromkeys(("contact_link", "contact_revoke", "letters_dismiss", "letters_close", "letter_hide"), 405)
# Whatever their role, a moderator needs the permission for family contacts too.
OF_FAMILIES = [name for name in CASES if name in ("family", "wish") or name.startswith("contact_")]
OTHERWISE["contact_renew"] = OTHERWISE["import_again"] = OTHERWISE["relative_follows"] = 405
OTHERWISE |= dict.fromkeys(("people_spreadsheet", "view_delete", "bulk_edit_prepare"), 405)
OTHERWISE |= {"bulk_edit_choose": 404, "bulk_edit": 404}  # Seen only by whoever chose the people.
OTHERWISE |= {"upload_piece": 405, "suggestion_answer": 405, "file_page": 404}
OTHERWISE["open_archive"] = 302  # This one is open already.
OTHERWISE["old_copy"] = 302  # No copy was left behind.
# An upload is seen only by whoever made it.
OTHERWISE |= {"import_preview": 404, "import_preview_problems": 404, "import_discard": 405, "import_resume": 405}


@pytest.fixture
def things(source, monkeypatch):
    # Reading the gazetteer takes seconds, and has tests of its own.
    monkeypatch.setattr(gazetteer, "offers_for", lambda labels, country: [[] for _each in labels])
    event = an_event(source)
    person = draft(source, event=event, incident=Incident("bbbbbbbbb2"))
    place_hold(operator(), them(person), "An objection")
    tag(operator(), About.PERSON, [person], "teachers")
    add_own_field(operator(), "Regiment")
    add_text(operator(), source.id, "Words", io.BytesIO(b"Words"), "cutting.txt")
    protect_names(operator(), event.id, ["Corvin Marrowgate"])
    change_settings(operator(), {"introduction": "We do not name Corvin Marrowgate."})
    twice = {draft(source, "Tam Reedling"), draft(source, "Tam Reedling")}
    return {
        "MERGED": min(twice - {merge(operator(), *twice)}),
        "ACCOUNT": make_user("colleague", Role.CONTRIBUTOR).id,
        "PERSON": person,
        "INCIDENT": "bbbbbbbbb2",
        "CONTACT": (contact := a_relative(person)).id,
        "WISH": a_wish(contact, Matter.STORY, True).id,
        "LETTER": a_letter(person, file=io.BytesIO(b"Words")).id,
        "CORRECTION": publish_correction(operator(), add_fact(person, source, "home", "Averil"), "She had moved.").id,
        "PLACE": link_wordings(operator(), [link_of("Averil").key], None),
        "WORDING": link_of("Averil").key,
        "PAGE": (page := a_page("It is open.")),
        "VERSION": PageVersion.objects.get().pk,
        "PICTURE": add_picture(operator(), page, Picture(b"A", "jpg", {(320, 200): b"B"}), []),
        "IMPORT": (batch := imported("name\nMara Oster")).id,
        "UPLOAD": add_upload(operator(), batch.file, "list.csv", batch.request).id,
        "EVENT": event.id,
        "TEXT": source.texts.get().id,
        "FILE": (recording := a_recording(add_source(operator(), SourceDetails("A testimony")))).id,
        "EXCERPT": cleared(recording).id,
        "MENTION": Mention.objects.get().id,
        "PROTECTED": event.protected_names.get().id,
        "SOURCE": source.id,
        "UNREAD": add_source(operator(), SourceDetails("A notice")).id,
        "CLAIM": Claim.objects.get(victim=person, field="name").id,
        "PORTRAIT": (portrait := propose_portrait(person, source)),
        "IMAGE": Claim.objects.get(id=portrait).value,
        "QUESTION": ask(operator(), "person", person, "Who was her teacher?").id,
        "SELECTION": choose(operator(), them(person)).id,
        "HOLD": Hold.objects.get().id,
        "TAG": Tag.objects.get().id,
        "BULK": bulk_reviews.prepare(operator(), them(person), publishing=True).id,
    }


def test_every_route_of_the_admin_has_a_case():
    assert sorted(each.name for each in desk_routes()) == sorted(CASES)


@pytest.mark.parametrize("role", RANKS)
def test_each_role_reaches_its_own_screens_and_no_others(things, role):
    client = Client() if role == ANYONE else Moderator(make_user("someone", role, sees_confidential=True))
    entries = HistoryEntry.objects.count()
    for name, (lowest, *arguments) in CASES.items():
        address = reverse(f"admin:{name}", args=[things.get(each, each) for each in arguments])
        if RANKS.index(role) >= RANKS.index(lowest):
            assert client.get(address).status_code == OTHERWISE.get(name, 200), name
            continue
        for response in (client.get(address), client.post(address, {"reason": "Because", "seen": "999999"})):
            if role == ANYONE:
                assert (response.status_code, response.url.split("?")[0]) in (
                    (302, "/admin/login/"),
                    (302, "/admin/"),
                ), name
            else:
                assert response.status_code == 403, name
    assert HistoryEntry.objects.count() == entries, "opening a screen, or being refused, changed something"


def test_not_even_an_administrator_reaches_a_family_without_the_permission(things):
    client, entries = Moderator(make_user("someone", ADMINISTRATOR)), HistoryEntry.objects.count()
    for name in OF_FAMILIES:
        address = reverse(f"admin:{name}", args=[things[CASES[name][1]]])
        assert client.post(address, {"how": "Because"}).status_code == 403, name
    assert HistoryEntry.objects.count() == entries
    assert "Rosa" not in client.text("person", things["PERSON"]) + client.text("index") + client.text("letters")


def test_a_deactivated_account_is_signed_out(reviewer):
    client = Moderator(reviewer)
    reviewer.is_active = False
    reviewer.save()
    assert client.open("people").status_code == 302


def test_a_form_sent_from_another_site_is_refused(things, reviewer):
    client = Client(enforce_csrf_checks=True)
    client.force_login(reviewer)
    assert client.post(reverse("admin:person_withdraw", args=[things["PERSON"]]), {"reason": "x"}).status_code == 403
