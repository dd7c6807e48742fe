import pytest

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import accept
from archive.curation.imports.undo import Kept, begin_undo, undo_some
from archive.curation.pace import SECONDS_A_BATCH, Pace
from archive.curation.people.publication import publish
from archive.curation.people.safeguards import place_hold
from archive.curation.transactions import NotAllowed
from archive.importing import people_of, runner
from archive.importing.undo import foresee, undo
from archive.models import Basis, Claim, Event, Import, ImportProblem, LabelWord, Source, Tag, Victim
from archive.preservation.files.stored_files import read_stored, remove
from archive.tasks import run_due
from archive.values.errors import Refused
from tests.factories import add_claim, them
from tests.importing.lists import imported, person_named, planned, said_of

pytestmark = pytest.mark.django_db

NAMES = ["Mara Oster", "Tobias Quillon", "Ines Valderrey", "Sol Arbel", "Nuno Tern"]
LIST = "ref,name,died\n" + "".join(f"{ref},{name},1977\n" for ref, name in enumerate(NAMES))


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(runner, "BATCH_ROWS", 2)
    monkeypatch.setattr("archive.importing.undo.UNDO_ROWS", 2)


def cut_short(**options):
    plan = planned(LIST)
    return runner.step(runner.begin(plan, **options).pk, plan)


def work():
    while run_due():
        pass


def names():
    return sorted(Claim.objects.filter(field="name").values_list("value", flat=True))


def test_nothing_of_an_unfinished_import_can_be_published():
    batch = cut_short()
    with pytest.raises(Refused, match="not finished"):
        people_of(batch.pk)
    result = publish(operator(), Victim.objects.all(), Basis.PUBLIC_RECORD, accept_proposed=True)
    assert (result.published, len(result.held)) == (0, 2)


def test_an_import_that_was_cut_short_resumes_from_its_stored_file():
    batch = cut_short()
    assert read_stored(batch.file) == LIST.encode()
    runner.run(batch.pk, runner.plan_again(batch, operator()))
    assert names() == sorted(NAMES)
    assert people_of(batch.pk).count() == 5


def test_a_batch_that_fails_leaves_none_of_its_rows(monkeypatch):
    batch = cut_short()
    monkeypatch.setattr("archive.curation.imports.batches._tag", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        runner.step(batch.pk, runner.plan_again(batch, operator()))
    assert (Victim.objects.count(), Import.objects.get().done) == (2, 2)


def test_batches_shrink_at_once_when_one_is_slow_and_grow_back_within_bounds(monkeypatch):
    monkeypatch.setattr("archive.curation.pace.has_company", lambda: False)
    pace = Pace(most=8000)
    assert pace.size == 500
    for seconds in (0, 0, 4 * SECONDS_A_BATCH):
        pace.learn(seconds)
    assert pace.size == 500
    for _batch in range(20):
        pace.learn(0)
    assert pace.size == 8000


def test_two_workers_on_one_import_add_nobody_twice():
    batch = cut_short()
    plans = [runner.plan_again(batch, operator()) for _worker in range(2)]
    for plan in plans * 2:
        runner.step(batch.pk, plan)
    assert names() == sorted(NAMES)


def test_the_worker_finishes_only_what_was_handed_to_it():
    cut_short()
    assert not run_due()
    Import.objects.update(in_background=True)
    work()
    assert names() == sorted(NAMES)


def test_an_import_that_cannot_go_on_stops_and_says_why(reviewer):
    runner.begin(planned(LIST, by=reviewer), in_background=True)
    reviewer.is_active = False
    reviewer.save()
    work()
    assert "no longer active" in Import.objects.get().stopped_because


def test_a_second_list_of_a_source_waits_for_the_first():
    cut_short()
    with pytest.raises(Refused, match="Resume it or undo it"):
        imported("name\nLena Wick")


def test_a_stored_file_that_an_import_rests_on_is_not_removed():
    batch = imported(LIST)
    remove(batch.file_id)
    assert read_stored(batch.file) == LIST.encode()


def test_undo_takes_back_all_that_the_import_made():
    batch = imported("name,age,tags,url\nMara Oster,old,crew,https://example.org/a\nTotal,1", event="The harbour fire")
    assert undo(operator(), batch).removed == 1
    assert [model.objects.count() for model in (Victim, Claim, Event, Tag, LabelWord, ImportProblem)] == [0] * 6
    assert list(Source.objects.all()) == [batch.source]
    with pytest.raises(Refused, match="undone"):
        people_of(batch.pk)
    with pytest.raises(Refused, match="already been undone"):
        undo(operator(), batch)


def test_an_unfinished_import_can_be_undone_and_the_file_imported_afresh():
    undo(operator(), cut_short())
    assert imported(LIST).pk == 2
    assert names() == sorted(NAMES)


def test_undo_keeps_whoever_has_been_built_on_and_says_why(source):
    batch = imported(LIST, event="The harbour fire")
    mara, tobias, ines, sol = map(person_named, NAMES[:4])
    publish(operator(), them(mara), Basis.PUBLIC_RECORD, accept_proposed=True)
    accept(operator(), Claim.objects.filter(victim=tobias, field="name"))
    add_claim(ines, source, "age", "12")
    place_hold(operator(), them(sol), "The family objects")
    foreseen = foresee(batch)
    assert foreseen.kept == {mara: Kept.PUBLISHED, tobias: Kept.REVIEWED, ines: Kept.WORKED_ON, sol: Kept.WORKED_ON}
    assert undo(operator(), batch) == foreseen
    assert names() == sorted(NAMES[:4])
    assert Event.objects.count() == 1
    imported(LIST, event="The harbour fire")
    assert names() == sorted(NAMES)


def test_undoing_an_edition_takes_back_its_changes_and_frees_the_one_before():
    first, second = imported(LIST), imported(LIST.replace("Oster,1977", "Oster,1978"))
    assert set(undo(operator(), first).kept.values()) == {Kept.LATER_IMPORT}
    assert undo(operator(), second).reverted == 1
    assert said_of("Mara Oster", "died") == ["1977"]
    assert undo(operator(), first).removed == 5


def test_while_an_undo_is_unfinished_its_people_are_held_and_it_can_be_run_again():
    batch = imported(LIST)
    begin_undo(operator(), batch.pk)
    undo_some(operator(), batch.pk, 2)
    assert publish(operator(), Victim.objects.all(), Basis.PUBLIC_RECORD).published == 0
    assert undo(operator(), batch).removed + Victim.objects.count() == 3


def test_a_contributor_can_undo_only_their_own_import(contributor):
    theirs, own = imported(LIST), imported("name\nLena Wick", source="Another list", by=contributor)
    with pytest.raises(NotAllowed):
        undo(contributor, theirs)
    assert undo(contributor, own).removed == 1
