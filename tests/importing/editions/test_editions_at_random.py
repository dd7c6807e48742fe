"""Lists full of namesakes and relatives, shuffled, added to, cut and corrected from one edition to the next."""

import datetime
import random
from collections import Counter

import pytest
from django.utils import timezone

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import accept, supersede
from archive.curation.people.publication import publish
from archive.importing import people_of, runner
from archive.importing.undo import undo
from archive.models import Basis, Claim, PublicEvent, PublicPerson, PublicSource
from tests.importing.lists import planned

pytestmark = pytest.mark.django_db

GIVEN, FAMILY = ("Mara", "Sara", "Lara", "Tobias", "Nuno"), ("Oster", "Quillon", "Tern")
WORK = ("baker", "miller", "weaver", "pilot", "")
NUMBERINGS = ("running count", "fixed numbers", "no numbers")


class Publisher:
    """Knows who each row is. No two people have both the same name and the same birth."""

    def __init__(self, chance, numbering):
        self.chance, self.numbering, self.made = chance, numbering, 0
        self.births = chance.sample([f"{year}-05-{day:02}" for year in range(1900, 1930) for day in range(2, 20)], 500)
        self.people = [self.someone() for _each in range(chance.randint(4, 25))]

    def someone(self):
        self.made += 1
        name = f"{self.chance.choice(GIVEN)} {self.chance.choice(FAMILY)}"
        work = self.chance.choice(WORK)
        return {"key": self.made, "name": name, "born": self.births.pop(), "died": "1944-03-09", "work": work}

    def revise(self, *, correcting):
        chance, self.people = self.chance, [dict(each) for each in self.people]
        kept = chance.choice(self.people)
        for person in chance.sample(self.people, min(chance.randint(0, 3), len(self.people))):
            if person is not kept:
                self.people.remove(person)
        for person in self.people if correcting else ():
            if person is not kept and chance.random() < 0.3:
                key = chance.choice(("born", "died", "work", "name"))
                person[key] = {
                    "born": self.births.pop(),
                    "died": f"1944-03-{chance.randint(10, 12)}",
                    "work": chance.choice(WORK),
                    "name": person["name"] + "s",
                }[key]
        for _each in range(chance.randint(0, 3)):
            self.people.insert(chance.randint(0, len(self.people)), self.someone())
        if chance.random() < 0.5:
            chance.shuffle(self.people)

    def text(self):
        lines = ["ref,name,born,died,occupation"]
        for count, each in enumerate(self.people, start=1):
            ref = {"running count": count, "fixed numbers": f"K{each['key']}", "no numbers": ""}[self.numbering]
            lines.append(f"{ref},{each['name']},{each['born']},{each['died']},{each['work']}")
        return "\n".join(lines)


def bring_in(publisher, ids):
    """Imports the edition, answering truly whatever is asked."""
    keys = {(row, 0): each["key"] for row, each in enumerate(publisher.people, start=2)}
    plan = planned(publisher.text())
    for place, key in keys.items():
        if place in plan.matching.asked:
            offered = [each.person_id for each in plan.matching.suggestions if each.row == place[0]]
            assert key not in ids or ids[key] in offered
        else:
            assert plan.matching.found.get(place) == ids.get(key)
    plan = planned(publisher.text(), matches={place[0]: ids.get(keys[place], "new") for place in plan.matching.asked})
    assert not plan.matching.asked
    batch = runner.run(runner.begin(plan).pk, plan)
    for row, person in batch.rows.values_list("number", "victim"):
        assert ids.setdefault(keys[row, 0], person) == person
    assert len(set(ids.values())) == len(ids)
    return batch


def accept_and_publish(batch):
    supersede(operator(), Claim.objects.filter(batch=batch, corrects__isnull=False))
    assert not accept(operator(), batch.claims.all()).left
    assert not publish(operator(), people_of(batch.pk), Basis.PUBLIC_RECORD).held


def public():
    return [dict(model.objects.values_list("id", "document")) for model in (PublicPerson, PublicEvent, PublicSource)]


def assert_pages_say_what_the_list_does(publisher, ids):
    standing = Claim.objects.filter(state="accepted", field__in=("name", "born", "died"))
    wanted = Counter(
        (ids[each["key"]], key, each[key]) for each in publisher.people for key in ("name", "born", "died")
    )
    listed = [ids[each["key"]] for each in publisher.people]
    assert Counter(standing.filter(victim__in=listed).values_list("victim", "field", "value")) == wanted


@pytest.mark.parametrize("numbering", NUMBERINGS)
@pytest.mark.parametrize("seed", range(3))
def test_each_edition_updates_the_right_people_or_asks_and_undo_restores_the_site(seed, numbering, later_each_time):
    publisher, ids, before = Publisher(random.Random(f"{seed} {numbering}"), numbering), {}, []
    accept_and_publish(bring_in(publisher, ids))
    for _edition in range(3):
        publisher.revise(correcting=seed % 3 != 0)
        later_each_time()
        site = public()
        batch = bring_in(publisher, ids)
        assert public() == site
        accept_and_publish(batch)
        assert_pages_say_what_the_list_does(publisher, ids)
        before.append((batch, site))
    for batch, site in reversed(before):
        later_each_time()
        assert not undo(operator(), batch).kept
        assert public() == site


@pytest.fixture
def later_each_time(monkeypatch):
    """A page says when it was last reviewed, so each step is on another day."""
    now, days = timezone.now, []
    monkeypatch.setattr(timezone, "now", lambda: now() + datetime.timedelta(days=len(days)))
    return lambda: days.append(1)
