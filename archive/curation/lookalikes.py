"""Whether a draft may be someone who was withdrawn or erased, come back in another list."""

import hashlib
import hmac
from collections import defaultdict
from collections.abc import Iterable, Sequence

from archive.models import KnownName, Tombstone, TombstoneHash
from archive.public.building.dossiers import PersonDossier
from archive.values.matching.respelling import Spellings, marks_of_respellings, marks_of_spelling
from archive.values.mentions.bearers import NameState
from archive.values.names import Name
from archive.values.wording import fold

from .writing import chunks


def _forms(name: str) -> tuple[str, str]:
    """The name's words in any order, and its first and last alone."""
    words = fold(name).split()
    return "".join(sorted(words)), "".join(sorted({*words[:1], *words[-1:]}))


def _same_words(name: str) -> set[str]:
    whole, ends = _forms(name)
    return {f"whole {whole}", f"ends {ends}"}


def marks_of(names: Iterable[str], refs: Iterable[str] = ()) -> set[str]:
    """What is remembered, as keyed hashes, of someone who was erased."""
    return {mark for name in names for mark in _same_words(name) | marks_of_respellings(name)} | set(refs)


def refs_of(person: PersonDossier) -> set[str]:
    """Their numbers in the lists that they came from, which find them even under another spelling."""
    statements = (*person.statements, *person.set_aside)
    return {f"ref {each.citation.source_id} {each.value.words()}" for each in statements if each.field.key == "ref"}


def _names(person: PersonDossier) -> set[str]:
    return {each.value.text for each in person.statements if isinstance(each.value, Name)}


def _probes(person: PersonDossier) -> set[str]:
    """Two names that differ in their middle words are not taken for one, but one may leave them out."""
    forms = map(_forms, _names(person))
    return {mark for whole, ends in forms for mark in (f"whole {whole}", f"ends {whole}", f"whole {ends}")}


def digest(key: str, mark: str) -> str:
    return hmac.new(key.encode(), mark.encode(), hashlib.sha256).hexdigest()


def like_someone_out_of_view(people: Sequence[PersonDossier]) -> dict[str, str]:
    """For each of these who resembles one, the id of the person who is withdrawn, held or taken down."""
    if not people:
        return {}
    bearers, spellings = defaultdict(set), Spellings()
    gone = KnownName.objects.filter(state=NameState.TAKEN_DOWN).values_list("victim", "spelling").distinct()
    for id_, spelling in gone:
        spellings.add(spelling, id_)
        for mark in _same_words(spelling):
            bearers[mark].add(id_)
    found = {}
    for person in people if bearers else ():
        same = {id_ for mark in _probes(person) for id_ in bearers.get(mark, ())} - {person.id}
        if others := same or {id_ for name in _names(person) for id_ in spellings.bearers(name)} - {person.id}:
            found[person.id] = min(others)
    return found


def like_someone_erased(people: Sequence[PersonDossier]) -> set[str]:
    asked = defaultdict(set)
    for key in Tombstone.objects.values_list("key", flat=True).distinct():
        for person in people:
            for mark in _probes(person).union(refs_of(person), *map(marks_of_spelling, _names(person))):
                asked[digest(key, mark)].add(person.id)
    matches = (TombstoneHash.objects.filter(digest__in=some).values_list("digest") for some in chunks(list(asked)))
    return {id_ for found in matches for (each,) in found for id_ in asked[each]}
