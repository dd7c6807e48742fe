"""Whatever is taken down leaves the destination before any pass over the site."""

import hashlib
import io
import sqlite3
from contextlib import closing

import pytest
from django.core.management import CommandError

from archive.curation import transactions
from archive.curation.accounts.setup import operator
from archive.curation.claims.visibility import set_shown
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.erasures import erase
from archive.curation.events.records import edit_event, withdraw_events
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.publication import withdraw
from archive.curation.people.relatives import relate
from archive.curation.people.tags import set_tag_public, tag
from archive.curation.site.appearance import clear_copy
from archive.curation.site.copy_status import standing
from archive.curation.site.settings import change_settings
from archive.curation.site.text_versions import Text, set_versions
from archive.curation.sources.records import SourceDetails, add_source, add_text
from archive.models import Event, PublicPerson, Revision, Tag
from archive.values.facts import Citation
from archive.values.subjects import About
from archive.values.types.relatives import Relative
from memorial.pages.lists import pagination
from memorial.static_site import folder
from memorial.static_site.destination import outbox, removals, rounds
from memorial.static_site.destination.folders import FolderDestination
from memorial.static_site.maker import Maker
from tests.factories import (
    a_relative,
    a_wish,
    add_event_fact,
    add_fact,
    claims,
    draft,
    public_event,
    published,
    them,
)
from tests.images import give_portrait
from tests.promises.public_outputs import where
from tests.recordings import a_recording, cleared
from tests.static_site.checks import broken_links, build

from .copies import URL, files_in, only_remove, update


@pytest.fixture(params=[60, 0], ids=["with time to remake", "with none"])
def seconds(request, monkeypatch):
    """A large archive has more files in doubt than can be made again in time."""
    monkeypatch.setattr(removals, "SECONDS_TO_REMAKE", request.param)
    return request.param


def test_each_kind_of_take_down_is_gone_from_every_file_before_any_pass(source, www, seconds, monkeypatch, tmp_path):
    monkeypatch.setattr(pagination, "NAMES_PER_PAGE", 2)
    user, event = operator(), public_event(source)
    other = public_event(source, title="The wreck of the Kittiwake")
    obituary = add_source(user, SourceDetails("A farewell at Saltmarsh", "news"))
    ines = published(source, event=event, story="She shouted at Corvin Blackwood.")
    liesl, maud = published(obituary, "Liesl Thornaby", event=event), published(source, "Maud Arden", event=other)
    quiet, tove = published(source, "Tove Quillon", event=other), published(source, "Anna Abel")
    twice = {published(source, "Pell Oster") for _ in range(2)}
    secret = add_fact(quiet, source, "story", "She kept a diary.")
    relate(user, ines, Relative(liesl, "sibling"), Citation(source.id))
    change_settings(user, {"introduction": "We do not forget what Corvin Blackwood did."})
    for person in (liesl, quiet):
        give_portrait(person, source)
    update()
    untouched = (www / f"people/{tove}/index.html").stat().st_mtime_ns

    def take_down(act, *traces):
        if not seconds:
            update()
        before = files_in(www)
        assert all(where(each, before) for each in traces)
        act()
        assert standing().removal_waits_since
        only_remove()
        after = files_in(www)
        assert {each: where(each, after) for each in traces} == {each: [] for each in traces}
        assert not standing().removal_waits_since
        return after

    # "hornaby" is in the index for a slip of the first letter.
    after = take_down(lambda: withdraw(user, them(liesl), "Asked."), liesl, "hornaby", "Liesl", "Saltmarsh")
    assert (f"people/{ines}/index.html" in after) == bool(seconds)
    assert where('"wabel"', after) and where(f"p{tove}", after) and "Anna Abel" in after["people/index.html"]
    take_down(lambda: protect_names(user, event.id, ["Corvin Blackwood"]), "Blackwood")
    take_down(lambda: a_wish(a_relative(quiet), "portrait", False), f"{quiet}/portraits")
    take_down(lambda: set_shown(user, claims(secret), False), "diary")
    take_down(lambda: erase(user, maud, "Asked."), maud, "Arden")
    take_down(lambda: withdraw_events(user, Event.objects.filter(id=other.id), "Asked."), "Kittiwake")
    (old,) = twice - {merge(user, *twice)}
    only_remove()
    after = files_in(www)
    assert {each.split("people/")[1][:10] for each in where(old, after)} <= {old}
    assert where("Oster", {name: text for name, text in after.items() if old in name}) == []
    assert (www / f"people/{tove}/index.html").stat().st_mtime_ns == untouched
    # Nor is anything left in the data folder.
    assert where("Arden", kept := files_in(outbox.workshop())) == where(maud, kept) == []

    # The next pass leaves the same files as a new build.
    assert update()["current"] and broken_links(www, URL) == []
    build(tmp_path / "new", "--url", URL)
    new, kept = (
        {name: text for name, text in files_in(each).items() if name[0] != "." and not name.endswith("xlsx")}
        for each in (tmp_path / "new", www)
    )
    assert kept == new


def test_a_correction_to_an_event_leaves_its_peoples_pages_up(source, www, monkeypatch):
    monkeypatch.setattr(removals, "SECONDS_TO_REMAKE", 0)
    ines = published(source, event=(event := public_event(source)))
    account = add_event_fact(event, source, "account", "The caretaker had left a stove alight.")
    update()
    set_shown(operator(), claims(account), False)
    only_remove()
    assert where("caretaker", after := files_in(www)) == [] and f"people/{ines}/index.html" in after


def test_a_name_goes_if_it_was_edited_out_of_a_title_just_before_it_was_protected(source, www):
    event = public_event(source, title="The raid of Corvin Blackwood")
    published(source, event=event)
    update()
    edit_event(operator(), event.id, "The raid", None)
    only_remove()
    protect_names(operator(), event.id, ["Corvin Blackwood"])
    only_remove()
    assert where("lackwood", files_in(www)) == []


def test_a_change_too_wide_to_rebuild_at_once_leaves_before_anyone_is_rebuilt(source, www, monkeypatch):
    event = public_event(source)
    for name in ("Ines Valderrey", "Maud Arden"):
        published(source, name, event=event, story="She shouted at Corvin Blackwood.")
    update()
    monkeypatch.setattr(transactions, "BATCH_SIZE", 1)
    protect_names(operator(), event.id, ["Corvin Blackwood"])
    only_remove()
    assert PublicPerson.any_stale() and where("Blackwood", files_in(www)) == []
    assert update()["people"] == 2 and where("Blackwood", files_in(www)) == []


def test_a_stored_copy_goes_when_no_public_record_changes(source, reviewer, www):
    add_text(reviewer, source.id, "A vigil was held.", io.BytesIO(page := b"A vigil was held."), "page.html")
    published(source)
    clear_copy(reviewer, source.id, hashlib.sha256(page).hexdigest(), "It is ours.")
    update()
    assert (path := www / f"unlisted/sources/{source.id}/copy.zip").exists()
    revision = Revision.objects.get().public
    withdraw(operator(), them(draft(source, "Tove")), "Asked.")
    only_remove()
    assert (Revision.objects.get().public, path.exists()) == (revision, False)


def test_a_recording_and_its_words_go_when_no_public_record_changes(source, other_source, www):
    published(source, "Pell Oster")
    excerpt = cleared(a_recording(source))
    update()
    assert (path := www / f"unlisted/sources/{source.id}/recordings/{excerpt.id}/sound.mp3").exists()
    assert where("every morning", files_in(www))
    withdraw(operator(), them(draft(other_source, "Ines Valderrey")), "Asked.")
    only_remove()
    assert (path.exists(), where("every morning", files_in(www))) == (False, [])


def test_a_take_down_interrupts_a_pass_which_then_goes_on_where_it_was(source, www, monkeypatch):
    liesl = published(source, "Liesl Thornaby")
    update()
    newcomers = [published(source, f"{name} Abel") for name in ("Anna", "Berit", "Cato")]
    monkeypatch.setattr(rounds, "SECONDS_BETWEEN_LOOKS", 0)
    monkeypatch.setattr(folder, "_FILES_AT_ONCE", 1)
    pages_of, seen = Maker.pages_of, []

    def watched(self, records):
        seen.append((records[0].id, (www / "people" / liesl).exists()))
        if len(seen) == 3:
            withdraw(operator(), them(liesl), "Asked.")
        monkeypatch.setattr(rounds, "SECONDS_BETWEEN_LOOKS", 0 if len(seen) <= 3 else 1)
        return pages_of(self, records)

    monkeypatch.setattr(Maker, "pages_of", watched)
    assert update()["current"]
    anna, _berit, cato = newcomers
    assert [there for person, there in seen if person == cato] == [True, False]
    assert [person for person, _there in seen].count(anna) == 1


def test_a_list_that_the_destination_has_an_older_version_of_is_not_forgotten(source, www, monkeypatch):
    """Here she has moved on to the third page. There, she is still on the second."""
    monkeypatch.setattr(pagination, "NAMES_PER_PAGE", 1)
    published(source)
    liesl = published(source, "Liesl Zorn")
    update()
    published(source, "Anna Abel")
    with monkeypatch.context() as patch:
        patch.setattr(FolderDestination, "send", lambda *_, urgent: urgent or 1 / 0)
        with pytest.raises(ZeroDivisionError):
            update()
    assert "Zorn" in (www / "people/page/2/index.html").read_text()
    withdraw(operator(), them(liesl), "Asked.")
    only_remove()
    assert where("Zorn", files_in(www)) == []


class Killed(BaseException):
    pass


def test_stopped_at_any_commit_of_its_ledger_it_still_removes_first(source, www, monkeypatch):
    """Each try gets one commit further than the one before, and loses whatever it had not committed."""
    published(source)
    liesl = published(source, "Liesl Thornaby")
    update()
    withdraw(operator(), them(liesl), "Asked.")
    connect, left = sqlite3.connect, [0]

    class Mortal(sqlite3.Connection):
        def commit(self):
            left[0] -= 1
            if left[0] < 0:
                raise Killed
            super().commit()

    monkeypatch.setattr(sqlite3, "connect", lambda path: connect(path, factory=Mortal))
    for commits in range(30):
        left[0] = commits
        try:
            only_remove()
            break
        except Killed:
            assert standing().removal_waits_since
    assert 3 < commits < 29 and where("Thornaby", files_in(www)) == where(liesl, files_in(www)) == []
    left[0] = 1000
    assert update()["current"] and broken_links(www, URL) == []
    with closing(connect(outbox.workshop() / "ledger")) as ledger:
        assert ledger.execute("SELECT * FROM unsent").fetchall() == []


def test_a_restored_archive_is_not_copied_until_it_is_opened_and_then_nothing_is_trusted(source, www, tmp_path):
    published(source)
    liesl = published(source, "Liesl Thornaby")
    update()
    # As if the backup were from before she was published: she is not here, and nothing says that she has gone.
    PublicPerson.objects.filter(id=liesl).delete()
    Revision.objects.update(closed=True, era="restored")
    Revision.advance_public()
    before = files_in(www)
    for command in (update, lambda: build(tmp_path / "new")):
        with pytest.raises(CommandError, match="closed to readers"):
            command()
    assert files_in(www) == before and not (tmp_path / "new").exists()
    assert standing().alarming and standing().restored

    Revision.objects.update(closed=False)
    Revision.advance_public()
    only_remove()
    assert where("Thornaby", after := files_in(www)) == [] and where("Valderrey", after)
    assert not standing().alarming


def test_a_protected_name_leaves_the_versions_in_a_copy_that_has_only_the_offered_languages(source, www, seconds):
    user, event = operator(), public_event(source)
    change_settings(user, {"offered_languages": "en, uk"})
    tag(user, About.PERSON, [published(source, "Anna Abel")], "Choir")
    set_tag_public(user, Tag.objects.get().id, True)
    published(source, event=event)
    for text in (Text(Event.objects.get(), "title"), Text(Tag.objects.get(), "name")):
        set_versions(user, text, {"uk": "Хор Corvin Blackwood"})
    update()

    def naming():
        return [each for each in www.rglob("*") if each.is_file() and b"Blackwood" in each.read_bytes()]

    assert naming()
    assert [(www / code).exists() for code in ("uk", "es", "ar")] == [True, False, False]
    protect_names(user, Event.objects.get().id, ["Corvin Blackwood"])
    only_remove()
    assert naming() == []
