"""Which place a wording means is proposed, accepted with its people, and can always be changed."""

import pytest
from django.core.management import call_command

from archive.curation.accounts.setup import operator
from archive.curation.backups.fixity import verify
from archive.curation.claims.reviews import dispute, supersede
from archive.curation.claims.visibility import set_shown
from archive.curation.erasure.erasures import erase
from archive.curation.people.publication import publish, withdraw
from archive.curation.places.links import link_wordings, unlink_wordings
from archive.curation.places.proposals import propose_all
from archive.curation.places.records import merge_places, publish_place, unmerge_place, withdraw_place
from archive.curation.sources.records import SourceDetails, add_source, retract_source
from archive.curation.transactions import NotAllowed
from archive.importing import people_of
from archive.models import Basis, Claim, Place, PlaceLabel, PlaceLink
from archive.public import read
from archive.values.types.places import Within
from tests.factories import add_claim, claims, draft, shown, them
from tests.importing.lists import imported, person_named
from tests.places import add_place_fact, link_of, names_at, place_called, placed, public_places, published_list, sited


def test_nothing_of_a_place_is_public_until_someone_there_is(source):
    draft(source, "Maud Oster", home="Far Gantry")
    placed(source, home="Port Averil")
    assert (PlaceLabel.objects.count(), public_places()) == (2, ["Port Averil"])


def test_in_one_source_the_same_words_mean_one_place_whatever_their_case_and_accents(source):
    placed(source, home="Port Averil")
    placed(source, "Maud Oster", died_place="PORT AVÉRIL")
    place = place_called("Port Averil")
    assert (names_at(place, "home"), names_at(place, "died")) == (["Ines Valderrey"], ["Maud Oster"])


def test_another_sources_namesake_is_in_doubt_and_stays_unlinked_until_a_reviewer_says(
    source, other_source, contributor
):
    placed(source, home="Port Averil")
    maud, place = placed(other_source, "Maud Oster", home="Port Averil"), place_called("Port Averil")
    assert (names_at(place), shown(maud, "home")) == (["Ines Valderrey"], ["Port Averil"])
    key = link_of("Port Averil", state="doubtful").key
    with pytest.raises(NotAllowed):
        link_wordings(contributor, [key], place)
    link_wordings(operator(), [key], place)
    assert names_at(place) == ["Ines Valderrey", "Maud Oster"]
    other = link_wordings(operator(), [key], None)
    assert (names_at(place), names_at(other)) == (["Ines Valderrey"], ["Maud Oster"])
    unlink_wordings(operator(), [key])
    assert (public_places(), shown(maud, "home")) == (["Port Averil"], ["Port Averil"])


def test_spots_far_apart_are_two_places_and_a_row_with_none_is_then_in_doubt(db):
    sited(
        "Ines Valderrey,The mill,10,20",
        "Maud Oster,The mill,10.01,20",
        "Tam Reed,The mill,12,20",
        "Pell Ash,The mill,,",
    )
    assert sorted(names_at(each.id) for each in read.atlas(read.site()).places) == [
        ["Ines Valderrey", "Maud Oster"],
        ["Tam Reed"],
    ]
    assert link_of("The mill", spot="").state == "doubtful"


def test_coordinates_that_agree_settle_a_namesake_in_another_list(db):
    sited("Ines Valderrey,The mill,10,20")
    sited("Maud Oster,The mill,10.001,20", source="Another list")
    assert names_at(place_called("The mill")) == ["Ines Valderrey", "Maud Oster"]


def test_columns_nest_places_and_a_comma_alone_does_not(db):
    rows = 'name,outcome,street,town\nInes Valderrey,died,"Quay Street, 4",Averil\nMaud Oster,died,,Averil\n'
    rows += 'Tam Reed,died,"Dock, Mill",'
    published_list(rows, map={"name": "name", "outcome": "outcome", "street": "home", "town": "home"})
    assert public_places() == ["Averil", "Dock, Mill", "Quay Street, 4"]
    assert names_at(place_called("Averil"), "home") == ["Ines Valderrey", "Maud Oster"]
    assert verify(operator()).problems == []


def test_a_place_goes_with_its_last_person_and_a_larger_place_with_it(source):
    person, street = placed(source, home="Quay Street"), place_called("Quay Street")
    other = placed(source, "Maud Oster", home="Averil")
    add_place_fact(street, source, "within", Within(place_called("Averil")))
    withdraw(operator(), them(other), "Asked")
    assert public_places() == ["Averil", "Quay Street"]
    withdraw(operator(), them(person), "Asked")
    assert public_places() == []
    with pytest.raises(read.NotShown):
        read.place(street)


@pytest.mark.parametrize("leave", ["withdrawn", "retracted"])
def test_a_place_stops_citing_a_source_whose_people_have_gone(source, other_source, leave):
    first, place = placed(source, home="Averil"), place_called("Averil")
    placed(other_source, "Maud Oster", home="Averil")
    link_wordings(operator(), [link_of("Averil", state="doubtful").key], place)
    withdraw(operator(), them(first), "Asked") if leave == "withdrawn" else retract_source(
        operator(), source.id, "Wrong"
    )
    assert (read.place(place)[0].source_ids(), names_at(place)) == ([other_source.id], ["Maud Oster"])


def test_a_disputed_place_lists_nobody(source, other_source):
    person = placed(source, died_place="Averil")
    dispute(operator(), claims(add_claim(person, other_source, "died.place", "Far Gantry")))
    assert public_places() == []


def test_merging_moves_nothing_shows_one_name_and_can_be_undone(db):
    sited("Ines Valderrey,The mill,10,20", "Maud Oster,12 Mill Lane,10.5,20")
    mill, lane = place_called("The mill"), place_called("12 Mill Lane")
    merge_places(operator(), lane, mill)
    document = read.place(mill)[0]
    assert (names_at(mill), [e.text for e in document.names()], document.spot) == (
        ["Ines Valderrey", "Maud Oster"],
        ["The mill"],
        (10, 20),
    )
    with pytest.raises(read.Moved):
        read.place(lane)
    assert verify(operator()).problems == []
    unmerge_place(operator(), lane)
    assert (names_at(mill), names_at(lane)) == (["Ines Valderrey"], ["Maud Oster"])


def test_a_withdrawn_place_stays_so_through_a_merge_and_through_later_publishing(source):
    placed(source, home="Averil", died_place="The mill")
    withdraw_place(operator(), mill := place_called("The mill"), "It is a private house")
    placed(source, "Maud Oster", died_place="The mill")
    assert public_places() == ["Averil"]
    merge_places(operator(), mill, place_called("Averil"))
    assert public_places() == []


def test_places_within_each_other_are_shown_within_neither(source):
    placed(source, home="Averil", died_place="The mill")
    town, mill = place_called("Averil"), place_called("The mill")
    add_place_fact(town, source, "within", Within(mill))
    add_place_fact(mill, source, "within", Within(town))
    assert [read.place(each)[0].around for each in (town, mill)] == [(), ()]
    assert verify(operator()).problems == []


def test_a_confidential_wording_names_no_place_by_itself(db):
    placed(add_source(operator(), SourceDetails("A witness", confidential=True)), home="The cellar")
    assert (Place.objects.count(), link_of("The cellar").state) == (0, "doubtful")


def test_an_erasure_takes_the_persons_own_places_and_leaves_those_of_others(source, other_source):
    person = placed(source, home="12 Quay Street", died_place="Averil")
    placed(other_source, "Maud Oster", died_place="Averil")
    link_wordings(operator(), [link_of("Averil", state="doubtful").key], place_called("Averil"))
    assert erase(operator(), person, "Asked").own_sources == [source.id]
    assert list(PlaceLabel.objects.values_list("title", flat=True)) == ["Averil"]
    assert not Claim.objects.filter(value__contains="Quay").exists()
    assert (names_at(place_called("Averil")), PlaceLink.objects.count()) == (["Maud Oster"], 1)


def test_an_erasure_takes_the_persons_address_from_the_town_that_it_was_linked_to(source):
    placed(source, "Maud Oster", home="Averil")
    person = placed(source, home="12 Quay Street")
    link_wordings(operator(), [link_of("12 Quay Street").key], place_called("Averil"))
    erase(operator(), person, "Asked")
    assert not Claim.objects.filter(value__contains="Quay").exists()
    assert public_places() == ["Averil"]


def test_an_erasure_moves_a_place_from_the_persons_own_spot_to_that_of_the_others(db):
    sited("Ines Valderrey,The mill,10.001,20", "Maud Oster,The mill,10.02,20")
    names = {"10.001, 20": "Ines Valderrey", "10.02, 20": "Maud Oster"}
    erase(operator(), person_named(names.pop(Claim.objects.get(field="coordinates").value)), "Asked")
    assert list(Claim.objects.filter(field="coordinates").values_list("value", "state")) == [(*names, "accepted")]
    assert names_at(place_called("The mill")) == [*names.values()]
    # The disk cannot be wiped inside a test's transaction.
    assert [each.kind for each in verify(operator()).problems] == ["erasure"]


def test_undoing_an_import_takes_its_places_back(db):
    columns = {"name": "name", "street": "home", "town": "home"}
    batch = imported("name,street,town\nInes Valderrey,Quay Street,Averil", map=columns)
    propose_all()
    assert Place.objects.count() == 2
    call_command("undo_import", str(batch.pk))
    assert (Place.objects.count(), PlaceLink.objects.count(), Claim.objects.count()) == (0, 0, 0)


def test_an_edition_that_adds_coordinates_proposes_a_correction(db):
    sited("Ines Valderrey,The mill,,")
    sited("Ines Valderrey,The mill,10,20", accept_matches=True)
    assert Claim.objects.filter(victim=person_named("Ines Valderrey"), corrects__isnull=False).count() == 1
    assert link_of("The mill", spot="10, 20").place_id == place_called("The mill")


def test_an_edition_that_moves_a_spot_a_little_keeps_its_person_at_the_place(db):
    sited("Ines Valderrey,The mill,10,20")
    sited("Ines Valderrey,The mill,10.001,20", accept_matches=True)
    supersede(operator(), Claim.objects.filter(corrects__isnull=False))
    assert names_at(place_called("The mill")) == ["Ines Valderrey"]
    assert verify(operator()).problems == []


def test_places_that_were_merged_as_drafts_both_have_pages_once_they_are_parted(db):
    batch = imported("name,outcome,home\nInes Valderrey,died,Averil\nMaud Oster,died,Avril")
    propose_all()
    merge_places(operator(), other := place_called("Avril"), place_called("Averil"))
    publish(operator(), people_of(batch.pk), Basis.PUBLIC_RECORD, accept_proposed=True)
    unmerge_place(operator(), other)
    assert (public_places(), names_at(other)) == (["Averil", "Avril"], ["Maud Oster"])


def test_a_place_that_was_withdrawn_does_not_come_back_when_its_merge_is_undone(source):
    placed(source, home="Averil", died_place="The mill")
    withdraw_place(operator(), mill := place_called("The mill"), "It is a private house")
    merge_places(operator(), mill, place_called("Averil"))
    publish_place(operator(), place_called("Averil"))
    unmerge_place(operator(), mill)
    assert public_places() == ["Averil"]


def test_a_street_is_in_the_nearer_of_two_towns_with_one_name_and_in_neither_without_coordinates(db):
    rows = (
        ",Averil,10,20",
        ",Averil,40,20",
        "Quay,Averil,40.01,20",
        "Mill,Averil,10.01,20",
        "Lane,Averil,,",
    )
    names = ("Ines Valderrey", "Maud Oster", "Tam Reed", "Ada Lune", "Odile Arden")
    lines = "".join(f"{name},{row}\n" for name, row in zip(names, rows, strict=True))
    columns = {"name": "name", "street": "home", "town": "home", "lat": "home.lat", "lon": "home.lon"}
    imported(f"{','.join(columns)}\n{lines}", map=columns)
    propose_all()
    spots = dict(PlaceLabel.objects.values_list("place", "spot"))
    streets = PlaceLabel.objects.exclude(title="Averil").values_list("title", "within")
    assert {title: spots.get(within) for title, within in streets} == {
        "Quay": "40, 20",
        "Mill": "10, 20",
        "Lane": None,
    }


def test_those_who_died_at_home_are_not_gathered_in_one_place(source):
    person = placed(source, died_place="At home")
    placed(source, "Maud Oster", died_place="en su domicilio")
    assert (public_places(), shown(person, "died.place")) == ([], ["At home"])


def test_undoing_an_import_keeps_what_a_moderator_entered_of_a_place_and_an_erasure_does_not(source):
    batch = imported("name,home\nInes Valderrey,Averil\nMaud Oster,12 Quay Street")
    propose_all()
    for name in ("Averil", "12 Quay Street"):
        add_place_fact(place_called(name), source, "coordinates", "10, 20")
    erase(operator(), person_named("Maud Oster"), "Asked")
    call_command("undo_import", str(batch.pk))
    assert list(PlaceLabel.objects.values_list("title", "spot")) == [("Averil", "10, 20")]


def test_a_withdrawn_persons_address_never_becomes_the_name_of_the_town_it_was_linked_to(source, other_source):
    first = placed(source, home="Averil")
    gone = placed(other_source, "Maud Oster", home="12 Quay Street")
    placed(other_source, "Tam Reed", home="Port Averil")
    for wording in ("12 Quay Street", "Port Averil"):
        link_wordings(operator(), [link_of(wording).key], place_called("Averil"))
    withdraw(operator(), them(first), "Asked")
    withdraw(operator(), them(gone), "Asked")
    assert (public_places(), verify(operator()).problems) == (["Port Averil"], [])


def test_a_wording_that_is_made_private_later_takes_back_the_name_that_it_lent(source):
    first = placed(source, home="Averil")
    witness = add_source(operator(), SourceDetails("A witness", confidential=True))
    people = [placed(witness, name, home="The cellar") for name in ("Tam Reed", "Maud Oster")]
    link_wordings(operator(), [link_of("The cellar").key], town := place_called("Averil"))
    names = Claim.objects.filter(place=town).order_by("id").values_list("value", flat=True)
    for person, left in zip((first, *people), (["Averil", "The cellar"],) * 2 + (["Averil"],), strict=True):
        set_shown(operator(), Claim.objects.filter(victim=person, field="home"), False)
        assert list(names.all()) == left
    assert (PlaceLabel.objects.get().search_text, verify(operator()).problems) == ("averil", [])


def test_a_private_confidential_wording_lends_no_name_to_the_place_it_is_linked_to(source):
    placed(source, home="Averil")
    witness = add_source(operator(), SourceDetails("A witness", confidential=True))
    person = placed(witness, "Tam Reed", home="The cellar")
    set_shown(operator(), Claim.objects.filter(victim=person, field="home"), False)
    link_wordings(operator(), [link_of("The cellar").key], town := place_called("Averil"))
    assert list(Claim.objects.filter(place=town).values_list("value", flat=True)) == ["Averil"]
