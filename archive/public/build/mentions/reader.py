"""Read a document's texts for names, with all that the archive knows of who could be meant."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from archive.matching.mentions.bearers import Bearer, NameState
from archive.matching.mentions.kin import is_a_description
from archive.matching.mentions.verdicts import Context, Passage, Verdict, judge
from archive.matching.mentions.words import anchors_in
from archive.models import PublicCitation
from archive.models.mentions import SITE
from archive.public.documents import EventDocument, PersonDocument, PlaceDocument, SourceDocument
from archive.values.facts import REVIEWED

from .contexts import Answers, PublicSince
from .discretion import Refusals
from .erased import ErasedNames
from .known_names import name_rows, names_of, states_when_shown, ties_of
from .lookup import NameLookup
from .passages import passages_of, texts_in
from .text_index import Reading

if TYPE_CHECKING:
    from archive.public.build.record_data import PersonData, RecordData


def bearers_of(person: "PersonData", document: PersonDocument) -> list[Bearer]:
    """Their own names as this document has them. For a preview, the index still takes them for a draft's."""
    ties = frozenset(ties_of(each for each in person.statements if each.state in REVIEWED))
    states = states_when_shown(names_of(person), [name.text for name in document.names()])
    return [Bearer(person.id, text, state, ties) for text, state in states.items()]


class NameReader:
    """For the records of one batch. A list's rows hold no names, and cost it a few queries in all."""

    def __init__(self, ids: Collection[str], texts: Iterable[str]) -> None:
        texts = set(texts)
        self.lookup, self._erased = NameLookup(texts), ErasedNames(texts)
        self._answers, self._refusals = Answers(ids), Refusals()

    @classmethod
    def of(cls, loaded: Sequence["RecordData"]) -> "NameReader":
        ids = [id_ for each in loaded for id_ in (each.id, *getattr(each, "merged", ()))]
        return cls(ids, texts_in(statement for each in loaded for statement in each.statements))

    def person(self, person: "PersonData", document: PersonDocument) -> Reading:
        passages = passages_of(document)
        names, ids = [each for each in passages if each.part == "name"], [person.id, *person.merged]
        # A victim keeps their own name. Only in one such as "Hedda, mother of…" is another withheld.
        passages = [each for each in passages if each.part != "name" or is_a_description(each.text)]
        reading = _anchors_of(passages)
        anchors = reading.anchors | reading.in_places
        protected = self.lookup.protected_in(anchors) if person.protected else []
        hidden = [each for each in protected if each in person.protected]
        hidden += (each for each in self._hidden_people(passages, anchors) if each.id != person.id)
        context = self._context("person", ids, owner=person.id)
        claims = (each for each in (*person.statements, *person.set_aside) if each.field.key == "name")
        if hidden or {each.value.store().text for each in claims} - {each.text for each in names}:
            own, sex = bearers_of(person, document), document.settled("sex")
            ties = frozenset(ties_of(each for each in person.statements if each.state in REVIEWED))
            context = replace(context, sex=sex.store().text if sex else "", ties=ties)
            reading.verdicts = self._judge(passages, anchors, hidden, own, context)
        return self._with_other_doubts(reading, passages, ids, context)

    def event(self, document: EventDocument) -> Reading:
        passages, names = passages_of(document), self.lookup.protected
        reading, attributed = _anchors_of(passages), names.attributed[document.id]
        anchors = reading.anchors | reading.in_places
        protected = [each for each in self.lookup.protected_in(anchors) if each in names.of_events[document.id]]
        context = replace(
            self._context("event", [document.id]),
            event=document.id,
            may_stand=lambda passage, bearer: passage.field == "responsibility" and bearer.id in attributed,
        )
        hidden = [*protected, *self._hidden_people(passages, anchors)]
        reading.verdicts = self._judge(passages, anchors, hidden, [], context)
        return self._with_other_doubts(reading, passages, [document.id], context)

    def place(self, document: PlaceDocument) -> Reading:
        """People of any event can be there, so every protected name applies."""
        passages, context = passages_of(document), self._context("place", [document.id])
        reading = _anchors_of(passages)
        anchors = reading.anchors | reading.in_places
        hidden = [*self.lookup.protected_in(anchors), *self._hidden_people(passages, anchors)]
        reading.verdicts = self._judge(passages, anchors, hidden, [], context)
        return self._with_other_doubts(reading, passages, [document.id], context)

    def source(self, document: SourceDocument, also: Collection[Bearer] = (), own: Sequence[Bearer] = ()) -> Reading:
        """For a preview, the names that `also` apply to the page that will cite it, and its person's `own`."""
        passages, names = passages_of(document), self.lookup.protected
        reading, context = _anchors_of(passages), self._context("source", [document.id])
        hidden = [
            *(
                e
                for e in self.lookup.protected_in(reading.anchors)
                if e in also or names.applies_to_source(e, document.id)
            ),
            *self._hidden_people(passages, reading.anchors),
        ]
        if hidden:
            citing = PublicCitation.objects.filter(source_id=document.id).values_list("person", flat=True)[:2]
            if len(people := {*citing, *(each.id for each in own)}) == 1 and (owner := people.pop()):
                own = own or list(dict.fromkeys(row.bearer() for row in sorted(name_rows(victim=owner))))
                context = replace(context, owner=owner, ties=frozenset().union(*(each.ties for each in own)))
            reading.verdicts = self._judge(passages, reading.anchors, hidden, own, context)
        return self._with_other_doubts(reading, passages, [document.id], replace(context, owner=""), document.kind)

    def settings(self, passages: Sequence[Passage]) -> Reading:
        """They stand on every page, so every protected name applies."""
        reading, context = _anchors_of(passages), self._context(SITE, [SITE])
        hidden = [*self.lookup.protected_in(reading.anchors), *self._hidden_people(passages, reading.anchors)]
        reading.verdicts = self._judge(passages, reading.anchors, hidden, [], context)
        return self._with_other_doubts(reading, passages, [SITE], context)

    def _hidden_people(self, passages: Iterable[Passage], anchors: frozenset[str]) -> list[Bearer]:
        erased = self._erased.named_in(each.text for each in passages if not each.place)
        return [*self.lookup.people_in(anchors, hidden=True), *erased]

    def _context(self, kind: str, ids: Sequence[str], owner: str = "") -> Context:
        answers = partial(self._answers.of, ids)
        return Context(owner, answers=lambda each: answers(each.text), predates=PublicSince(kind, ids).predates)

    def _judge(
        self,
        passages: Sequence[Passage],
        anchors: frozenset[str],
        hidden: Sequence[Bearer],
        own: Sequence[Bearer],
        context: Context,
    ) -> dict[Passage, list[Verdict]]:
        ours = {each.id for each in own}
        hidden = [each for each in hidden if each.id not in ours]
        if not hidden and not any(each.hidden for each in own):
            return {}
        others = self.lookup.people_in(anchors, hidden=False, close=context.ties)
        others += [rival for each in hidden if each.protected for rival in self.lookup.sharing_a_surname(each)]
        if context.ties and any(each.protected for each in hidden):
            others += (row.bearer() for row in sorted(name_rows(victim=context.ties, state=NameState.SHOWN.value)))
        return judge(passages, [*hidden, *own, *dict.fromkeys(e for e in others if e.id not in ours)], context)

    def _with_other_doubts(
        self, reading: Reading, passages: Sequence[Passage], ids: Sequence[str], context: Context, kind: str = ""
    ) -> Reading:
        """Add what a family has refused, and what an erasure has left open."""
        for passage, verdict in self._refusals.verdicts(passages, context, kind):
            reading.verdicts.setdefault(passage, []).append(verdict)
        for passage in passages:
            if doubts := self._answers.doubts(ids, passage.text):
                # Each is asked about once, and that is where the erasure is finished.
                others = (
                    replace(each, candidates=())
                    if any(each.overlaps(d.start, d.end) for d in doubts) and not each.discreet
                    else each
                    for each in reading.verdicts.get(passage, ())
                )
                reading.verdicts[passage] = [*doubts, *others]
        return reading


def _anchors_of(passages: Iterable[Passage]) -> Reading:
    reading = Reading()
    for each in passages:
        if each.place:
            reading.in_places |= anchors_in(each.text)
        else:
            reading.anchors |= anchors_in(each.text)
    return reading
