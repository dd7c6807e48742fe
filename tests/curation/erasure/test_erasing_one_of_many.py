"""An erasure takes all of one person, and nothing of anyone else."""

import io

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import supersede
from archive.curation.erasure.erasures import erase
from archive.curation.families import letters
from archive.curation.imports import undo
from archive.curation.sources.records import SourceDetails, add_source, add_text
from archive.models import Claim, Letter, SourceText, Wish
from archive.values.wishes import Matter
from tests.curation.erasure.test_erasing import files_holding, rows_holding
from tests.factories import a_letter, a_relative, a_wish, add_claim, claims, public_event, published, shown
from tests.importing.lists import imported


def test_erasing_leaves_another_persons_public_name(source):
    gone, other = published(source, "Juan Carlos Quorwick"), published(source, "Juan Carlos Oster")
    erase(operator(), gone, "Asked")
    assert shown(other, "name") == ["Juan Carlos Oster"]


def test_erasing_leaves_another_persons_name_in_shared_text(source):
    gone, _other = published(source, "Juan Carlos Quorwick"), published(source, "Juan Carlos Oster")
    add_text(operator(), source.id, "Juan Carlos Oster rang the bell.")
    event = public_event(source, account="Juan Carlos Oster rang the bell.")
    erase(operator(), gone, "Asked")
    kept = [SourceText.objects.get().text, Claim.objects.get(event=event.id).value]
    assert kept == ["Juan Carlos Oster rang the bell."] * 2


def test_erasing_reaches_an_earlier_spelling_on_an_events_page(source):
    gone = published(source, "Zelie Quorwick")
    old = Claim.objects.get(victim=gone, field="name").id
    supersede(operator(), claims(add_claim(gone, source, "name", "Zelie Korvik", corrects=old, reason="Spelling")))
    public_event(source, account="Zelie Quorwick rang the bell.")
    erase(operator(), gone, "Asked")
    assert rows_holding("quorwick") == []


def test_erasing_a_one_word_name_leaves_coded_columns(source):
    gone, other = published(source, "Page"), published(source)
    a_wish(a_relative(other), Matter.PAGE, False)
    erase(operator(), gone, "Asked")
    assert Wish.objects.get().matter == "page"


def test_erasing_takes_the_letter_that_the_person_was_entered_from(home):
    letter = a_letter(kind="name", text="Zelie Quorwick was my aunt. Miss Quorwick took her own life at 4 Mill Lane.")
    gone = published(letters.as_source(operator(), letter.id), "Zelie Quorwick")
    erase(operator(), gone, "Asked")
    assert list(Letter.objects.values_list("text", flat=True)) == []


def test_erasing_lists_the_file_of_an_undone_import(home):
    batch = imported("ref,name,outcome\n1,Zelie Quorwick,died\n2,Pell Oster,died")
    undo.begin_undo(operator(), batch.id)
    while not undo.undo_some(operator(), batch.id, 100).undone_at:
        pass
    gone = published(add_source(operator(), SourceDetails("A notice")), "Zelie Quorwick")
    report = erase(operator(), gone, "Asked")
    assert files_holding(home, "quorwick") == [each.sha256 for each in report.kept_files]


def test_erasing_reaches_a_name_run_into_a_file_name(home):
    source = add_source(operator(), SourceDetails("A notice"))
    gone, _other = published(source, "Zelie Quorwick"), published(source)
    add_text(operator(), source.id, "A notice.", io.BytesIO(b"A notice."), "ZelieQuorwickObituary.txt")
    erase(operator(), gone, "Asked")
    assert rows_holding("quorwick") == []


def test_erasing_one_child_leaves_anothers_first_name(source):
    gone, _other = published(source, "Grace"), published(source, "Grace Oster")
    event = public_event(source, account="Grace Oster sang Amazing Grace.")
    erase(operator(), gone, "Asked")
    assert "Grace Oster" in Claim.objects.get(event=event.id).value


def test_erasing_does_not_delete_a_letter_about_someone_else(source):
    gone = published(source)
    a_letter(gone, "name", "Please add Pell Oster, who died with her.")
    erase(operator(), gone, "Asked")
    assert Letter.objects.exists()
