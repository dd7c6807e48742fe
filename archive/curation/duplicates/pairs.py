"""Look for records that may be of one person, and keep the list of likely pairs up to date. Nothing here merges.

A person's label says whether they have been compared since their names or facts last changed. A few such people are
looked up in the name index. After a large import it is quicker to sweep the whole archive, which is done in memory and
without the lock.
"""

import datetime
import time
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from msgspec.structs import astuple

from archive.curation.accounts.setup import operator
from archive.curation.transactions import batches, chunks, writing
from archive.db.bulk import insert
from archive.matching.duplicates.blocking import share_among_rivals, sweeping
from archive.matching.duplicates.profiles import Profile, decode_profile
from archive.matching.duplicates.scores import LEAST_SCORE, Commonness, Verdict, weigh
from archive.matching.names import FIRST, LAST, index_words
from archive.matching.search.finder import find_alike
from archive.models import Ability, Import, ImportRow, LabelSound, LabelWord, Merge, Pair, PersonLabel
from archive.models.duplicates import groups_of, heads_of
from archive.models.name_index.statements import Circle, WordIndex

# Looking one person up costs about as much as sweeping this many.
_SWEPT_FOR_ONE_LOOKUP = 80
# A sweep holds everyone, at about 4 kB each. In a larger archive, the server looks people up one at a time.
MOST_SWEPT_BY_THE_SERVER = 120_000
# In an archive of up to so many, a sweep is quick enough to wait for.
_SWEPT_AT_ONCE = 5000
_LOOKUPS_IN_A_STEP = 10
_MOST_FOR_ONE = 12
_SECONDS_IN_A_STEP = 1.0
# After its latest batch. One that is silent for longer has been cut short.
_WAIT_FOR_AN_IMPORT = datetime.timedelta(seconds=20)

Found = Mapping[tuple[str, str], Verdict]


class Candidate(NamedTuple):
    id: str
    profile: Profile
    verdict: Verdict
    name_fit: float


def index_of(labels: QuerySet[PersonLabel]) -> WordIndex:
    """The desk's name index, narrowed to these people."""
    return WordIndex(LabelWord, Circle.of(labels, "profile"), lambda text: decode_profile(text or "[]").every_name)


def profiles_in(labels: QuerySet[PersonLabel]) -> dict[str, Profile]:
    rows = labels.exclude(profile="").values_list("victim", "profile")
    # Most of a profile, such as its source, sex and event, is the same as in many others, and is held once.
    held: dict[tuple[str, ...], tuple[str, ...]] = {}

    def read(text: str) -> Profile:
        names, *others = astuple(decode_profile(text))
        return Profile(names, *(held.setdefault(each, each) for each in others))

    return {id_: read(each) for id_, each in rows.iterator()}


def commonness_of(people: Collection[Profile]) -> Commonness:
    """How common the words of these people's names are in the archive."""
    common = Commonness(PersonLabel.objects.count())
    words = {word for each in people for word in index_words(each.every_name)}
    rows = LabelSound.objects.filter(word__in=words).values_list("word", "people", "firsts", "lasts")
    for word, anywhere, firsts, lasts in rows:
        common.counts.update({(word, 0): anywhere, (word, FIRST): firsts, (word, LAST): lasts})
    return common


def candidates_for(person: Profile, own_id: str = "") -> list[Candidate]:
    """Those in the archive whose names are like this person's, the likeliest to be the same first."""
    index = index_of(PersonLabel.objects.exclude(victim=own_id))
    hits = sorted((hit.score, hit.person) for name in person.names for hit in find_alike(index, name))
    fits = {id_: score for score, id_ in hits}
    others = {id_: decode_profile(index.read[id_][1]) for id_ in fits}
    common = commonness_of([person, *others.values()])
    found = [Candidate(id_, other, weigh(person, other, common), fits[id_]) for id_, other in others.items()]
    return sorted(found, key=lambda each: (-each.verdict.bits, -each.name_fit, each.id))


def likely_for(person: Profile, own_id: str = "") -> dict[str, Verdict]:
    likely = [each for each in candidates_for(person, own_id) if each.verdict.score >= LEAST_SCORE][:_MOST_FOR_ONE]
    people = [person, *(each.profile for each in likely)]
    pairs = {(0, place): each.verdict for place, each in enumerate(likely, 1)}
    if len(likely) > 1:
        common = commonness_of(people)
        places = range(1, len(people))
        pairs |= {(i, j): weigh(people[i], people[j], common) for i in places for j in places if i < j}
    return {likely[j - 1].id: verdict for (i, j), verdict in share_among_rivals(pairs, people).items() if not i}


def _waiting() -> QuerySet[PersonLabel]:
    return PersonLabel.objects.filter(compared=False)


def _look_up() -> None:
    people = profiles_in(
        PersonLabel.objects.filter(victim__in=list(_waiting().values_list("pk", flat=True)[:_LOOKUPS_IN_A_STEP]))
    )
    found = {(id_, other): verdict for id_, each in people.items() for other, verdict in likely_for(each, id_).items()}
    store_pairs(people, found)


def _sweep() -> Iterator[None]:
    waiting = set(_waiting().values_list("pk", flat=True).iterator())
    everyone = profiles_in(PersonLabel.objects.order_by("victim"))
    ids = list(everyone)
    wanted = {place for place, id_ in enumerate(ids) if id_ in waiting}
    pairs = yield from sweeping(list(everyone.values()), wanted)
    partners: dict[str, dict[tuple[str, str], Verdict]] = {}
    for (first, second), verdict in pairs.items():
        for place in wanted & {first, second}:
            partners.setdefault(ids[place], {})[ids[first], ids[second]] = verdict
    for part in batches([ids[place] for place in sorted(wanted)], 5000):
        found = {pair: verdict for id_ in part for pair, verdict in partners.get(id_, {}).items()}
        store_pairs({id_: everyone[id_] for id_ in part}, found)
        yield


def decided_between(people: Collection[str]) -> dict[tuple[str, ...], str]:
    """What was decided between these people's groups and others, by the groups' heads. It outlives later merges."""
    members = [member for group in groups_of(people).values() for member in group]
    rows = list(
        Pair.objects.filter(Q(a__in=members) | Q(b__in=members)).exclude(decision="").values_list("a", "b", "decision")
    )
    heads = heads_of({id_ for row in rows for id_ in row[:2]})
    return {tuple(sorted((heads[a], heads[b]))): decision for a, b, decision in rows}


def store_pairs(compared: Mapping[str, Profile], found: Found, *, whole: bool = True) -> None:
    """Replace these people's undecided pairs. Whoever has changed meanwhile is left to be compared again.

    After a look that was not `whole`, pairs are only added, and the people go on waiting.
    """
    with writing(operator(), Ability.REVIEW):
        now = profiles_in(PersonLabel.objects.filter(victim__in=list(compared)))
        done = {id_ for id_, each in now.items() if each == compared[id_]}
        mentioned = list({id_ for pair in found for id_ in pair})
        unmerged = PersonLabel.objects.exclude(profile="").values_list("pk", flat=True)
        present = {id_ for part in chunks(mentioned) for id_ in unmerged.filter(victim__in=part)}
        decided = decided_between(done)
        wanted = {
            (*sorted(pair), round(verdict.score, 6), " ".join(verdict.reasons))
            for pair, verdict in found.items()
            if present.issuperset(pair) and not done.isdisjoint(pair) and tuple(sorted(pair)) not in decided
        }
        rows = Pair.objects.filter(Q(a__in=done) | Q(b__in=done), decision="")
        before = {row[1:]: row[0] for row in rows.values_list("id", "a", "b", "score", "reasons")}
        # A pair that is weighed anew gets a new id, so that a reviewer never confirms one that they were not shown.
        kept = {row[:2] for row in before if row in wanted or not whole}
        for part in chunks([id_ for row, id_ in before.items() if row[:2] not in kept]):
            Pair.objects.filter(id__in=part).delete()
        fresh = {row[:2]: (*row, "") for row in sorted(wanted - before.keys())}
        insert(
            Pair, ("a", "b", "score", "reasons", "decision"), [row for pair, row in fresh.items() if pair not in kept]
        )
        if whole:
            PersonLabel.objects.filter(victim__in=done).update(compared=True)


def _is_many(waiting: int) -> bool:
    return waiting > _LOOKUPS_IN_A_STEP and waiting * _SWEPT_FOR_ONE_LOOKUP > PersonLabel.objects.count()


def compare_if_quick() -> bool:
    """Compare whoever is waiting, if that takes only seconds. Returns whether it did."""
    if quick := min(PersonLabel.objects.count(), _waiting().count() * _SWEPT_FOR_ONE_LOOKUP) <= _SWEPT_AT_ONCE:
        compare_all()
    return quick


def compare_all() -> None:
    """Compare whoever is waiting now."""
    if (waiting := _waiting().count()) and _is_many(waiting):
        for _ in _sweep():
            pass
    else:
        for _ in range(0, waiting, _LOOKUPS_IN_A_STEP):
            _look_up()


# The worker's sweep, between its steps. If the process ends, the people are still marked, and it begins again.
_under_way: list[Iterator[None]] = []


def compare_some() -> bool:
    """Do one step. Returns whether there was anything to do."""
    if not _under_way:
        arriving = Import.objects.filter(
            finished_at=None, stopped_because="", moved_at__gt=timezone.now() - _WAIT_FOR_AN_IMPORT
        )
        if not _waiting().exists() or arriving.exists():
            return False
        if PersonLabel.objects.count() > MOST_SWEPT_BY_THE_SERVER or not _is_many(_waiting().count()):
            _look_up()
            return True
        _under_way.append(_sweep())
    steps, until = _under_way.pop(), time.monotonic() + _SECONDS_IN_A_STEP
    for _ in steps:
        if time.monotonic() > until:
            _under_way.append(steps)
            break
    return True


def open_pairs(batch: int | None = None) -> QuerySet[Pair]:
    """The pairs that nobody has settled, best first. With `batch`, those that have someone from that import."""
    return narrowed(Pair.apart().filter(decision__in=("", "unsure")), batch).order_by("-score", "id")


def narrowed(pairs: QuerySet[Pair], batch: int | None) -> QuerySet[Pair]:
    if batch is None:
        return pairs

    def listed(side: str) -> Exists:
        return Exists(ImportRow.objects.filter(batch=batch, victim=OuterRef(side)))

    a, b = (listed(side) | Exists(Merge.objects.filter(listed("victim"), head=OuterRef(side))) for side in "ab")
    return pairs.filter(a | b)
