"""Find where other records' texts may name someone who is to be erased, and say which of them surely do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from django.db import models
from django.db.models import Q

from archive.curation.events.records import with_parts
from archive.curation.families import letters
from archive.db.bulk import id_list
from archive.matching.mentions.bearers import Bearer, NameState
from archive.matching.mentions.masks import masked
from archive.matching.mentions.spans import Form, find_spans
from archive.matching.mentions.verdicts import Context, Effect, Ground, Passage, Verdict, judge
from archive.matching.mentions.words import anchors_in
from archive.matching.parts import written_words
from archive.models import (
    Ability,
    ArchiveSettings,
    Claim,
    Event,
    FamilyContact,
    ImportProblem,
    KnownName,
    LabelWord,
    Letter,
    Mention,
    MentionAnswer,
    PageVersion,
    PlaceLink,
    ProtectedName,
    Question,
    Reply,
    Source,
    SourceText,
    Tag,
    User,
)
from archive.models.duplicates import group_of, head_of, heads_of
from archive.models.mentions import SITE, digest_of
from archive.models.subjects import TABLES
from archive.public.build.mentions.contexts import Answers
from archive.public.build.mentions.known_names import name_rows, names_of, ties_of
from archive.public.build.mentions.lookup import NameLookup
from archive.public.build.mentions.passages import is_place
from archive.public.build.mentions.text_index import NameKey
from archive.public.build.record_data import PersonData, load_people
from archive.values.facts import OPEN, ClaimState
from archive.values.subjects import column_of

from .text_columns import RowSearch, texts_of

# A living person's own name, which is most often a namesake's.
_SIGNED = {
    (Letter, "sender"),
    (Letter, "signature"),
    (FamilyContact, "name"),
    (Source, "author"),
    (Source, "publisher"),
}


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
        return key_of(apart, digest_of(self.text), self.start)

    def visible_to(self, user: User) -> bool:
        row = self.row.question if isinstance(self.row, Reply) else self.row
        if isinstance(row, Letter):
            return letters.visible_to(user).filter(pk=row.pk).exists()
        if isinstance(row, FamilyContact) or hasattr(row, "contact"):
            return user.may(Ability.SEE_CONFIDENTIAL)
        source = row if isinstance(row, Source) else getattr(getattr(row, "batch", None) or row, "source", None)
        return not source or source.visible_to(user)


def key_of(record: str, digest: str, start: int) -> str:
    return digest_of(f"{record} {digest} {start}")


def record_of(row: models.Model) -> tuple[str, str]:
    """The kind and id of the record that the row belongs to. Both are empty if there is none."""
    if isinstance(row, Source | Event):
        return row._meta.model_name or "", row.id
    if isinstance(row, ArchiveSettings | PageVersion):
        return SITE, SITE
    if isinstance(row, PlaceLink):
        return "source", row.source_id
    if isinstance(row, Question | Reply):
        return (row.question if isinstance(row, Reply) else row).record
    holder = row if hasattr(row, "victim_id") else getattr(row, "contact", row)
    if isinstance(row, ImportProblem) and not row.victim_id:
        holder = row.batch
    for kind, column in (
        ("person", "victim_id"),
        ("event", "event_id"),
        ("place", "place_id"),
        ("source", "source_id"),
    ):
        if id_ := getattr(holder, column, None):
            return kind, id_
    return "", ""


def settled_names(person: PersonData) -> list[str]:
    """The reviewed come first. One that nobody has reviewed, beside those that someone has, may be a mistake."""
    names = names_of(person)
    return [name for name, claim in names.items() if claim.state != ClaimState.PROPOSED] or list(names)


def _last_id(model: type[MentionAnswer | Claim]) -> int:
    return model.objects.order_by("id").values_list("id", flat=True).last() or 0


class NameSearch:
    """It remembers what it has found, so that the long part can be done before the lock is taken."""

    def __init__(self, person: PersonData) -> None:
        self.id, self.names = person.id, frozenset(names_of(person))
        ties = frozenset(ties_of(person.statements))
        self._ties = {person.id, *ties, *with_parts(ties)}
        self._theirs = [Bearer(person.id, name, NameState.TAKEN_DOWN, ties) for name in sorted(self.names)]
        settled = set(settled_names(person))
        self._settled = [each for each in self._theirs if each.spelling in settled]
        self._keys: dict[str, set[NameKey]] = defaultdict(set)
        for anchor, others in (key for each in self._theirs for key in each.shape.index_keys(by_surname=True)):
            self._keys[anchor].add(NameKey(anchor, others))
        self._answered_to, self._claimed_to = _last_id(MentionAnswer), _last_id(Claim)
        self._found: dict[tuple[object, ...], list[Naming]] = {}
        # A page can name them by one word, where its other texts or its ties make that plain.
        # By the text, and then by the record. A tag belongs to none.
        self._on_pages: dict[str, dict[str, list[Mention]]] = {}
        for each in Mention.objects.filter(candidates__contains=person.id, discreet=False):
            for record_id in (each.record_id, *[""] * (each.part == "tag")):
                self._on_pages.setdefault(each.text, {}).setdefault(record_id, []).append(each)
        self.rows = RowSearch(self._may_be_in)

    def still_holds_for(self, person: PersonData) -> bool:
        """A namesake who has been entered since may be the one whom a text means."""
        new_names = Claim.objects.filter(id__gt=self._claimed_to, field="name").values_list("value", flat=True)
        return (
            names_of(person).keys() == self.names
            and _last_id(MentionAnswer) == self._answered_to
            and not any(self._may_be_in(each) for each in new_names.iterator())
        )

    def _may_be_in(self, text: str) -> bool:
        anchors = anchors_in(text)
        return text in self._on_pages or any(
            key.is_among(anchors) for each in self._keys.keys() & anchors for key in self._keys[each]
        )

    def is_in(self, text: str, names: Sequence[Bearer] = ()) -> bool:
        return any(fit.form is Form.NAME for span in find_spans(text, names or self._theirs) for fit in span.fits)

    def without(self, text: str) -> str:
        """For words that are about them."""
        return masked(text, ((span.start, span.end) for span in find_spans(text, self._theirs)))

    @cached_property
    def is_protected(self) -> bool:
        spellings = ProtectedName.objects.values_list("spelling", flat=True)
        return any(self.is_in(each) for each in spellings if self._has_first_name(each))

    @cached_property
    def namesakes(self) -> list[str]:
        """Those whose own name is, or holds, one of theirs."""
        found, is_in = set[str](), cache(self.is_in)
        for words in map(written_words, self.names):
            # Not joined: until it has counted a new list's rows, PostgreSQL would loop over each table for each row.
            ends = {*words[:1], *words[-1:]}
            having = [set(LabelWord.objects.filter(word=each).values_list("person", flat=True)) for each in ends]
            others = set.intersection(*having) - {self.id} if having else set()
            spellings = KnownName.objects.filter(victim__in=id_list(others)).values_list("victim", "spelling")
            found.update(id_ for id_, spelling in spellings if is_in(spelling))
        return sorted(found)

    def near_rows(self) -> list[models.Model]:
        """What is said of their relatives and their events, where a first name alone can mean them."""
        ties = list(self._ties)
        claims = Claim.objects.filter(Q(victim__in=group_of(*ties)) | Q(event__in=ties))
        return [
            each
            for each in claims.order_by("id")
            if any(self._has_first_name(text) for _column, text in texts_of(each))
        ]

    def _has_first_name(self, text: str) -> bool:
        return text in self._on_pages or not self._keys.keys().isdisjoint(anchors_in(text))

    def namings(self, rows: Iterable[models.Model]) -> list[Naming]:
        lookup, context_of = NameLookup(), cache(self._context)
        namings = []
        for row in rows:
            if (as_read := (row, *texts_of(row))) not in self._found:
                self._found[as_read] = list(self._in_row(row, lookup, *context_of(*record_of(row))))
            namings += self._found[as_read]
        return namings

    def _is_tied(self, kind: str, ids: Sequence[str]) -> bool:
        """Whether the record is a relative's, or an event or source of theirs, or shares one of those with them."""
        if kind not in (*TABLES, "source"):
            return False
        claims = Claim.objects.filter(**{f"{column_of(kind)}__in": ids})
        if kind == "source":
            people, events = (claims.filter(**{f"{each}__isnull": False}).values(each) for each in ("victim", "event"))
            claims = Claim.objects.filter(Q(victim__in=people) | Q(event__in=events))
        ties = list(self._ties)
        sharing = (
            Q(source__in=ties) | Q(linked_event__in=ties) | Q(event__in=ties) | Q(field="relative", value__in=ties)
        )
        return not self._ties.isdisjoint(ids) or claims.filter(sharing, state__in=OPEN).exists()

    def _context(self, kind: str, id_: str) -> tuple[Context, list[Bearer], bool]:
        """Also the owner's names, and whether the record is tied to them. If not, it may tell of a stranger."""
        ids = group_of(id_) if kind == "person" else [id_]
        owner, answers = ids[0] if kind == "person" else "", Answers(ids)
        if kind == "source":
            citing = Claim.objects.filter(source=id_).exclude(state=ClaimState.REJECTED).values_list("victim")
            people = set(heads_of([each or "" for (each,) in citing.distinct()[:50]]).values())
            owner = people.pop() if len(people) == 1 else ""
        statements = [each for person in load_people([owner] if owner else []) for each in person.statements]
        ties, own = frozenset(ties_of(statements)), [row.bearer() for row in name_rows(victim=owner)]
        context = Context(owner, "", ties, id_ if kind == "event" else "", lambda each: answers.of(ids, each.text))
        return context, own, self._is_tied(kind, ids)

    def _in_row(
        self, row: models.Model, lookup: NameLookup, context: Context, own: list[Bearer], tied: bool
    ) -> Iterator[Naming]:
        record_id = record_of(row)[1]
        if isinstance(row, Tag):
            tagged = row.tagged_victims.values_list("content_object", flat=True)
            tied = self._is_tied("person", list(tagged))
        for column, text in dict.fromkeys(pair for pair in texts_of(row) if self._has_first_name(pair[1])):
            field, source = (
                getattr(row, "field", ""),
                row.pk if isinstance(row, Source) else getattr(row, "source_id", ""),
            )
            of_a_place = (
                is_place(field) or isinstance(row, PlaceLink) or (field == "name" and record_of(row)[0] == "place")
            )
            passage = Passage(text, field, column, source or "", column in ("value", "wording") and of_a_place)
            others = [*own, *lookup.rivals_in(text, self._theirs), *lookup.protected_in(anchors_in(text))]
            bearers = [*self._theirs, *dict.fromkeys(each for each in others if each.id != self.id)]
            found = [each for each in judge([passage], bearers, context).get(passage, ()) if self.id in each.candidates]
            doubtful = not tied or passage.place or (type(row), column) in _SIGNED
            doubtful |= bool(found) and not self.is_in(text, self._settled)
            sure = {each: self._is_sure(each, text, row, doubtful) for each in found}
            for each in found:
                # A first name is theirs only if the full name before it is.
                follows = each.ground is not Ground.NAMED or all(sure.values())
                if each.meant == self.id or not each.ground:
                    yield Naming(row, record_id, text, each.start, each.end, sure[each] and follows, each.effect)
            for known in self._on_pages[text].get(head_of(record_id), ()) if text in self._on_pages else ():
                new = not any(each.overlaps(known.start, known.end) for each in found)
                if new and (known.meant == self.id or not known.ground):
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
