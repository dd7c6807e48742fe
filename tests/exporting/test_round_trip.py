"""An archive is exported, imported into an empty one and reviewed. Readers must be given the same."""

import json

import pytest
from django.test import Client

from archive.curation.accounts.setup import operator
from archive.curation.claims.proposals import propose
from archive.curation.claims.reviews import accept, dispute, reject
from archive.curation.claims.visibility import set_shown
from archive.curation.duplicates.merges import merge
from archive.curation.places.records import add_place, publish_place, show_exact_spot
from archive.curation.site.settings import add_own_field
from archive.curation.sources.records import SourceDetails, add_source
from archive.example import ensure_example
from archive.models import Claim, PublicEvent, PublicPerson, PublicPlace, SourceFile, SourceText
from archive.tasks import run_due
from archive.values.facts import Citation
from archive.values.subjects import About, Subject
from archive.values.wishes import Matter
from tests.factories import a_relative, a_wish, add_claim, add_fact, claims, draft, published, says
from tests.images import give_portrait
from tests.importing.lists import imported
from tests.preservation.test_verifying import run
from tests.recordings import a_recording

from .exports import a_witness, exported, followed, taken_in

LIST = """name,outcome,born,died,home,died.place,household,incident
Mara Oster,died,1961,1994-11-17,"Lower Quay, Averil",Wrenfield,a,1
Pieter Oster,died,c. 1958,1994-11-17,"Lower Quay, Averil",Wrenfield,a,1
مريم الحداد,died,,1995,Averil,,,"""
# Each archive has its own settings, and its own account of what it has shown and put right.
OWN = {"invented", "corrections", "earlier", "shown_since"}


def without_its_own(data):
    if isinstance(data, dict):
        return {key: without_its_own(each) for key, each in data.items() if key not in OWN}
    return [without_its_own(each) for each in data] if isinstance(data, list) else data


def all_that_is_public():
    while run_due():
        pass
    found = {}
    for kind, model in (("people", PublicPerson), ("events", PublicEvent), ("places", PublicPlace)):
        for id_ in model.objects.values_list("pk", flat=True):
            if (response := Client().get(f"/api/v1/{kind}/{id_}/")).status_code == 200:
                found[kind, id_] = without_its_own(json.loads(response.content))
    return found


def fill():
    batch = imported(LIST)
    assert run("publish", "--import", batch.id, "--basis", "public-record")[0] == 0
    paper, tape = (add_source(operator(), SourceDetails(*each)) for each in (("A paper", "news"), ("A tape",)))
    a_recording(tape)
    add_own_field(operator(), "Regiment")
    person = published(paper, regiment="The Ninth", held_place="The fort, Wrenfield", note="Private")
    set_shown(operator(), Claim.objects.filter(field="regiment"), True)
    give_portrait(person, paper)
    add_fact(person, Citation(tape.id, "1:05", "=she taught us", "her sister", inferred=True), "occupation", "Teacher")
    add_fact(person, a_witness(), "born", "1960")
    sides = add_fact(person, paper, "age", "30"), add_claim(person, tape, "age", "34")
    dispute(operator(), claims(*sides), "Both were there")
    reject(operator(), claims(add_claim(person, paper, "home", "Nowhere")), "A misreading")
    add_claim(person, tape, "home", "Not yet reviewed")
    merge(operator(), person, published(tape, "Inés Balderrey"))
    a_wish(a_relative(published(paper, "Tam Reedling", story="He mended nets.")), Matter.STORY, False)
    draft(paper, "Ilse Brandt")
    grave, _claims = add_place(operator(), [says(paper, "name", "The north field", About.PLACE)])
    propose(operator(), [(Subject.place(grave), says(paper, "coordinates", "51.12345, 3.54321", About.PLACE))])
    accept(operator(), Claim.objects.filter(place=grave))
    publish_place(operator(), grave)
    show_exact_spot(operator(), grave, "It has a monument")


def files_and_texts():
    texts = SourceText.current().filter(source__confidential=False).values_list("source", "text", "times", "file")
    return sorted(SourceFile.objects.values_list("source", "number", "original")), sorted(texts, key=str)


@pytest.mark.parametrize(("filling", "more"), [(ensure_example, ()), (fill, ()), (fill, ("--confidential",))])
def test_an_empty_archive_that_imports_another_gives_the_same_facts_and_citations(
    tmp_path, start_afresh, filling, more
):
    filling()
    before, held = all_that_is_public(), files_and_texts()
    folder = exported(tmp_path / "out", *more)
    start_afresh()
    report = taken_in(folder)
    assert all_that_is_public() == {}
    assert set(Claim.objects.values_list("state", flat=True)) == {"proposed"}
    followed(report)
    after = all_that_is_public()
    assert sorted(after) == sorted(before)
    for record, said in before.items():
        assert after[record] == said
    assert files_and_texts() == held
    assert run("verify")[0] == 0
