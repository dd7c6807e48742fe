"""The desk's search box: the public site's search, among drafts and private facts too."""

from collections.abc import Sequence
from typing import Any

from django.db.models import CharField, Q, QuerySet, Value
from django.db.models.functions import Concat
from django.utils.translation import gettext as _

from archive.curation.duplicates.pairs import index_of
from archive.curation.events.records import with_parts
from archive.curation.transactions import chunks
from archive.matching.search.questions import Clue
from archive.matching.search.readings import Titles
from archive.matching.search.terms import SMALL_WORDS
from archive.matching.search.words import reading_words
from archive.models import Event, LabelTerm, LinkState, PersonLabel, PlaceLabel, PlaceLink
from archive.models.name_index.answers import Answer, answer_to
from archive.models.name_index.clues import Term
from archive.models.name_index.statements import WordIndex


def _with_places_within(ids: Sequence[str]) -> set[str]:
    found, level = set(ids), list(ids)
    while level:
        parts = (PlaceLabel.objects.filter(within__in=some).values_list("pk", flat=True) for some in chunks(level))
        level = [id_ for some in parts for id_ in some if id_ not in found]
        found.update(level)
    return found


class _Desk:
    terms: type[Term] = LabelTerm

    def __init__(self, labels: QuerySet[PersonLabel]) -> None:
        self.people: QuerySet[Any] = labels
        self._tied: dict[Clue, QuerySet[Any]] = {}

    def index(self, narrowed: QuerySet[Any] | None) -> WordIndex:
        return index_of(self.people if narrowed is None else narrowed)

    def titles(self, words: Sequence[str]) -> tuple[Titles, Titles]:
        main = set(words) - SMALL_WORDS
        having = Q(Q(pk__in=[]), *(Q(search_text__contains=word) for word in main), _connector=Q.OR)
        places, events = (each.objects.filter(having).values_list("pk", "search_text") for each in (PlaceLabel, Event))
        return Titles(places), Titles(events)

    def tied(self, clue: Clue, *, of_each: bool) -> QuerySet[Any]:
        if clue not in self._tied:
            self._tied[clue] = LabelTerm.objects.filter(term__in=self._terms_of(clue))
        return self._tied[clue]

    @staticmethod
    def _terms_of(clue: Clue) -> Any:
        if clue.kind == "event":
            return [f"e{id_}" for id_ in with_parts(clue.ids)]
        standing = (LinkState.PROPOSED, LinkState.ACCEPTED)
        links = PlaceLink.objects.filter(place__in=_with_places_within(clue.ids), state__in=standing)
        return links.values(term=Concat(Value("l"), "key", output_field=CharField()))


def search_labels(labels: QuerySet[PersonLabel], query: str) -> Answer:
    """Its `matching` chooses those who fit every word."""
    return answer_to(_Desk(labels), query)


def understood(answer: Answer) -> str:
    """Empty where the words were only read as a name."""
    readings = [each.reading for each in answer.sections if each.closeness == "match"]
    if not any(each.clues for each in readings):
        return ""
    return _("Understood as: %s.") % _("; or ").join(map(reading_words, readings))
