"""What bin/freeze puts in an archive: the example, and the kinds of record that it lacks."""

import io

from archive.curation.accounts.setup import operator
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.erasures import erase
from archive.curation.people.publication import withdraw
from archive.curation.people.safeguards import place_hold
from archive.curation.people.saved_views import save_view
from archive.curation.people.tags import tag
from archive.curation.questions.discussions import ask, reply
from archive.curation.site.settings import add_own_field
from archive.curation.sources.records import SourceDetails, add_source, add_text
from archive.curation.sources.search import dismiss
from archive.example import ensure_example
from archive.models import Role
from archive.preservation.captures.copies import read_copy
from archive.values.subjects import About
from archive.values.wishes import Matter
from tests.conftest import make_user
from tests.factories import a_letter, a_relative, a_wish, add_fact, an_event, draft, published, them
from tests.importing.lists import imported
from tests.recordings import a_recording, cleared, scan, upload, work

PAGE = "<html><title>Two more are remembered</title><p>Józefa Kalinar and مريم عوستر were named.".encode()


def fill():
    ensure_example()
    ada = make_user("ada", Role.ADMINISTRATOR, sees_confidential=True)
    source = add_source(ada, SourceDetails("Two more are remembered", "news", url="https://courier.example/two-more"))
    copy = read_copy(PAGE, "page.html")
    add_text(ada, source.id, copy.text, io.BytesIO(PAGE), "page.html", copy)
    add_own_field(ada, "Ship")
    add_fact(remembered := published(source, "مريم عوستر"), source, "ship", "The evening ferry")
    withdraw(operator(), them(published(source, "Józefa Kalinar")), "Her sister asked")
    a_wish(a_relative(remembered), Matter.DOWNLOADS, True)
    a_wish(a_relative(remembered), Matter.BORN, False)
    a_letter(remembered)
    erase(operator(), published(source, "Corvin Ashgrove"), "His son asked")
    imported("name,died\nTobiah Wrenfield,1994-11-17\nOrla Penhallick,some time ago\n")
    _add_the_desks_work(ada, source, remembered)


def _add_the_desks_work(ada, source, remembered):
    merge(ada, published(source, "Hedda Marlowe-Quist"), draft(source, "Hedda Marlow-Quist"), "One name, spelt twice")
    place_hold(ada, them(published(source, "Ansel Brackwater")), "His family has yet to be asked")
    reply(ada, ask(ada, "person", remembered, "Was she one of the crew?", ada).pk, "The harbour office may know.")
    save_view(ada, "No date of birth", {"lacks:born": ""}, shared=True)
    tag(ada, About.EVENT, [an_event(source, "The gale of the same winter").id], "weather")
    testimony = add_source(ada, SourceDetails("A sister remembers", "testimony"))
    cleared(a_recording(testimony))
    dismiss(ada, remembered, testimony.id)
    upload(add_source(ada, SourceDetails("The harbour's register")), scan("Crew"), "register.pdf")
    work()
