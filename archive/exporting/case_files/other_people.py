"""Take other people's names out of the texts in one person's case file."""

from dataclasses import replace
from functools import cache

from archive.matching.mentions.bearers import Bearer, NameState
from archive.matching.mentions.masks import as_shown
from archive.matching.mentions.verdicts import Context, Effect, Passage, judge
from archive.matching.mentions.words import anchors_in
from archive.models import ErasureDoubt
from archive.models.mentions import digest_of
from archive.public.build.mentions.erased import ErasedNames
from archive.public.build.mentions.known_names import names_of, ties_of
from archive.public.build.mentions.lookup import NameLookup
from archive.public.build.record_data import PersonData
from archive.values.words.text import WITHHELD_TEXT


class OtherPeople:
    def __init__(self, person: PersonData) -> None:
        self.withheld = 0  # Texts from which something was taken.
        self._ids, ties = {person.id, *person.merged}, frozenset(ties_of(person.statements))
        self._own = [Bearer(person.id, name, NameState.SHOWN, ties) for name in names_of(person)]
        self._context, self._lookup = Context(person.id, ties=ties), NameLookup()
        self._read = cache(self._without)

    def without(self, text: str, *, public: bool = False, place: bool = False) -> str:
        """A text that is `public` keeps the names that are. In any other, what is said of them is private too."""
        if (shown := self._read(text, public, place)) != text:
            self.withheld += 1
        return shown

    def are_in(self, text: str, *, public: bool = False) -> bool:
        return self._read(text, public, False) != text

    def _without(self, text: str, public: bool, place: bool) -> str:
        if not text:
            return text
        if ErasureDoubt.objects.filter(digest=digest_of(text)).exists():
            return WITHHELD_TEXT
        anchors, close = anchors_in(text), self._context.ties
        people = [
            replace(each, state=NameState.DRAFT) if not (public or hidden) else each
            for hidden in (True, False)
            for each in self._lookup.people_in(anchors, hidden=hidden, close=close)
            if each.id not in self._ids
        ]
        others = [*self._lookup.protected_in(anchors), *people, *ErasedNames([text]).named_in([text])]
        passage = Passage(text, place=place)
        verdicts = judge([passage], [*others, *self._own], self._context).get(passage, ()) if others else ()
        if all(each.effect is Effect.SHOWN for each in verdicts):
            return text
        return as_shown(text, verdicts) or WITHHELD_TEXT
