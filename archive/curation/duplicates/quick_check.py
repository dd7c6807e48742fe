"""A quick look for the plainest duplicates, for publishing in bulk before the whole look has reached everyone.

It reads everyone once, and then weighs only those whose names sound the same, or who share a name and a day of birth.
"""

from array import array
from collections.abc import Iterator
from itertools import groupby

from archive.curation.pauses import pause
from archive.matching.duplicates.blocking import sweep
from archive.matching.duplicates.prefilters import listings_of
from archive.matching.duplicates.profiles import Profile, decode_profile
from archive.models import PersonLabel

from .merges import SURE
from .pairs import commonness_of, compare_if_quick, profiles_in, store_pairs

# A name that more people share makes no pair very likely, unless they also share a day of birth.
_MOST_ALIKE = 12
_WEIGHED_TOGETHER = 2000
# A mark's hash and a person's place are held as one number, which takes little memory and sorts by the mark.
_PLACES, _HASHES = 2**24, 2**40


def _marks(person: Profile) -> set[tuple[str, ...]]:
    marks = set[tuple[str, ...]]()
    for name in listings_of(0, person):
        marks.add(tuple(sorted(name.keys)))
        marks.update((born, name.keys[end]) for born in person.born if len(born) > 7 for end in (0, -1))
    return marks


def _alike() -> Iterator[list[str]]:
    """Groups of people who share a mark, and of whom someone has yet to be compared."""
    ids, waiting, marked = list[str](), bytearray(), array("Q")
    rows = PersonLabel.objects.exclude(profile="").values_list("victim", "compared", "profile")
    for place, (id_, compared, profile) in enumerate(rows.iterator()):
        ids.append(id_)
        waiting.append(not compared)
        marked.extend(hash(mark) % _HASHES * _PLACES + place for mark in _marks(decode_profile(profile)))
    for _mark, entries in groupby(sorted(marked), lambda entry: entry // _PLACES):
        places = [entry % _PLACES for entry in entries]
        if 1 < len(places) <= _MOST_ALIKE and any(waiting[place] for place in places):
            yield [ids[place] for place in places]


def _weigh(wanted: set[str]) -> None:
    people = profiles_in(PersonLabel.objects.filter(victim__in=wanted).order_by("victim"))
    ids, profiles = list(people), list(people.values())
    pairs = sweep(profiles, among=commonness_of(profiles))
    if sure := {(ids[a], ids[b]): verdict for (a, b), verdict in pairs.items() if verdict.score >= SURE}:
        store_pairs({id_: people[id_] for pair in sure for id_ in pair}, sure, whole=False)
        pause()


def find_plain_duplicates() -> None:
    """The pairs then wait under Duplicates. Where the whole look is quick, it is made instead."""
    if compare_if_quick():
        return
    wanted = set[str]()
    for group in _alike():
        wanted.update(group)
        if len(wanted) >= _WEIGHED_TOGETHER:
            _weigh(wanted)
            wanted = set()
    _weigh(wanted)
