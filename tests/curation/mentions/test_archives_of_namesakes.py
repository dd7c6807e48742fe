"""Over random archives full of namesakes and shared surnames, taking one person down harms nobody else."""

import random

import pytest
from django.apps import apps

from archive.curation.accounts.setup import operator
from archive.curation.derived_tables import rebuild_everything
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.erasures import erase
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.publication import publish, withdraw
from archive.curation.people.relatives import relate
from archive.curation.sources.records import SourceDetails, add_source
from archive.models import Basis, Claim, Mention, PublicEvent, PublicPerson, PublicSource, Source
from archive.values.facts import Citation
from archive.values.types.relatives import Relative
from tests.factories import add_event_fact, add_fact, draft, public_event, them

GIVEN, MIDDLE, SURNAMES = ["Ana", "Juan", "Nessa"], ["", "Sofia", "Piet"], ["Orvel", "Quorwick"]
MASK = "[name withheld]"


class Archive:
    """Each text has a number, by which it is known whom its writer meant, and on whose page it stands."""

    def __init__(self, seed):
        self.random, self.names, self.texts = random.Random(seed), {}, {}
        self.list = add_source(operator(), SourceDetails("The list", "list"))
        self.event = public_event(self.list)
        for _ in range(6):
            parts = [self.random.choice(each) for each in (GIVEN, MIDDLE, SURNAMES)]
            person = draft(self.list, " ".join(filter(None, parts)), event=self.event)
            self.names[person] = parts
        people = list(self.names)
        for person in people:
            notice = add_source(operator(), SourceDetails(self.text(person, person, "In memory of")))
            add_fact(person, notice, "story", self.text(person, person, "We knew"))
            other = self.random.choice(people)
            add_fact(person, self.list, "tribute", self.text(other, person, "They sang with"))
            cited = Citation(self.list.id, quotation=self.text(self.random.choice(people), None, "Found beside"))
            add_fact(person, cited, "occupation", "Teacher")
            if other != person and self.random.random() < 0.3:
                relate(operator(), person, Relative(other, "sibling"), Citation(self.list.id))
        for person in self.random.sample(people, 3):
            add_event_fact(self.event, self.list, "account", self.text(person, None, "The bell was rung by"))
        self.public = self.random.sample(people, 5)
        publish(operator(), them(*self.public), Basis.PUBLIC_RECORD, accept_proposed=True)

    def text(self, meant, page, words):
        given, middle, surname = self.names[meant]
        forms = [f"{given} {middle} {surname}", f"{given} {surname}", f"{given} “Pip” {surname}", f"{surname}, {given}"]
        name = " ".join(self.random.choice(forms).split())
        number = f"no{len(self.texts) + 100}."
        self.texts[number] = (meant, page, f"{words} {name} at {number}")
        return self.texts[number][2]


def stored():
    return {
        *Source.objects.values_list("title", flat=True),
        *(text for row in Claim.objects.values_list("value", "quotation") for text in row),
    }


def public():
    rows = (
        model.objects.order_by("id").values_list("document", flat=True)
        for model in (PublicPerson, PublicEvent, PublicSource)
    )
    return [each for some in rows for each in some]


def derived():
    tables = ("KnownName", "IndexedText", "TextAnchor")
    columns = {
        name: [f.name for f in apps.get_model("archive", name)._meta.fields if f.name != "id"] for name in tables
    }
    rows = [sorted(apps.get_model("archive", name).objects.values_list(*each)) for name, each in columns.items()]
    return {*public(), *Mention.objects.values_list(), *(row for each in rows for row in each)}


@pytest.mark.parametrize("how", ["withdraw", "protect", "erase"])
@pytest.mark.parametrize("seed", range(4))
def test_taking_one_person_down(db, how, seed):
    archive = Archive(f"{how} {seed}")
    target, before = archive.public[0], stored()
    name = " ".join(filter(None, archive.names[target]))
    if seed % 2:
        merge(operator(), target, draft(archive.list, name, event=archive.event))
    theirs = {text for row in Claim.objects.filter(victim=target).values_list("value", "quotation") for text in row}
    if how == "withdraw":
        withdraw(operator(), them(target), "Asked")
    elif how == "protect":
        protect_names(operator(), archive.event.id, [name])
    else:
        erase(operator(), target, "Asked")

    now, pages = stored(), "\n".join(public())
    if how != "erase":
        assert now == before
    shown = set(PublicPerson.objects.values_list("id", flat=True))
    for number, (meant, page, text) in archive.texts.items():
        if meant != target and text not in theirs:
            assert text in now
        if meant == page and page in shown and not (how == "protect" and _alike(archive, page, target)):
            assert text in pages
        # Words that a page's own person, or a relative of theirs, bears as well tell a reader nothing.
        if meant == target and not any(_alike(archive, each, target) for each in shown):
            assert text not in pages
        if number in pages and text not in pages:
            assert f"{MASK} at {number}" in pages
            assert pages[: pages.index(f"{MASK} at {number}")].endswith(("of ", "knew ", "with ", "beside ", "by "))
    if how == "withdraw":
        # Where the name is a namesake's too, what cannot be told apart is asked about, or was settled by a tie.
        for number, (meant, _page, text) in archive.texts.items():
            if meant == target and text in pages:
                assert Mention.objects.filter(text=text, ground__in=["own", "relative"]).exists(), number

    kept = derived()
    rebuild_everything(operator())
    assert derived() ^ kept == set()


def _alike(archive, one, other):
    return archive.names[one][::2] == archive.names[other][::2]
