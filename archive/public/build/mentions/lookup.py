"""Find who may be named in some texts, without reading everyone's name."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

from django.db.models import Q

from archive.matching.mentions.bearers import HIDDEN, Bearer, NameState
from archive.matching.mentions.shapes import shape_of
from archive.matching.mentions.spans import Form, find_spans
from archive.matching.mentions.words import anchor_of, anchors_in, is_inflected, stem_of
from archive.matching.parts import written_words
from archive.models import LabelWord
from archive.models.name_index.tables import LAST_LETTER
from archive.public.build.protected_names import ProtectedNames

from .known_names import NameRow, name_rows
from .text_index import NameKey

# In characters.
_NEAR, _SHORT = 80, 6000


def keys_of_protected(spelling: str) -> list[NameKey]:
    """A surname alone gives one away."""
    shape = shape_of(spelling)
    alone = [NameKey(anchor_of(shape.parts[place])) for place in sorted(shape.surnames) if shape.stands_alone(place)]
    return [*alone, *(NameKey(*key) for key in shape.index_keys(by_surname=True))]


@lru_cache(maxsize=2)
def protected_by_anchor(names: frozenset[Bearer]) -> Mapping[str, Sequence[tuple[NameKey, Bearer]]]:
    found = defaultdict(list)
    for name in names:
        for key in keys_of_protected(name.spelling):
            found[key.anchor].append((key, name))
    return dict(found)


class NameLookup:
    """It remembers what it has read, so it lasts only while no name changes."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        """The names that these texts may hold are read together, when the first is asked for."""
        self._expected = set[str]().union(*map(anchors_in, set(texts)))
        self._read: dict[bool, set[str]] = {True: set(), False: set()}
        # By the first anchor, and then by each of the others. "" stands for none.
        self._rows: dict[bool, dict[str, dict[str, list[NameRow]]]] = {True: {}, False: {}}
        self._sharing: dict[Bearer, list[Bearer]] = {}

    @cached_property
    def protected(self) -> ProtectedNames:
        return ProtectedNames()

    def protected_in(self, anchors: frozenset[str]) -> list[Bearer]:
        """Whatever they apply to."""
        known = protected_by_anchor(self.protected.every)
        keys = (pair for anchor in anchors & known.keys() for pair in known[anchor])
        return sorted({name for key, name in keys if key.is_among(anchors)}, key=lambda each: each.id)

    def _load(self, anchors: frozenset[str], hidden: bool) -> dict[str, dict[str, list[NameRow]]]:
        if not anchors <= self._read[hidden]:
            wanted = (anchors | self._expected) - self._read[hidden]
            self._read[hidden] |= wanted
            states = [state for state in NameState if (state in HIDDEN) == hidden]
            for row in name_rows(anchor=wanted, state=states):
                by_other = self._rows[hidden].setdefault(row.anchor, {})
                for other in row.other_anchors.split() or [""]:
                    by_other.setdefault(other, []).append(row)
                # The first name alone can be enough for someone who was taken down, or for a relative.
                by_other.setdefault(row.victim, []).append(row)
                if row.state == NameState.TAKEN_DOWN:
                    by_other.setdefault("", []).append(row)
        return self._rows[hidden]

    def people_in(self, anchors: frozenset[str], *, hidden: bool, close: Collection[str] = ()) -> list[Bearer]:
        """Those whose names are hidden, or else the others. For those who are `close`, one word is enough."""
        known, rows = self._load(anchors, hidden), set[NameRow]()
        for anchor in anchors & known.keys():
            for other in known[anchor].keys() & {"", *anchors, *close}:
                rows.update(known[anchor][other])
        return list(dict.fromkeys(row.bearer() for row in sorted(rows)))

    def sharing_a_surname(self, name: Bearer) -> list[Bearer]:
        """The people with a page, among those to whom this protected name applies, who have one of its surnames."""
        if name not in self._sharing:
            anchors = {key.anchor for key in keys_of_protected(name.spelling) if not key.others}
            words = [word for word in written_words(name.spelling) if not anchors.isdisjoint(anchors_in(word))]
            # A woman's form of a Russian or Greek surname has another ending.
            inflected = (Q(word__gte=stem_of(w), word__lt=stem_of(w) + LAST_LETTER) for w in words if is_inflected(w))
            having = LabelWord.objects.filter(Q(Q(word__in=words), *inflected, _connector=Q.OR))
            rows = sorted(name_rows(victim=set(having.values_list("person", flat=True)), state=NameState.SHOWN.value))
            applying = self.protected.of_people({row.victim for row in rows})
            self._sharing[name] = [row.bearer() for row in rows if name in applying[row.victim]]
        return self._sharing[name]

    def everyone_in(self, text: str) -> list[Bearer]:
        anchors = anchors_in(text)
        return [*self.people_in(anchors, hidden=True), *self.people_in(anchors, hidden=False)]

    def rivals_in(self, text: str, bearers: Sequence[Bearer]) -> list[Bearer]:
        """Whoever else could be meant where these are named. A long text may name thousands more."""
        spans = [each for each in find_spans(text, bearers) if any(fit.form is not Form.GIVEN for fit in each.fits)]
        near = (text[max(0, each.start - _NEAR) : each.end + _NEAR] for each in spans)
        return self.everyone_in(text if len(text) < _SHORT else " ".join(near))

    def named_in(self, text: str) -> set[Bearer]:
        """The people whom the text may name."""
        fits = (fit for span in find_spans(text, self.everyone_in(text)) for fit in span.fits)
        return {fit.bearer for fit in fits if fit.form in (Form.NAME, Form.BEGINNING)}
