"""File the names of those who were taken down, so that a draft's name is compared with few of them."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from archive.db.bulk import delete, insert, select
from archive.matching.respellings import headings_of
from archive.models import TakenDownName
from archive.models.erasure import word_forms


def same_words(name: str) -> set[str]:
    whole, ends = word_forms(name)
    return {f"whole {whole}", f"ends {ends}"}


def probes_of(name: str) -> set[str]:
    """Two names that differ in their middle words are not taken for one, but one may leave them out."""
    whole, ends = word_forms(name)
    return {f"whole {whole}", f"ends {whole}", f"whole {ends}"}


def _numbers(headings: Iterable[str]) -> set[int]:
    return {zlib.crc32(each.encode()) for each in headings}


def file_names(outdated: Collection[str], names: Iterable[tuple[str, str]]) -> None:
    """Forget these people's names, and file each of these (person, spelling)."""
    delete(TakenDownName, victim=outdated)
    rows = [(id_, name, each) for id_, name in names for each in _numbers(same_words(name) | headings_of(name, 4))]
    insert(TakenDownName, ("victim", "spelling", "heading"), sorted(rows))


def filed_near(names: Iterable[str]) -> dict[str, Mapping[str, set[str]]]:
    """For each name, the spellings that share a heading with it, and who bears each."""
    if not TakenDownName.objects.exists():
        return {}
    asked = {name: _numbers(probes_of(name) | headings_of(name, 2)) for name in names}
    spellings, bearers = defaultdict(set), defaultdict(set)
    wanted = set[int]().union(*asked.values())
    for heading, spelling, id_ in select(TakenDownName, "heading", "spelling", "victim", heading=wanted):
        spellings[heading].add(spelling)
        bearers[spelling].add(id_)
    return {
        name: {spelling: bearers[spelling] for each in headings for spelling in spellings.get(each, ())}
        for name, headings in asked.items()
    }
