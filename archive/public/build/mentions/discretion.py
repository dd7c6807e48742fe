"""What a family has refused stays off other pages too: in a passage quoted for someone else, and in a headline."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from django.db.models import Q, QuerySet

from archive.matching.mentions.bearers import Bearer
from archive.matching.mentions.spans import Form, find_spans
from archive.matching.mentions.verdicts import Context, Effect, Ground, Passage, Verdict
from archive.models import Claim, SourceKind
from archive.models.duplicates import group_of, heads_of
from archive.values.facts import ClaimState
from archive.values.subjects import SUBJECT_COLUMNS, Subject
from archive.values.words.text import fold

from .known_names import NameRow, name_rows
from .text_index import Holder

# Two quotations from one source are of one passage if they share so many words in a row.
_SHARED_WORDS = 6
# The title of a list, a book or an official record is seldom about one death, unless it names the person.
_WITH_HEADLINES = (SourceKind.NEWS, SourceKind.PHOTOGRAPH, SourceKind.OTHER)
_TELLING = ~Q(quotation="") | Q(field="cause")


def _marks(text: str, source: str) -> Iterator[str]:
    words = fold(text).split()
    yield text
    for start in range(max(1, len(words) - _SHARED_WORDS + 1)):
        yield " ".join([source, *words[start : start + _SHARED_WORDS]])


def _passages(claims: QuerySet[Claim]) -> Iterator[tuple[Holder, bool, str, str]]:
    """Each with whose it is, whether it is the circumstances themselves, its text and its source."""
    rows = claims.filter(_TELLING).exclude(state=ClaimState.PROPOSED)
    for field, value, quotation, source, *ids in rows.values_list(
        "field", "value", "quotation", "source", *SUBJECT_COLUMNS
    ).iterator():
        holder = Subject.among(ids)
        assert holder
        if quotation:
            yield holder, False, quotation, source
        if field == "cause" and value:
            yield holder, True, value, source


def holders_quoting(people: Collection[str], *, any_source: bool) -> set[Holder]:
    """The records that have a passage in common with one of these people."""
    theirs = list(_passages(Claim.objects.filter(victim__in=group_of(*people)))) if people else []
    if not theirs:
        return set()
    marks = {mark for *_whose, text, source in theirs for mark in _marks(text, source)}
    near = Q(source__in={each[3] for each in theirs})
    if any_source:
        texts = [each[2] for each in theirs]
        near |= Q(quotation__in=texts) | Q(field="cause", value__in=texts)
    others = _passages(Claim.objects.filter(near))
    return {holder for holder, _cause, *cited in others if not marks.isdisjoint(_marks(*cited))}


class Refusals:
    """Read when first needed."""

    @cached_property
    def _people(self) -> list[NameRow]:
        return list(name_rows(unquoted=True))

    @cached_property
    def _by_mark(self) -> dict[str, set[str]]:
        found, discreet = defaultdict(set), {row.victim for row in self._people if row.discreet}
        members = group_of(*{row.victim for row in self._people}) if self._people else []
        heads = heads_of(members) if members else {}
        for (_kind, id_), cause, text, source in _passages(Claim.objects.filter(victim__in=members)):
            for mark in _marks(text, source) if not cause or heads[id_] in discreet else ():
                found[mark].add(heads[id_])
        return found

    @cached_property
    def _discreet(self) -> list[Bearer]:
        return [row.bearer() for row in self._people if row.discreet]

    def verdicts(
        self, passages: Iterable[Passage], context: Context, kind: str = ""
    ) -> Iterator[tuple[Passage, Verdict]]:
        """`kind` is that of the source, if these are a source's texts."""
        for passage in passages:
            told = passage.part == "quotation" or (passage.field, passage.part) == ("cause", "value")
            if not (told or (kind and passage.part in ("title", "url"))) or not self._people:
                continue
            marks = _marks(passage.text, passage.source) if told else ()
            if ids := {id_ for mark in marks for id_ in self._by_mark.get(mark, ())} - {context.owner}:
                yield passage, _verdict(passage, context, ids, Ground.SOURCE)
            elif ids := self._about(passage, context, kind):
                yield passage, _verdict(passage, context, ids, Ground.NONE)

    def _about(self, passage: Passage, context: Context, kind: str) -> set[str]:
        """Those of whose death it may tell."""
        cited = [each for each in self._discreet if passage.source in each.ties and (kind or each.id != context.owner)]
        if kind in _WITH_HEADLINES:
            return {each.id for each in cited}
        spans = find_spans(passage.text, [each for each in cited if each.spelling]) if cited else ()
        return {fit.bearer.id for span in spans for fit in span.fits if fit.form is Form.NAME}


def _verdict(passage: Passage, context: Context, ids: set[str], ground: Ground) -> Verdict:
    meant = min(ids) if ground else ""
    answers = [each for each in context.answers(passage) if each.discreet]
    for answer in answers[:1]:
        if answer.meant in ids or (not answer.meant and ids <= answer.ruled_out):
            meant, ground = answer.meant, Ground.ANSWER
    effect = Effect.SHOWN if ground and not meant else Effect.DROPPED
    return Verdict(0, len(passage.text), tuple(sorted(ids)), meant, ground, effect, discreet=True)
