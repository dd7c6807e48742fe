"""People as the rows of a spreadsheet: one row each, with a column for each field and the citations beside them."""

from collections.abc import Iterator

from archive.public import read
from archive.public.documents import Bundle, PersonDocument, PublicFact
from archive.values.fields import PERSON_FIELDS
from memorial.pages.sources.footnotes import Reference, text_of

from .shapes import address_of, shared_facts

Cell = str | int
BETWEEN_VALUES = " | "
# A portrait has terms of its own, and the names and the count have their places at the front.
_NO_COLUMN = ("name", "count", "portrait")


class Table:
    def __init__(self, site: read.Site, day: str) -> None:
        built_in = [each.key for each in PERSON_FIELDS if each.privacy != "never" and each.key not in _NO_COLUMN]
        self._fields = list(dict.fromkeys(built_in + read.own_fields()))
        self._closing = {"exported": day, "licence": site.licence.name if site.licence else ""}
        if site.invented:
            self._closing["invented"] = "yes"
        self.sources: dict[str, Reference] = {}  # Those cited by the rows made so far.
        first = ["id", "url", "name", "other_names", "people"]
        last = ["tags", "disputed", "inferred", "citations", "reviewed", *self._closing]
        # An archive's own field may have the key of one of ours.
        self.header = [*first, *(f"own.{key}" if key in first + last else key for key in self._fields), *last]

    def rows(self, people: read.People) -> Iterator[list[Cell]]:
        return (self._row(person, bundle) for person, bundle in read.every_person(people))

    def _row(self, person: PersonDocument, bundle: Bundle) -> list[Cell]:
        facts = [fact for fact in shared_facts(person, bundle) if fact.field != "portrait"]
        values: dict[str, list[Cell]] = {}
        for fact in facts:
            values.setdefault(fact.field, []).append(_cell(fact, bundle))
        name, *other_names = values["name"]
        return [
            *(person.id, address_of("people", person.id), name, _joined(other_names), person.headcount()),
            *(_joined(values.get(key, [])) for key in self._fields),
            BETWEEN_VALUES.join(person.tags),
            _fields_of([fact for fact in facts if fact.status == "disputed"]),
            _fields_of([fact for fact in facts if fact.inferred]),
            self._citations(facts, bundle),
            person.reviewed,
            *self._closing.values(),
        ]

    def _citations(self, facts: list[PublicFact], bundle: Bundle) -> str:
        """Each place in a source, with the fields that it is cited for. A disputed field says which value."""
        places: dict[tuple[str, str], dict[str, None]] = {}
        for fact in facts:
            what = f"{fact.field} ({_cell(fact, bundle)})" if fact.status == "disputed" else fact.field
            for citation in fact.citations:
                places.setdefault((citation.source, citation.locator), {})[what] = None
        cited = []
        for (id_, locator), fields in places.items():
            reference = self.sources.setdefault(id_, Reference(bundle.sources[id_]))
            source = reference.source
            words = ", ".join(filter(None, [source.author, reference.title, source.publisher, source.date, locator]))
            cited.append(f"{', '.join(fields)}: {words} <{address_of('sources', id_)}>")
        return BETWEEN_VALUES.join(cited)


def _cell(fact: PublicFact, bundle: Bundle) -> Cell:
    value = fact.value.typed()
    if (number := value.number()) is not None:
        return number
    return text_of(fact, bundle) if value.REFERS_TO == "event" else value.cell()


def _joined(cells: list[Cell]) -> Cell:
    return cells[0] if len(cells) == 1 else BETWEEN_VALUES.join(map(str, cells))


def _fields_of(facts: list[PublicFact]) -> str:
    return BETWEEN_VALUES.join(dict.fromkeys(fact.field for fact in facts))
