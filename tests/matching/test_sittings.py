"""Undoing the merges that were confirmed together. Everyone here is invented."""

import pytest

from archive.curation import merging, sittings
from archive.curation.accounts import operator
from archive.curation.duplicates import compare_all, open_pairs
from archive.curation.reviewing import supersede
from archive.curation.sources import SourceDetails, add_source
from archive.models import Claim, Merge, Pair, User
from archive.tasks import run_due
from archive.values.errors import Refused
from tests.admin.conftest import Moderator
from tests.making import add_claim, draft, published


@pytest.fixture
def confirm(source, other_source, reviewer):
    def confirm(*names):
        for name in names:
            for each in (source, other_source):
                draft(each, name, born="1950-03-04")
        compare_all()
        assert merging.confirm_sure(reviewer, Pair.objects.latest("id").id) == len(names)

    return confirm


def decisions():
    return sorted(Pair.objects.values_list("decision", flat=True))


def test_one_sitting_is_undone_and_other_merges_stand(confirm, source, reviewer, monkeypatch):
    monkeypatch.setattr(sittings, "_UNDONE_IN_A_STEP", 1)
    confirm("Ines Valderrey", "Oriel Fenhallow")
    confirm("Maud Quillonby")
    merging.merge(reviewer, draft(source, "Tam Reedling"), draft(source, "Pell Oster"))
    later, earlier = sittings.sittings()
    assert (later.pairs, earlier.pairs, earlier.by) == (1, 2, reviewer.username)
    desk = Moderator(reviewer)
    assert "/admin/duplicates/together/" in desk.text("duplicates", show="same")
    desk.submit("duplicates_together", sitting=earlier.at.isoformat())
    assert (Merge.objects.count(), sittings.sittings()) == (3, [later])
    assert "Merges still to be undone: 1." in desk.text("duplicates")
    while run_due():
        pass
    assert (Merge.objects.count(), decisions()) == (2, ["same", "same", "unsure", "unsure"])
    with pytest.raises(Refused):
        sittings.undo_sitting(reviewer, earlier.at)


def test_pairs_that_were_still_to_be_merged_never_are(confirm, monkeypatch):
    monkeypatch.setattr(merging, "_MERGES_IN_A_STEP", 1)
    confirm("Ines Valderrey", "Oriel Fenhallow")
    assert sittings.undo_sitting(operator(), sittings.sittings()[0].at) == 2
    assert (merging.merge_some(), Merge.objects.count(), decisions()) == (False, 0, ["unsure", "unsure"])


def test_nothing_more_is_undone_for_someone_who_has_lost_their_account(confirm, reviewer, monkeypatch):
    monkeypatch.setattr(sittings, "_UNDONE_IN_A_STEP", 1)
    confirm("Ines Valderrey", "Oriel Fenhallow")
    sittings.undo_sitting(reviewer, sittings.sittings()[0].at)
    User.objects.filter(pk=reviewer.pk).update(is_active=False)
    assert [sittings.unmerge_some(), sittings.unmerge_some()] == [True, False]
    assert [each.pairs for each in sittings.sittings()] == [1]


def test_a_merge_that_cannot_be_undone_by_this_reviewer_holds_up_no_other_work(confirm, reviewer):
    confirm("Ines Valderrey", "Oriel Fenhallow")
    link = Merge.objects.earliest("pk")
    secret = add_source(operator(), SourceDetails(title="A witness", confidential=True))
    add_claim(link.pk, secret, "born", "1951")
    supersede(operator(), Claim.objects.filter(victim=link.head_id, field="born"), "The register is right.")
    assert sittings.undo_sitting(reviewer, link.confirmed_at) == 1
    while run_due():
        pass
    assert list(Merge.objects.values_list("pk", "undone_by")) == [(link.pk, None)]
    with pytest.raises(Refused, match="on its own record"):
        sittings.undo_sitting(reviewer, link.confirmed_at)
    assert sittings.undo_sitting(operator(), link.confirmed_at) == 1
    assert not Merge.objects.exists()


def test_a_pair_waits_under_unsure_although_one_of_them_was_merged_again(confirm, source, reviewer):
    confirm("Ines Valderrey")
    link = Merge.objects.get()
    head = merging.merge(reviewer, link.head_id, published(source, "Tam Reedling"))
    sittings.undo_sitting(reviewer, link.confirmed_at)
    compare_all()
    assert [{each.a_id, each.b_id} for each in open_pairs()] == [{link.pk, head}]
