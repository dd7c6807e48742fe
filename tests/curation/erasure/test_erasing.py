"""After an erasure, the name is nowhere but in the files that it lists."""

import datetime
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.utils import timezone

from archive import tasks
from archive.curation import transactions
from archive.curation.accounts.setup import operator
from archive.curation.backups.fixity import verify
from archive.curation.claims.proposals import leave_note, propose
from archive.curation.claims.reviews import supersede
from archive.curation.duplicates.merges import merge
from archive.curation.duplicates.pairs import compare_all
from archive.curation.erasure import doubts, erasures, name_traces, plans, text_columns, wipes
from archive.curation.erasure.doubts import settle
from archive.curation.erasure.erasures import erase
from archive.curation.events.records import edit_event
from archive.curation.families import letters
from archive.curation.families.wishes import state_wishes
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.publication import publish, reinstate, withdraw
from archive.curation.people.tags import tag
from archive.curation.sources.records import SourceDetails, add_source, add_text
from archive.curation.transactions import NotAllowed
from archive.importing import people_of
from archive.models import (
    Basis,
    Claim,
    ErasureDoubt,
    HistoryEntry,
    Letter,
    LetterState,
    PendingErasure,
    PersonLabel,
    Source,
    StoredFile,
    Tombstone,
    TombstoneHash,
    Victim,
)
from archive.values.errors import Refused
from archive.values.facts import Citation
from archive.values.subjects import About, Subject
from tests.admin.conftest import Moderator
from tests.curation.families.visitors import write
from tests.factories import (
    a_letter,
    a_relative,
    add_claim,
    add_fact,
    an_event,
    claims,
    draft,
    published,
    says,
    shown,
    them,
)
from tests.images import give_portrait
from tests.importing.lists import imported

NAME, SURNAME = "Zélie Quorwick", "quorwick"
LIST = f"ref,name,outcome,born\n1,{NAME},died,{NAME}?\n2,Pell Oster,died,1950"


def entangled():
    """She is in a list, in a notice of her own, and in everything that others have written."""
    user, batch = operator(), imported(LIST)
    publish(user, people_of(batch.id), Basis.PUBLIC_RECORD, accept_proposed=True)
    zelie, pell = (PersonLabel.objects.get(name=each).victim_id for each in (NAME, "Pell Oster"))
    notice = add_source(user, SourceDetails(f"In memory of {NAME}", url="https://news.example/zelie-quorwick"))
    add_text(user, notice.id, f"{NAME} kept bees.", io.BytesIO(f"{NAME} kept bees.".encode()), f"{NAME}.txt")
    old = add_fact(zelie, Citation(notice.id, quotation=f"Miss {SURNAME}"), "story", f"{NAME} kept wasps.")
    supersede(user, claims(add_claim(zelie, notice, "story", f"{NAME} kept bees.", corrects=old, reason=SURNAME)))
    give_portrait(zelie, notice, alt=NAME)
    state_wishes(user, a_relative(zelie, f"Rosa {SURNAME}").id, {}, f"Zed {SURNAME}")
    letters.as_source(user, a_letter(zelie, text=NAME, file=io.BytesIO(SURNAME.encode())).id)
    tag(user, About.PERSON, [zelie], f"family of {NAME}")

    report = add_source(user, SourceDetails(f"{NAME} and others", url="https://news.example/Z%C3%A9lie_Quorwick"))
    add_text(user, report.id, "QUORWICK, Zelie, and Pell Oster.")
    first = add_fact(pell, Citation(report.id, quotation=f"{NAME}’s friend"), "story", f"He rowed with {NAME}.")
    supersede(user, claims(add_claim(pell, report, "story", f"He sang with {NAME}.", corrects=first, reason=NAME)))
    leave_note(user, Subject.person(pell), f"Ask about {NAME}")
    event = an_event(report, f"The death of {NAME}", account=f"{NAME} died.")
    edit_event(user, event.id, "The fire", None)
    a_letter(kind="name", text=f"You have left out {NAME}.")
    return zelie, pell, batch


def rows_holding(word):
    return sorted(
        model._meta.label
        for model in apps.get_models()
        if any(word in str(row).lower() for row in model._default_manager.values_list())
    )


def files_holding(folder, word):
    return sorted(
        path.name for path in Path(folder).rglob("*") if path.is_file() and word.encode() in path.read_bytes().lower()
    )


def on_disk(home):
    found = files_holding(home, SURNAME)
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        found += [
            each.name
            for each in database.parent.glob(f"{database.name}*")
            if SURNAME.encode() in each.read_bytes().lower()
        ]
    return found


@pytest.mark.parametrize("read_under_lock", [0, 5000])
def test_after_an_erasure_the_name_is_only_in_the_files_that_are_listed(home, monkeypatch, read_under_lock):
    monkeypatch.setattr(text_columns, "_READ_UNDER_LOCK", read_under_lock)
    zelie, pell, batch = entangled()
    assert len(rows_holding(SURNAME)) > 12 and len(on_disk(home)) >= 3
    call_command(
        "erase", zelie, "--reason", f"The sister of {NAME} asked", "--yes", "--json", stdout=(output := io.StringIO())
    )
    # Nothing ties the event or the general letter to her, so they are asked about.
    assert json.loads(output.getvalue())["queued"] > 0
    settle(operator(), ErasureDoubt.objects.values_list("id", flat=True), theirs=True)
    assert wipes.wipe_some() and rows_holding(SURNAME) == []
    assert on_disk(home) == [each["sha256"] for each in json.loads(output.getvalue())["kept_files"]] == [batch.file_id]
    assert StoredFile.objects.count() == len([each for each in (home / "files").rglob("*") if each.is_file()]) == 1
    assert Client().get(f"/people/{zelie}/").status_code == 410
    assert shown(pell, "story") == ["He sang with [name withheld]."]
    assert Claim.objects.get(victim=pell, state="superseded").superseded_by.state == "accepted"


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It is about SQLite's log.")
def test_a_reader_that_holds_the_old_pages_only_delays_the_wipe(home, monkeypatch):
    monkeypatch.setattr(wipes, "_TRIES", 1)
    zelie, _pell, batch = entangled()
    compare_all()  # So that the wipe is all that the worker has to do.
    with closing(sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM archive_claim").fetchall()
        ticked = [each.key for each in plans.look_ahead(operator(), zelie)[1]]
        result = erase(operator(), zelie, "Her sister asked", ticked)
        assert not result.wiped and "still reading" in result.out_of_reach()[-1]
        assert len(on_disk(home)) > 1 and not tasks.run_due()
    assert tasks.run_due() and on_disk(home) == [batch.file_id]


def test_an_erasure_that_is_cut_short_leaves_them_withdrawn_and_whole(db, monkeypatch):
    zelie, *_ = entangled()
    before = Claim.objects.count()
    monkeypatch.setattr(erasures, "_bury", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        erase(operator(), zelie, "Her sister asked")
    assert (Victim.objects.get(id=zelie).state, Claim.objects.count()) == ("withdrawn", before)


def cut_short(person, monkeypatch, at):
    with monkeypatch.context() as killed, pytest.raises(ZeroDivisionError):
        killed.setattr(erasures, at, lambda *_: 1 / 0)
        erase(operator(), person, "Her sister asked")


@pytest.mark.parametrize("at", ["_bury", "finish"])
@pytest.mark.parametrize("by", ["command", "worker"])
def test_an_erasure_that_is_cut_short_is_reported_until_it_is_finished(home, source, monkeypatch, at, by):
    cut_short(zelie := published(source, NAME), monkeypatch, at)
    assert [(each.kind, each.ids) for each in verify(operator()).problems] == [("erasure", [zelie])]
    if by == "command":
        call_command("erase", zelie, "--reason", "Her sister asked", "--yes", stdout=io.StringIO())
    else:
        PendingErasure.objects.update(asked_at=timezone.now() - datetime.timedelta(hours=1))
        while tasks.run_due():
            pass
    assert (Tombstone.objects.get().wiped, PendingErasure.objects.count(), rows_holding(SURNAME)) == (True, 0, [])


@pytest.mark.parametrize("since", ["published", "merged", "demoted"])
def test_the_worker_drops_an_erasure_that_has_been_overtaken(source, reviewer, monkeypatch, since):
    zelie, other = published(source, NAME), published(source, NAME)
    cut_short(zelie, monkeypatch, "_bury")
    if since == "published":
        reinstate(operator(), zelie, "She changed her mind")
        withdraw(operator(), them(zelie), "For now")
    elif since == "demoted":
        PendingErasure.objects.update(asked_by=reviewer)
    else:
        merge(operator(), zelie, other, "The same person")
    PendingErasure.objects.update(asked_at=timezone.now() - datetime.timedelta(hours=1))
    erasures.erase_some()
    assert (Victim.objects.count(), PendingErasure.objects.count()) == (2, 0)
    # Publishing them again is itself a reviewer's decision against it.
    assert HistoryEntry.objects.filter(victim=zelie, reason__contains="has not been made").exists() == (
        since != "published"
    )


def test_a_name_that_is_edited_into_a_long_table_while_an_erasure_reads_is_found(source, monkeypatch):
    monkeypatch.setattr(text_columns, "_READ_UNDER_LOCK", 0)
    zelie, letter, real = published(source, NAME), a_letter(), erasures._as_decided

    def meanwhile(*arguments):
        if not Letter.objects.get().answer:
            letters.decide(operator(), letter.id, LetterState.ACTED_ON, f"We have written about {NAME}.")
        return real(*arguments)

    monkeypatch.setattr(erasures, "_as_decided", meanwhile)
    assert erase(operator(), zelie, "Her sister asked").queued == 1


def test_under_the_lock_an_erasure_weighs_only_the_texts_that_came_meanwhile(source, monkeypatch):
    zelie, pell = published(source, NAME), published(source, "Pell Arrow", story=f"He sang with {NAME}.")
    real, weighed = name_traces.judge, []

    def judge(passages, *others):
        weighed.extend((each.text, transactions._outer.get() is not None) for each in passages)
        if not Claim.objects.filter(value__contains="swam").exists():
            add_fact(pell, source, "story", f"He swam with {NAME}.")
        return real(passages, *others)

    monkeypatch.setattr(name_traces, "judge", judge)
    erase(operator(), zelie, "Her sister asked")
    assert set(weighed) == {(f"He sang with {NAME}.", False), (f"He swam with {NAME}.", True)}
    assert rows_holding(SURNAME) == []


def test_a_namesake_who_is_entered_while_an_erasure_reads_puts_its_texts_in_doubt(source, monkeypatch):
    story = f"He sang with {NAME}."
    zelie, _pell = published(source, NAME), published(source, "Pell Arrow", story=story)
    real, namesakes = erasures._as_decided, []

    def meanwhile(*arguments):
        namesakes[:] = namesakes or [draft(source, NAME, age="81")]
        return real(*arguments)

    monkeypatch.setattr(erasures, "_as_decided", meanwhile)
    report = erase(operator(), zelie, "Her sister asked")
    assert Claim.objects.filter(value=story).exists()
    assert (report.namesakes, report.mentions, report.queued) == (namesakes, 0, 1)


def test_a_name_in_many_texts_is_out_of_view_at_once_and_taken_out_in_steps(home, source, monkeypatch):
    monkeypatch.setattr(doubts, "CLAIMS_AT_ONCE", 1)
    zelie, story = published(source, NAME), f"He sang with {NAME}, and he swam with {NAME}."
    friends = [published(source, name, story=story) for name in ("Pell Arrow", "Tobit Quell", "Edric Wirth")]
    withheld = [[story.replace(NAME, "[name withheld]")]] * 3
    cut_short(zelie, monkeypatch, "finish")
    assert Claim.objects.filter(value=story).count() == 2
    assert [shown(each, "story") for each in friends] == withheld
    assert wipes.wipe_some()
    assert [shown(each, "story") for each in friends] == withheld
    assert (rows_holding(SURNAME), ErasureDoubt.objects.count(), verify(operator()).problems) == ([], 0, [])


def test_each_of_many_names_adds_only_a_few_hashes(source):
    zelie = published(source, NAME)
    names = [f"Zelie{a}{b} Quorwick" for a in "bdfgkl" for b in "aeiouynrst"]
    propose(operator(), [(Subject.person(zelie), says(source, "name", each)) for each in names])
    Claim.objects.update(state="accepted", reviewed_by=operator(), reviewed_at=timezone.now())
    erase(operator(), zelie, "Her sister asked")
    assert TombstoneHash.objects.count() < 12_000
    again = draft(add_source(operator(), SourceDetails("A later list", "list")), names[-1])
    assert publish(operator(), them(again), Basis.PUBLIC_RECORD, accept_proposed=True).held


@pytest.mark.parametrize(
    ("row", "same_list", "held"),
    [("7,QUORWICK Zelie,died", False, 1), ("1,Z. Korvik,died", True, 1), ("1,Rosa Quorwick,died", False, 0)],
)
def test_a_later_row_that_would_bring_them_back_is_held(db, row, same_list, held):
    zelie, _pell, batch = entangled()
    erase(operator(), zelie, "Her sister asked")
    later = imported(f"ref,name,outcome\n{row}", source=batch.source.title if same_list else "Another list")
    result = publish(operator(), people_of(later.id), Basis.PUBLIC_RECORD, accept_proposed=True)
    assert (len(result.held), result.published) == (held, 1 - held)
    assert all("was erased" in each.reasons[0] for each in result.held)


def test_a_namesake_and_a_protected_name_are_left_and_listed(source):
    zelie, son = published(source, NAME), published(source, f"Jon {NAME}", story=f"Jon {NAME} kept bees.")
    protect_names(operator(), an_event().id, [f"Aunt {NAME}"])
    result = erase(operator(), zelie, "Her sister asked")
    assert (result.namesakes, result.protected) == ([son], True)
    assert sorted(Claim.objects.filter(field__in=["name", "story"]).values_list("value", flat=True)) == [
        f"Jon {NAME}",
        f"Jon {NAME} kept bees.",
    ]


def test_whoever_asked_can_see_that_it_was_done(source):
    zelie = published(source, NAME)
    link = write(zelie, "removal", f"Remove {NAME}.", sender="Rosa Quorwick").url
    erase(operator(), zelie, "Her sister asked")
    assert "acted on it" in Client().get(link).text and rows_holding(SURNAME) == []


def test_an_erased_draft_is_like_one_that_never_was(source):
    erase(operator(), person := draft(source), "Entered by mistake")
    assert Client().get(f"/people/{person}/").status_code == 404


def test_nothing_is_erased_without_an_administrators_plain_yes(source, reviewer):
    person = published(source)
    with pytest.raises(NotAllowed):
        erase(reviewer, person, "Her sister asked")
    with pytest.raises(Exception, match="Nothing was erased"):
        call_command("erase", person, "--reason", "Her sister asked")
    with pytest.raises(Refused, match="Give a reason"):
        erase(operator(), person, " ")
    assert them(person).get().state == "published"


def test_the_desk_shows_what_will_go_before_it_asks(administrator):
    zelie, *_ = entangled()
    desk, sources = Moderator(administrator), Source.objects.count()
    asking = desk.submit("person_erase", zelie, reason="Her sister asked").text
    assert f"In memory of {NAME}" in asking and not Tombstone.objects.exists()
    answer = desk.submit("person_erase", zelie, reason="Her sister asked", sure="on").text
    assert "Backups made before now" in answer and "Quorwick" not in answer
    assert Source.objects.count() == sources - 2
