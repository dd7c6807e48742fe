"""Number a page's sources, so that each fact leads to its source and each source leads back."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from django.utils.translation import gettext as _
from msgspec import Struct

from archive.public import read
from archive.public.documents import Bundle, PublicCitation, PublicFact, SourceDocument
from archive.values.fields import BUILT_IN
from archive.values.locator_words import locator_words
from archive.values.locators import without_region
from archive.values.source_kinds import SOURCE_KINDS
from archive.values.subjects import About
from memorial.pages.languages import address_of, language, site_in_hand
from memorial.pages.phrases import date_words, with_commas, withheld_text
from memorial.pages.text_versions import label_words, title_of


def label_of(fact: PublicFact, about: About) -> str:
    return label_words(site_in_hand(), fact.field, fact.label) if fact.label else _label(about, fact.field, language())


@lru_cache(maxsize=512)
def _label(about: About, key: str, _language: str) -> str:
    return str(BUILT_IN.get(about, key).label)


def text_of(fact: PublicFact, bundle: Bundle) -> str:
    if fact.value.type == "within":
        larger = bundle.places.get(fact.value.text) or read.places_by_id([fact.value.text]).get(fact.value.text)
        return larger.title if larger else withheld_text()
    return bundle.events[fact.value.text].title if fact.value.type == "event" else fact.value.typed().words()


def _address(fact: PublicFact) -> str:
    if fact.places:
        return address_of("place", fact.places[0])
    return address_of(kind, fact.value.text) if (kind := fact.value.kind.REFERS_TO) in ("event", "place") else ""


class Reference(Struct, frozen=True):
    """A source as it is cited."""

    source: SourceDocument

    @property
    def kind(self) -> str:
        return str(SOURCE_KINDS[self.source.kind])

    @property
    def title(self) -> str:
        return _("%s held by the archive") % self.kind if self.source.confidential else self.source.title

    @property
    def date(self) -> str:
        return date_words(self.source.date)


class Remark(Struct, frozen=True):
    """What a source says of one fact, beyond the fact itself."""

    label: str
    citation: PublicCitation

    @property
    def says(self) -> str:
        return self.citation.says.typed().words() if self.citation.says else ""


class Note(Struct):
    """One place in one source."""

    number: int
    reference: Reference
    locator: str
    remarks: list[Remark] = []


class Mark(Struct, frozen=True):
    number: int
    first: bool  # The source's note links back to this one.


class Cited(Struct):
    """A fact as it stands on a page."""

    text: str
    marks: list[Mark]
    language: str = ""
    inferred: bool = False
    disputed: bool = False
    aside: str = ""  # Who said it, when it was, or how it is pronounced.
    address: str = ""  # Where it leads.
    runs_on: bool = False  # In the paragraph before it.


class Row(Struct, frozen=True):
    """A label and its facts. Each group is one fact, or the values between which sources differ."""

    label: str
    groups: list[list[Cited]]


class Notes:
    """Cite facts in the order in which the page shows them."""

    def __init__(self, bundle: Bundle, about: About) -> None:
        self._bundle = bundle
        self._about = about
        self._notes: dict[tuple[str, str], Note] = {}

    def all(self) -> list[Note]:
        return list(self._notes.values())

    def cite(self, fact: PublicFact, text: str = "", aside: str = "") -> Cited:
        marks: dict[int, Mark] = {}
        for citation in fact.citations:
            # Only the desk has the picture in which to find a region.
            place = citation.source, (locator := without_region(citation.locator))
            if first := place not in self._notes:
                reference = Reference(self._bundle.sources[citation.source])
                self._notes[place] = Note(len(self._notes) + 1, reference, locator_words(locator))
            note = self._notes[place]
            marks.setdefault(note.number, Mark(note.number, first))
            speaker = citation.attributed_to not in ("", aside)
            if citation.quotation or speaker or citation.inferred or citation.says:
                self._remark(note, Remark(label_of(fact, self._about), citation))
        if fact.value.type == "event" and not text:
            text = title_of(self._bundle.events[fact.value.text])
        return Cited(
            text or text_of(fact, self._bundle),
            [marks[number] for number in sorted(marks)],
            language=fact.value.detail.get("language", ""),
            inferred=fact.inferred,
            disputed=fact.status == "disputed",
            aside=aside,
            address=_address(fact),
            runs_on="runs_on" in fact.value.detail,
        )

    def cite_all(self, facts: Iterable[PublicFact]) -> list[Cited]:
        return [self.cite(fact) for fact in facts]

    @staticmethod
    def _remark(note: Note, remark: Remark) -> None:
        """One quotation often supports several facts, and is given once."""
        for place, other in enumerate(note.remarks):
            if other.citation == remark.citation:
                if remark.label not in other.label:
                    note.remarks[place] = Remark(with_commas([other.label, remark.label]), remark.citation)
                return
        note.remarks.append(remark)


def row(label: str, groups: Sequence[list[Cited]]) -> list[Row]:
    """The row, unless it is empty. Where neighbouring facts have the same sources, the marks stand once, at the end."""
    kept = [group for group in groups if group]
    for group, following in pairwise(kept):
        this, that = group[-1], following[0]
        if not (this.disputed or that.disputed) and [m.number for m in this.marks] == [m.number for m in that.marks]:
            that.marks, this.marks = this.marks, []
    return [Row(label, kept)] if kept else []
