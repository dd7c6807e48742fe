"""Find where other records' texts may name someone who is to be erased, and say which of them surely do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from django.db import models

from archive.models import (
    ArchiveSettings,
    Claim,
    Event,
    FamilyContact,
    KnownName,
    LabelWord,
    Letter,
    Mention,
    PersonLabel,
    Source,
    SourceText,
    User,
)
from archive.models.mentions import SITE, digest_of
from archive.models.merges import group_of, head_of, heads_of
from archive.public.building.dossiers import PersonDossier, load_people
from archive.public.building.mentions.contexts import Answers
from archive.public.building.mentions.known_names import name_rows, names_of, ties_of
from archive.public.building.mentions.lookup import NameLookup
from archive.public.building.mentions.passages import is_place
from archive.values.matching.parts import written_words
from archive.values.mentions.bearers import Bearer, NameState
from archive.values.mentions.masks import masked
from archive.values.mentions.spans import Form, find_spans
from archive.values.mentions.verdicts import Context, Effect, Ground, Passage, Verdict, judge
from archive.values.mentions.words import anchors_in
from archive.values.settling import ClaimState

from . import letters
from .scrubbing import RowSearch, texts_of

# A living person's own name, which is most often a namesake's.
_SIGNED = {(Letter, "sender"), (Letter, "signature"), (FamilyContact, "name")}


@dataclass(frozen=True, slots=True)
class Naming:
    """A run of a stored text."""

    row: models.Model
    record_id: str
    text: str
    start: int
    end: int
    sure: bool = False
    effect: str = Effect.DROPPED

    @property
    def key(self) -> str:
        """The same words in one record are asked about once, however many of its rows hold them."""
        apart = self.record_id or f"{self.row._meta.label_lower} {self.row.pk}"
        return digest_of(f"{apart} {digest_of(self.text)} {self.start}")

    def visible_to(self, user: User) -> bool:
        row = self.row
        if isinstance(row, Letter):
            return letters.visible_to(user).filter(pk=row.pk).exists()
        if isinstance(row, FamilyContact) or hasattr(row, "contact"):
            return user.sees_confidential
        source = row if isinstance(row, Source) else getattr(getattr(row, "batch", None) or row, "source", None)
        return not source or source.visible_to(user)


def record_of(row: models.Model) -> tuple[str, str]:
    """The kind and id of the record that the row belongs to. Both are empty if there is none."""
    if isinstance(row, Source | Event):
        return row._meta.model_name or "", row.id
    if isinstance(row, ArchiveSettings):
        return SITE, SITE
    holder = row if hasattr(row, "victim_id") else getattr(row, "contact", row)
    for kind, column in (("person", "victim_id"), ("event", "event_id"), ("source", "source_id")):
        if id_ := getattr(holder, column, None):
            return kind, id_
    return "", ""


class NameSearch:
    def __init__(self, person: PersonDossier) -> None:
        self.id, self.names = person.id, frozenset(names_of(person))
        ties = frozenset(ties_of(person.statements))
        self._events = {each.value.store().text for each in person.statements if each.field.key == "event"}
        self._theirs = [Bearer(person.id, name, NameState.TAKEN_DOWN, ties) for name in sorted(self.names)]
        self._keys = [key for each in self._theirs for key in each.shape.index_keys(by_surname=True)]
        # A page can name them by one word, where its other texts or its ties make that plain.
        self._on_pages: dict[str, list[Mention]] = defaultdict(list)
        for each in Mention.objects.filter(candidates__contains=person.id, discreet=False):
            self._on_pages[each.text].append(each)
        self.rows = RowSearch(self._may_be_in)

    def _may_be_in(self, text: str) -> bool:
        anchors = anchors_in(text)
        return text in self._on_pages or any(
            anchor in anchors and (not others or others & anchors) for anchor, others in self._keys
        )

    def is_in(self, text: str) -> bool:
        return any(fit.form is Form.NAME for span in find_spans(text, self._theirs) for fit in span.fits)

    def without(self, text: str) -> str:
        """For words that are about them."""
        return masked(text, ((span.start, span.end) for span in find_spans(text, self._theirs)))

    def namesakes(self) -> list[str]:
        """Those whose own name is, or holds, one of theirs."""
        found = set[str]()
        for words in map(written_words, self.names):
            having = PersonLabel.objects.filter(LabelWord.having([*words[:1], *words[-1:]], whole=True))
            spellings = KnownName.objects.filter(victim__in=having.values("victim")).values_list("victim", "spelling")
            is_in = cache(self.is_in)
            found.update(id_ for id_, spelling in spellings if is_in(spelling))
        return sorted(found - {self.id})

    def namings(self, rows: Iterable[models.Model]) -> list[Naming]:
        lookup, context_of = NameLookup(), cache(self._context)
        return [each for row in rows for each in self._in_row(row, lookup, *context_of(*record_of(row)))]

    def _context(self, kind: str, id_: str) -> tuple[Context, list[Bearer], bool]:
        """Also the owner's names, and whether the record is of other events than theirs, and so a world apart."""
        ids = group_of(id_) if kind == "person" else [id_]
        owner, answers = ids[0] if kind == "person" else "", Answers(ids)
        if kind == "source":
            citing = Claim.objects.filter(source=id_).exclude(state=ClaimState.REJECTED).values_list("victim")
            people = set(heads_of([each or "" for (each,) in citing.distinct()[:50]]).values())
            owner = people.pop() if len(people) == 1 else ""
        statements = [each for person in load_people([owner] if owner else []) for each in person.statements]
        ties, own = frozenset(ties_of(statements)), [row.bearer() for row in name_rows(victim=owner)]
        events = {each.value.store().text for each in statements if each.field.key == "event"}
        apart = bool(events and self._events) and all(ties.isdisjoint({self.id, *each.ties}) for each in self._theirs)
        context = Context(owner, "", ties, id_ if kind == "event" else "", lambda each: answers.of(ids, each.text))
        return context, own, apart

    def _in_row(
        self, row: models.Model, lookup: NameLookup, context: Context, own: list[Bearer], apart: bool
    ) -> Iterator[Naming]:
        record_id = record_of(row)[1]
        for column, text in dict.fromkeys(pair for pair in texts_of(row) if self._may_be_in(pair[1])):
            field, source = (
                getattr(row, "field", ""),
                row.pk if isinstance(row, Source) else getattr(row, "source_id", ""),
            )
            passage = Passage(text, field, column, source or "", column in ("value", "wording") and is_place(field))
            others = [*own, *lookup.rivals_in(text, self._theirs), *lookup.protected_in(anchors_in(text))]
            bearers = [*self._theirs, *dict.fromkeys(each for each in others if each.id != self.id)]
            found = [each for each in judge([passage], bearers, context).get(passage, ()) if self.id in each.candidates]
            doubtful = apart or passage.place or (type(row), column) in _SIGNED
            sure = {each: self._is_sure(each, text, row, doubtful) for each in found}
            for each in found:
                # A first name is theirs only if the full name before it is.
                follows = each.ground is not Ground.NAMED or all(sure.values())
                if each.meant == self.id or not each.ground:
                    yield Naming(row, record_id, text, each.start, each.end, sure[each] and follows, each.effect)
            for known in self._on_pages.get(text, ()):
                here = known.record_id == head_of(record_id) or (not record_id and known.part == "tag")
                new = not any(each.overlaps(known.start, known.end) for each in found)
                if here and new and (known.meant == self.id or not known.ground):
                    answered = known.ground == Ground.ANSWER
                    yield Naming(row, record_id, text, known.start, known.end, answered, known.effect)

    def _is_sure(self, verdict: Verdict, text: str, row: models.Model, doubtful: bool) -> bool:
        if verdict.meant != self.id or not verdict.sure:
            return False
        if verdict.ground is Ground.ANSWER:
            return True
        in_mail_address = "@" in "".join(text[verdict.start : verdict.end + 40].split(" ")[:1])
        # The attachment may be of them too, and only someone who opens it can tell.
        attached = isinstance(row, Letter) and row.file_id
        in_long_text = verdict.ground is Ground.NAMED and isinstance(row, SourceText)
        return not (doubtful or in_mail_address or attached or in_long_text)
