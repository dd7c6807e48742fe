import io
import json
import os
import threading

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, connections, transaction
from django.db.models import AutoField, CharField, TextField
from msgspec.structs import replace

from archive.curation import derived_tables
from archive.curation.accounts.setup import operator
from archive.curation.backups import fixity
from archive.curation.backups.fixity import verify
from archive.curation.people.publication import withdraw
from archive.example import ensure_example
from archive.models import IndexedText, PublicPerson, PublicSource, Revision, StoredFile, TextAnchor, Victim
from archive.preservation.backups.tables import derived_models, table_of
from archive.preservation.files import stored_files
from archive.public.documents import decode_person
from archive.tasks import run_due
from tests.factories import published, them
from tests.images import give_portrait

pytestmark = pytest.mark.usefixtures("home", "db")


def run(*words):
    """The exit status and the report."""
    try:
        call_command(*words, "--json", stdout=(output := io.StringIO()), stderr=io.StringIO())
    except CommandError as error:
        return error.returncode, json.loads(output.getvalue()) if output.getvalue() else str(error)
    return 0, json.loads(output.getvalue())


def named(kind):
    return {id_ for each in verify(operator()).problems if each.kind == kind for id_ in each.ids}


def test_the_example_is_whole_and_verifying_changes_nothing():
    ensure_example()
    while run_due():  # Whatever background work leaves behind is no fault either.
        pass
    before = Revision.objects.values().get()
    status, report = run("verify")
    assert (status, report["ok"], report["files"]) == (0, True, StoredFile.objects.count())
    assert report["facts"] > report["records"] > 0
    assert Revision.objects.values().get() == before


def test_a_row_lost_from_any_derived_table_is_found_and_rebuilt():
    ensure_example()
    filled = [model for model in derived_models() if model._base_manager.exists()]
    for model in filled:
        with connection.cursor() as cursor:
            key, table = ", ".join(f'"{each.column}"' for each in model._meta.pk_fields), table_of(model)
            cursor.execute(f"DELETE FROM {table} WHERE ({key}) = (SELECT {key} FROM {table} ORDER BY {key} LIMIT 1)")
    status, report = run("verify")
    messages = " ".join(each["message"] for each in report["problems"])
    assert (status, [each for each in filled if f"{each._meta.db_table} " not in messages]) == (3, [])
    assert run("verify", "--rebuild")[0] == 0


def test_a_set_of_anchors_is_mended_even_where_the_row_that_leads_to_it_is_lost_too(source):
    indexed = IndexedText.objects.filter(record_id=published(source, story="She sang with Pell Arrow."))
    TextAnchor.objects.filter(anchors=indexed.get().anchors).first().delete()
    indexed.delete()
    assert run("verify", "--rebuild")[0] == 0


def test_a_row_too_many_or_a_wrong_one_in_any_derived_table_is_rebuilt():
    ensure_example()
    for model in (each for each in derived_models() if each._base_manager.exists()):
        rows = model._base_manager.order_by("pk")
        wrong = next(each for each in reversed(model._meta.concrete_fields) if isinstance(each, CharField | TextField))
        if isinstance(model._meta.pk, AutoField):
            extra = rows.last()
            extra.pk = None
            if model._meta.constraints or any(each.unique for each in model._meta.concrete_fields[1:]):
                setattr(extra, "word" if hasattr(extra, "word") else wrong.name, "extra")
            extra.save()
        elif model._meta.is_composite_pk:
            extra = rows.last()
            setattr(
                extra, next(each.name for each in model._meta.concrete_fields if isinstance(each, CharField)), "extra"
            )
            extra.save(force_insert=True)
        rows.filter(pk=rows[0].pk).update(**{wrong.name: "wrong"})
    assert run("verify")[0] == 3
    assert run("verify", "--rebuild")[1]["problems"] == []


def test_a_page_that_should_not_be_public_is_named_and_gone_after_a_rebuild(source, client):
    person, _other = published(source), published(source, "Mara Oster")
    them(person).update(state="withdrawn")
    assert named("derived") >= {person}
    assert client.get(f"/people/{person}/").status_code == 200
    assert run("verify", "--rebuild")[0] == 0
    assert client.get(f"/people/{person}/").status_code == 410


def test_a_fact_without_a_citation_is_named(source, other_source):
    bare, garbled, orphan = published(source), published(source, "Mara Oster"), published(other_source, "Pell")
    document = decode_person(PublicPerson.objects.get(id=bare).document)
    facts = (replace(document.facts[0], citations=()), *document.facts[1:])
    PublicPerson.objects.filter(id=bare).update(document=replace(document, facts=facts).encode())
    PublicPerson.objects.filter(id=garbled).update(document="{")
    PublicSource.objects.filter(id=other_source.id).delete()
    assert named("citation") == {bare, garbled, orphan}
    assert run("verify", "--rebuild")[0] == 0


def test_missing_and_damaged_files_are_named_and_adding_one_again_mends_it(home):
    lost, rotten, _sound = (stored_files.store(io.BytesIO(data), operator()).pk for data in (b"one", b"two", b"three"))
    (home / "files" / stored_files.name_of(lost)).unlink()
    (home / "files" / stored_files.name_of(rotten)).write_bytes(b"twO")
    assert named("file") == {lost, rotten}
    stored_files.store(io.BytesIO(b"two"), operator())
    assert named("file") == {lost}


def test_a_wide_change_under_way_is_not_a_fault(source):
    person = published(source)
    them(person).update(stale=True)
    PublicPerson.objects.update(stale=True)
    assert verify(operator()).problems == []


def test_a_sweep_deletes_only_old_files_that_have_no_record(home):
    kept, old, new = (stored_files.store(io.BytesIO(data), operator()).pk for data in (b"one", b"two", b"three"))
    StoredFile.objects.exclude(pk=kept).delete()
    for each in (kept, old):
        os.utime(home / "files" / stored_files.name_of(each), (0, 0))
    assert run("verify")[1]["strays"] == 1
    assert run("verify", "--sweep")[1]["strays"] == 0
    assert {each.name for each in home.glob("files/*/*")} == {kept, new}


def test_an_empty_archive_sweeps_nothing_since_the_files_may_be_anothers(home):
    theirs = home / "files" / stored_files.name_of(stored_files.store(io.BytesIO(b"one"), operator()).pk)
    StoredFile.objects.all().delete()
    os.utime(theirs, (0, 0))
    with pytest.raises(CommandError, match="DATABASE_URL"):
        call_command("verify", "--sweep")
    assert theirs.exists()


def test_a_discarded_file_loses_its_bytes_only_if_the_transaction_commits(home, django_capture_on_commit_callbacks):
    stored = stored_files.store(io.BytesIO(b"one"), operator())
    with django_capture_on_commit_callbacks(execute=True), transaction.atomic():
        stored_files.discard(stored)
        transaction.set_rollback(True)
    assert stored_files.read_stored(StoredFile.objects.get()) == b"one"
    with django_capture_on_commit_callbacks(execute=True):
        stored_files.discard(stored)
    assert (StoredFile.objects.count(), list(home.glob("files/*/*"))) == (0, [])


def elsewhere(work):
    """Do it on another connection, and insist that it is not kept waiting."""
    results = []

    def run_it():
        results.append(work())
        connections.close_all()

    (thread := threading.Thread(target=run_it, daemon=True)).start()
    thread.join(10)
    assert results


@pytest.mark.django_db(transaction=True)
def test_a_withdrawal_during_a_verification_neither_waits_nor_looks_like_a_fault(source, monkeypatch):
    person, real = published(source), fixity.difference

    def interrupted(*arguments):
        elsewhere(lambda: withdraw(operator(), them(person), "Asked"))
        return real(*arguments)

    monkeypatch.setattr(fixity, "difference", interrupted)
    assert verify(operator()).problems == []
    assert (Victim.objects.get().state, PublicPerson.objects.count()) == ("withdrawn", 0)


@pytest.mark.django_db(transaction=True)
def test_a_rebuild_lets_go_of_the_lock_between_its_steps_and_leaves_the_archive_whole_at_each(source, monkeypatch):
    people, seen = [published(source, name) for name in ("Ines Valderrey", "Mara Oster", "Tobit Quell")], []

    def between_steps(items, _size=0):
        for each in items:
            yield [each]
            if each == min(people):
                elsewhere(lambda: withdraw(operator(), them(people[len(seen)]), "Asked"))
                seen.append((PublicPerson.objects.count(), verify(operator()).problems))

    monkeypatch.setattr(derived_tables, "batches", between_steps)
    assert run("verify", "--rebuild")[0] == 0
    assert seen == [(2, []), (1, [])]


def test_the_desk_shows_the_last_check_and_an_administrator_can_mend_from_it(source, as_administrator, as_contributor):
    give_portrait(published(source), source)
    assert "Not yet checked" in as_contributor.text("index")
    PublicPerson.objects.update(outcome="survived")
    assert "Make them again" in as_administrator.submit("verify", seen="").text
    assert "Something is wrong" in as_contributor.text("index")
    assert "Nothing is wrong" in as_administrator.submit("verify", seen="", rebuild="").text
    assert "Nothing was wrong" in as_contributor.text("index")
