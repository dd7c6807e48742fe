"""Whether a draft may be someone who was withdrawn or erased, come back in another list."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from archive.curation.transactions import chunks
from archive.matching.respellings import is_respelling, marks_of_respellings, marks_of_slips, marks_of_spelling
from archive.models import ImportRow, Tombstone, TombstoneHash
from archive.models.erasure import digest, word_forms
from archive.public.build.mentions.taken_down import filed_near, probes_of, same_words
from archive.public.build.record_data import PersonData
from archive.values.facts import ClaimState
from archive.values.types.base import Absent, Value
from archive.values.types.names import Name

# The fields by which a row about someone who was erased is told from one about a namesake.
TELLING = ("born", "age", "sex", "died", "disappeared")
# Each name can be mistyped in about a thousand ways. Beyond these, one is known by its words and its sounds alone.
_MOST_NAMES_SLIPPED = 12


@dataclass(frozen=True, slots=True)
class ListedAs:
    """A list, as the marks know it. A source that had nobody else goes with the erasure, so its title counts too."""

    source_id: str
    title: str

    def marks(self) -> list[str]:
        return [f"list {each}" for each in (self.source_id, self.title) if each]

    def row_marks(self, row_digest: str) -> list[str]:
        return [f"row {row_digest} {each}" for each in self.marks()]

    def ref_mark(self, ref: str) -> str:
        return f"ref {self.source_id} {ref}"


@dataclass(frozen=True, slots=True)
class Remembered:
    """The hashes of one person who was erased."""

    id: str
    key: str
    digests: frozenset[str]

    def has(self, mark: str) -> bool:
        return digest(self.key, mark) in self.digests


def marks_of(names: Sequence[str], refs: Iterable[str] = ()) -> set[str]:
    """What is remembered, as keyed hashes, of someone who was erased."""
    slipped = map(marks_of_slips, names[:_MOST_NAMES_SLIPPED])
    return set(refs).union(*map(same_words, names), *map(marks_of_respellings, names), *slipped)


def name_marks(names: Iterable[str]) -> set[str]:
    return {f"whole {word_forms(name)[0]}" for name in names}


def fact_marks(key: str, value: Value) -> tuple[str, str] | None:
    """That something was known of this field, and what."""
    return None if isinstance(value, Absent) else (f"known {key}", f"fact {key} {value.store().text}")


def refs_of(person: PersonData) -> set[str]:
    """What besides a name finds them in a later list: their rows, their numbers, and what tells them from namesakes."""
    rows = ImportRow.objects.filter(victim__in=[person.id, *person.merged]).exclude(digest="")
    marks = _numbers(person)
    for source_id, title, row_digest in rows.values_list("batch__source", "batch__source__title", "digest"):
        listed_as = ListedAs(source_id, title)
        marks.update(listed_as.marks(), listed_as.row_marks(row_digest))
    for each in (*person.statements, *person.set_aside):
        if each.field.key in TELLING and each.state != ClaimState.REJECTED:
            marks.update(fact_marks(each.field.key, each.value) or ())
    return marks


def _numbers(person: PersonData) -> set[str]:
    """Their numbers in the lists that they came from, which find them even under another spelling."""
    statements = (*person.statements, *person.set_aside)
    return {f"ref {each.citation.source_id} {each.value.words()}" for each in statements if each.field.key == "ref"}


def _names(person: PersonData) -> set[str]:
    return {each.value.text for each in person.statements if isinstance(each.value, Name)}


def like_someone_out_of_view(people: Sequence[PersonData]) -> dict[str, str]:
    """For each of these who resembles one, the id of the person who is withdrawn, held or taken down."""
    near, found = filed_near(name for person in people for name in _names(person)), {}
    for person in people if near else ():
        pairs = [(name, *each) for name in _names(person) for each in near[name].items()]
        for alike in (_has_the_same_words, is_respelling):
            others = (id_ for name, known, ids in pairs if alike(name, known) for id_ in ids if id_ != person.id)
            if other := min(others, default=""):
                found[person.id] = other
                break
    return found


def _has_the_same_words(name: str, known: str) -> bool:
    return not probes_of(name).isdisjoint(same_words(known))


def like_someone_erased(people: Sequence[PersonData]) -> set[str]:
    asked = defaultdict(set)
    for key in Tombstone.objects.values_list("key", flat=True).distinct():
        for person in people:
            for mark in _numbers(person).union(*(probes_of(each) | marks_of_spelling(each) for each in _names(person))):
                asked[digest(key, mark)].add(person.id)
    matches = (TombstoneHash.objects.filter(digest__in=some).values_list("digest") for some in chunks(list(asked)))
    return {id_ for found in matches for (each,) in found for id_ in asked[each]}


def remembered(marks: Sequence[Collection[str]]) -> list[list[Remembered]]:
    """For each set of marks, those who were erased and had one of them."""
    asked = defaultdict(set)
    for key in Tombstone.objects.values_list("key", flat=True).distinct():
        for at, some in enumerate(marks):
            for mark in some:
                asked[digest(key, mark)].add(at)
    askers = defaultdict[str, set[int]](set)
    for part in chunks(list(asked)):
        for id_, found in TombstoneHash.objects.filter(digest__in=part).values_list("tombstone", "digest"):
            askers[id_] |= asked[found]
    answers: list[list[Remembered]] = [[] for _each in marks]
    for stone in Tombstone.objects.filter(id__in=list(askers)).prefetch_related("hashes"):
        person = Remembered(stone.id, stone.key, frozenset(each.digest for each in stone.hashes.all()))
        for at in askers[stone.id]:
            answers[at].append(person)
    return answers
