"""Undoing the merges that were confirmed together. Everyone here is invented."""

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import supersede
from archive.curation.duplicates import merge_batches, merges
from archive.curation.duplicates.pairs import compare_all, open_pairs
from archive.curation.sources.records import SourceDetails, add_source
from archive.models import Claim, Merge, Pair, User
from archive.tasks import run_due
from archive.values.errors import Refused
from tests.admin.conftest import Moderator
from tests.factories import add_claim, draft, published


@pytest.fixture
def confirm(source, other_source, reviewer):
    def confirm(*names):
        for name in names:
            for each in (source, other_source):
                draft(each, name, born="1950-03-04")
        compare_all()
        assert merges.confirm_sure(reviewer, Pair.objects.latest("id").id) == len(names)

    return confirm


def decisions():
    return sorted(Pair.objects.values_list("decision", flat=True))


def test_one_batch_is_undone_and_other_merges_stand(confirm, source, reviewer, monkeypatch):
    monkeypatch.setattr(merge_batches, "_UNDONE_IN_A_STEP", 1)
    confirm("Ines Valderrey", "Oriel Fenhallow")
    confirm("Maud Quillonby")
    merges.merge(reviewer, draft(source, "Tam Reedling"), draft(source, "Pell Oster"))
    later, earlier = merge_batches.recent_batches()
    assert (later.pairs, earlier.pairs, earlier.by) == (1, 2, reviewer.username)
    desk = Moderator(reviewer)
    assert "/admin/duplicates/together/" in desk.text("duplicates", show="same")
    desk.submit("duplicates_together", batch=earlier.at.isoformat())
    assert (Merge.objects.count(), merge_batches.recent_batches()) == (3, [later])
    assert "Merges still to be undone: 1." in desk.text("duplicates")
    while run_due():
        pass
    assert (Merge.objects.count(), decisions()) == (2, ["same", "same", "unsure", "unsure"])
    with pytest.raises(Refused):
        merge_batches.undo_batch(reviewer, earlier.at)


def test_pairs_that_were_still_to_be_merged_never_are(confirm, monkeypatch):
    monkeypatch.setattr(merges, "_MERGES_IN_A_STEP", 1)
    confirm("Ines Valderrey", "Oriel Fenhallow")
    assert merge_batches.undo_batch(operator(), merge_batches.recent_batches()[0].at) == 2
    assert (merges.merge_some(), Merge.objects.count(), decisions()) == (False, 0, ["unsure", "unsure"])


def test_nothing_more_is_undone_for_someone_who_has_lost_their_account(confirm, reviewer, monkeypatch):
    monkeypatch.setattr(merge_batches, "_UNDONE_IN_A_STEP", 1)
    confirm("Ines Valderrey", "Oriel Fenhallow")
    merge_batches.undo_batch(reviewer, merge_batches.recent_batches()[0].at)
    User.objects.filter(pk=reviewer.pk).update(is_active=False)
    assert [merge_batches.unmerge_some(), merge_batches.unmerge_some()] == [True, False]
    assert [each.pairs for each in merge_batches.recent_batches()] == [1]


def test_a_merge_that_cannot_be_undone_by_this_reviewer_holds_up_no_other_work(confirm, reviewer):
    confirm("Ines Valderrey", "Oriel Fenhallow")
    link = Merge.objects.earliest("pk")
    secret = add_source(operator(), SourceDetails(title="A witness", confidential=True))
    add_claim(link.pk, secret, "born", "1951")
    supersede(operator(), Claim.objects.filter(victim=link.head_id, field="born"), "The register is right.")
    assert merge_batches.undo_batch(reviewer, link.confirmed_at) == 1
    while run_due():
        pass
    assert list(Merge.objects.values_list("pk", "undone_by")) == [(link.pk, None)]
    with pytest.raises(Refused, match="on its own record"):
        merge_batches.undo_batch(reviewer, link.confirmed_at)
    assert merge_batches.undo_batch(operator(), link.confirmed_at) == 1
    assert not Merge.objects.exists()


def test_a_pair_waits_under_unsure_although_one_of_them_was_merged_again(confirm, source, reviewer):
    confirm("Ines Valderrey")
    link = Merge.objects.get()
    head = merges.merge(reviewer, link.head_id, published(source, "Tam Reedling"))
    merge_batches.undo_batch(reviewer, link.confirmed_at)
    compare_all()
    assert [{each.a_id, each.b_id} for each in open_pairs()] == [{link.pk, head}]
