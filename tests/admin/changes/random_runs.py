"""A small archive, and the things that a moderator might do next at its desk, chosen by chance."""

import itertools
import random

from archive.admin.claims.sheet import lines_of
from archive.admin.shared.records import Record
from archive.curation.accounts.setup import operator
from archive.curation.sources.records import SourceDetails, add_source
from archive.models import Claim, Correction, Hold, Merge, Source, Tag, Victim, Wish
from archive.values.facts import Citation
from archive.values.wishes import YES_OR_NO
from tests.factories import a_relative, add_fact, an_event, draft, published

NAMES = ("Ines Valderrey", "Maud Corrowin", "Tam Reedling")
QUOTATIONS = ("qwone", "qwtwo", "qwthree")
# Each value of these holds a word that nothing else does, so that it can be looked for on the page.
MARKED = {
    "person": ("story", "tribute", "cause", "occupation", "home", "note"),
    "event": ("account", "support", "timeline", "responsibility"),
}
VALUES = {
    "born": ("1960", "March 1960", "1971", "not known"),
    "died": ("1994", "1949", "11 November 1994"),
    "age": ("34", "7"),
    "outcome": ("died", "died", "missing", "survived"),
    "name": ("Nessa Oster", "Pell", "Hedda Yarrowby"),
    "toll": ("11", "12"),
}


class Run:
    def __init__(self, seed):
        self.chance, self.count = random.Random(seed), itertools.count()
        titles = ("Report of the inquiry", "Town names its dead", "A witness")
        self.sources = [add_source(operator(), SourceDetails(each, confidential=each == titles[2])) for each in titles]
        first, self.event = self.sources[0], an_event(self.sources[0], place="The quay")
        cited = Citation(first.id, "page 2", QUOTATIONS[0])
        self.people = [
            published(first, NAMES[0], event=self.event, born="1960", died="1994"),
            published(first, NAMES[1], event=self.event),
            draft(first, NAMES[2], event=self.event),
        ]
        for person in self.people[:2]:
            add_fact(person, cited, "occupation", self.words())
        self.contacts = [a_relative(person) for person in self.people[:2]]

    def pick(self, among):
        return self.chance.choice(among) if (among := list(among)) else None

    def words(self):
        friend = f" with {self.pick(NAMES)}" * (self.chance.random() < 0.3)
        return f"zq{next(self.count)}x sang{friend}"

    def records(self):
        return [Record.event(self.event.id), *{(each := Record.person(id_)).id: each for id_ in self.people}.values()]

    def saying(self, key):
        value = self.pick(VALUES[key]) if key in VALUES else self.words()
        return {
            "fact_value": value,
            "fact_value_scope": self.pick(("people who died", "people lost")),
            "fact_value_when": self.pick(("1995", "1994", "Friday evening")),
            "how": self.pick(("picked",) * 5 + ("knew", "new")),
            "title": f"Cutting {next(self.count)}",
            "source": self.pick(self.sources).id,
            "locator": self.pick(("", "page 2", "page 3")),
            "quotation": self.pick(("", *QUOTATIONS)),
        }

    def next_action(self, user):
        """A route, its arguments, and what is typed into its form."""
        kinds = (self.add,) * 5 + (self.decide,) * 7 + (self.gate, self.gate, self.family, self.wider, self.wider)
        while not (action := self.pick(kinds)(user)) or None in action[1]:
            pass
        return action

    def add(self, user):
        record = self.pick(self.records())
        key = self.pick((*MARKED[record.kind], *(("toll",) * 2 if record.kind == "event" else list(VALUES)[:5])))
        return "fact_add", (record.kind, record.id, key), self.saying(key)

    def decide(self, user):
        record = self.pick(self.records())
        offered = [(action, line.statement) for line in lines_of(record, user) for action, _label in line.actions]
        # Each kind of decision is as likely as any other, and a person seldom loses their name.
        rare = ("name", "outcome", "event", "relative") if self.chance.random() < 0.85 else ()
        offered = [each for each in offered if each[1].field.key not in rare or each[0] in ("accept", "prefer")]
        wanted = self.pick(sorted({action for action, _claim in offered}))
        if not (claim := self.pick(claim for action, claim in offered if action == wanted)):
            return None
        if wanted == "correct" and claim.field.key not in (*VALUES, *MARKED[record.kind]):
            return None
        typed = self.saying(claim.field.key) if wanted == "correct" else {"text": "An early report erred."}
        return f"claim_{wanted}", (claim.id,), typed

    def gate(self, user):
        person, other = self.chance.sample(self.people, 2)
        state = Victim.objects.get(id=person).state
        onward = {"draft": "person_publish", "withdrawn": "person_reinstate", "published": "person_withdraw"}[state]
        hold = Hold.objects.filter(lifted_at=None).order_by("id").first()
        merged = Merge.objects.first()
        tie = {"relative": other, "relation": "sibling", **self.saying("relative")}
        return self.pick(
            [
                *[(onward, (person,), {"basis": "public-record"})] * (1 if state == "published" else 4),
                *([("hold_lift", (hold.id,), {})] * 3 if hold else [("person_hold", (person,), {})]),
                ("person_consent", (person,), {"given": self.pick(("yes", "yes", "no")), "how": "By letter"}),
                ("accept_all", ("person", person), {}),
                ("person_unmerge", (merged.pk,), {"answer": "unsure"})
                if merged
                else ("pair", (person, other), {"answer": "same"}),
                (f"relative_add?q={other}", (person,), tie),
            ]
        )

    def family(self, user):
        if waiting := Wish.objects.filter(state="waiting").order_by("id").first():
            return "wish", (waiting.id,), {"answer": self.pick(("grant", "grant", "decline"))}
        if refusal := self.pick(Wish.objects.filter(state="in-force", show=False).order_by("id")):
            return "contact_wishes", (refusal.contact_id,), {refusal.matter: "yes"}
        return "contact_wishes", (self.pick(self.contacts).id,), {self.pick(YES_OR_NO).value: "no"}

    def wider(self, user):
        source, record = Source.objects.get(id=self.pick(self.sources[1:]).id), self.pick(self.records())
        tag, note = Tag.objects.order_by("id").first(), Correction.objects.filter(removed_at=None).first()
        toll = Claim.objects.filter(field="toll", state="accepted").exists()
        self.event.refresh_from_db()
        return self.pick(
            [
                ("source_reinstate" if source.retracted_at else "source_retract", (source.id,), {}),
                ("source_edit", (source.id,), {"title": self.words(), "confidential": self.pick(("", "on"))}),
                ("event_withdraw" if self.event.state == "published" else "event_publish", (self.event.id,), {}),
                ("event_publish", (self.event.id,), {}),
                ("event_edit", (self.event.id,), {"title": self.words()}),
                ("event_toll", (self.event.id if toll else None,), {"scope": "people who died"}),
                *[("tag", (record.kind, record.id), {"name": self.pick(("Choir", "choir", "Rowers"))})] * 2,
                ("tag_change", (tag and tag.id,), {"public": "on", "name": self.pick(("", "Singers"))}),
                ("correction_remove", (note and note.id,), {}),
            ]
        )
