"""The second step of a search: the people who have most of the words that were found, in queues of the best first."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import nlargest
from itertools import chain

from archive.matching.names import FIRST, LAST, credit
from archive.matching.parts import Parts, likeness_or_initial
from archive.matching.phonetics import sound_key, word_likeness

from .leads import Index, Lead, Reach, leads_for

NARROW = Reach(words=12, keys=6, keys_when_joined=0, step_from=99, broad=False)
WIDE = Reach(words=40, keys=99, keys_when_joined=6, step_from=5)
THOROUGH = Reach(words=120, keys=99, keys_when_joined=6, step_from=3, in_syllables=True)
# The length of a queue.
COMPARED = 60
# How many words are followed up for each one asked for.
_FOLLOWED = 40
# How many people are weighed by their words in a glance and in a look, unless even the rarest word has more.
_GLANCED, _WEIGHED = 250, 2500
# Hearing a word out costs as much as looking at this many of its holders.
_WORTH_HEARING = 12
_LEAST_WORD, _LEAST_JOINED, _CLOSE_WORD = 0.66, 0.82, 0.86
# Someone whose words are worth less than this share of the best's is unlikely to come near them.
_BEHIND_IN_WORDS = 0.72

# Each person's words that bear on the search, with where each stands in their names.
Held = dict[str, dict[str, int]]
_Worth = tuple[float, str, bool]


def _likeness(lead: Lead, word: str) -> float:
    alike = likeness_or_initial(lead.span.text, word)
    return alike if alike >= (_LEAST_JOINED if lead.is_joined else _LEAST_WORD) else 0


def _best(index: Index, people: list[_Worth]) -> list[_Worth]:
    """A queue's worth. Where it must be cut among equals, those with the fewest other words in their names stay."""
    best = nlargest(COMPARED, people)
    equals = [each for each in people if each[2] and each[0] == best[-1][0]]
    if set(equals).issubset(best):
        return best
    ahead, middles = [each for each in best if each[0] > best[-1][0]], index.middles([each[1] for each in equals])
    equals += [each for each in best if not each[2] and each[0] == best[-1][0]]
    return ahead + nlargest(COMPARED - len(ahead), equals, key=lambda each: (each[2], -middles.get(each[1], 0), each))


def _ranked(
    index: Index, wanted: Parts, leads: Sequence[Lead], held: Held, halves: Iterable[tuple[Lead, str]] = ()
) -> list[list[_Worth]]:
    """What each person's words are worth, and whether both ends of their name are among them; the best first.

    However many have the very words, those who spell them otherwise get their turn, in a list of their own.
    """
    answers = defaultdict[str, list[tuple[int, float, int]]](list)
    present = {word for words in held.values() for word in words}
    heard = [(lead, word, _likeness(lead, word)) for lead in leads for word in present.intersection(lead.words)]
    for lead, word, alike in (*heard, *((lead, word, _LEAST_WORD) for lead, word in halves)):
        if alike:
            value = credit(alike) * (1 + 0.4 / (1 + lead.words[word]) ** 0.3)
            answers[word] += [(place, share * value, end) for place, share, end in lead.places]
    asked = {each.span.text for each in leads if not each.is_joined}
    same, otherwise = list[_Worth](), list[_Worth]()
    for person, words in held.items():
        earned, ends = [0.0] * len(wanted.words), 0
        for word, stands in words.items():
            for place, value, end in answers.get(word, ()):
                ends |= stands
                if not (stands & end or stands == end):
                    value *= 0.85
                if value > earned[place]:
                    earned[place] = value
        if total := sum(earned):
            (same if asked <= words.keys() else otherwise).append((total, person, ends == FIRST | LAST))
    return [_best(index, same), _best(index, otherwise)]


def _holdings(rows: Iterable[tuple[str, str, int]]) -> Held:
    held: Held = defaultdict(dict)
    for person, word, stands in rows:
        held[person][word] = stands
    return held


def _affordable(lead: Lead) -> list[str]:
    """The lead's words or, if they have many holders, the closest of them."""
    if sum(lead.words.values()) <= _GLANCED:
        return list(lead.words)
    alike = {word: _likeness(lead, word) for word, count in lead.words.items() if count > _WORTH_HEARING}
    chosen, room = [word for word in lead.words if word not in alike], 2 * _GLANCED
    for word in sorted(alike, key=lambda each: (-alike[each], each)):
        room -= lead.words[word]
        if room >= 0 or alike[word] >= min(_CLOSE_WORD, max(alike.values()) - 0.05):
            chosen.append(word)
    return chosen


def _is_telling(lead: Lead, word: str, count: int) -> bool:
    return count <= _WORTH_HEARING and _likeness(lead, word) >= _CLOSE_WORD


def _spaced_otherwise(index: Index, leads: Sequence[Lead]) -> list[str]:
    """Those who have one of the words as several, and another of the words too if more were asked for."""
    cuts = [(lead, cut, min(cut, key=lambda piece: sum(piece.values()))) for lead in leads for cut in lead.cuts]
    seeds, room = set[str](), _WEIGHED
    for rarest in sorted((rarest for _, _, rarest in cuts), key=lambda piece: sum(piece.values())):
        if (room := room - sum(rarest.values())) >= 0:
            seeds.update(rarest)
    if not seeds:
        return []
    singles = [each for each in leads if not each.is_joined]
    words = {word for _, cut, _ in cuts for piece in cut for word in piece}.union(*(each.words for each in singles))
    held = defaultdict[str, set[str]](set)
    for person, seed, _, word, _ in index.meetings(seeds, words):
        held[person].update((seed, word))
    best = []
    for person, own in held.items():
        if apart := [lead for lead, cut, _ in cuts if not any(map(own.isdisjoint, cut))]:
            met = sum(each in apart or not own.isdisjoint(each.words) for each in singles)
            if met >= min(2, len(singles)):
                best.append((met, sum(each.span.text in own for each in singles), person))
    return [person for _, _, person in nlargest(COMPARED, best)]


def glance(index: Index, wanted: Parts, reach: Reach, *, alone: bool = False) -> list[list[str]]:
    """Those who have words like two of those asked for, one of them among the rarest.

    With `alone`, a word that very few have is enough by itself.
    """
    leads = leads_for(index, wanted, reach)
    for lead in leads:
        few = 0 if lead.is_joined else _WORTH_HEARING
        lead.words = {word: count for word, count in lead.words.items() if count <= few or _likeness(lead, word)}
    singles = sorted((each for each in leads if not each.is_joined), key=lambda each: sum(each.words.values()))
    joined = {word: count for each in leads if each.is_joined for word, count in each.words.items()}
    rare = [word for word, count in joined.items() if count <= COMPARED]
    rare += [word for each in singles for word, count in each.words.items() if alone and _is_telling(each, word, count)]
    held = _holdings(index.holders(rare, {word for each in leads for word in each.words}) if rare else ())
    # The other name may lack any word but its ends, so the rarer end is followed unless it is very common.
    room, an_end = _GLANCED, False
    for number, lead in enumerate(singles[:-1]):
        is_end, count = bool(lead.places[0][2]), sum(lead.words.values())
        if count and (count <= room or room == _GLANCED or (is_end and not an_end and count <= _WEIGHED)):
            later = {word for each in singles[number + 1 :] for word in each.words}.union(joined)
            for person, seed, seed_stands, word, stands in index.meetings(_affordable(lead), later):
                words = held[person]
                words[seed], words[word] = seed_stands, stands
            room, an_end = room - count, an_end or is_end
    same, otherwise = _ranked(index, wanted, leads, held)
    least = 0 if alone else _BEHIND_IN_WORDS * max((total for total, _, _ in (*same, *otherwise)), default=0)
    return [
        [person for _, person, _ in same],
        [person for total, person, _ in otherwise[: COMPARED // 2 if alone else None] if total >= least],
        [person for total, person, ends in otherwise if ends and 0.4 * least <= total < least],
        _spaced_otherwise(index, leads),
    ]


def _seeds(leads: Sequence[Lead], alike: Sequence[dict[str, float]]) -> set[str]:
    """The words whose holders are weighed: the rarest and closest first, for they say most."""
    counts = {word: count for each in leads for word, count in each.words.items()}
    close = [{word for word in each if each[word] >= max(each.values()) - 0.08} for each in alike]
    singles = [words for words, each in zip(close, leads, strict=True) if words and not each.is_joined]
    seeds = set(min(singles or filter(None, close), key=lambda words: sum(counts[word] for word in words)))
    room = _WEIGHED
    costs = {word: (counts[word] + 3) / credit(each[word]) ** 6 for each in alike for word in each}
    for word in sorted(costs.keys() - seeds, key=lambda each: (costs[each], each)):
        if counts[word] <= room:
            seeds.add(word)
            room -= counts[word]
    return seeds


def _halves(index: Index, lead: Lead) -> dict[str, int]:
    """Another script may write a long word as two."""
    word = lead.span.text
    if lead.is_joined or not (halves := [x for cut in range(4, len(word) - 3) for x in (word[:cut], word[cut:])]):
        return {}
    found = list(index.words({sound_key(each) for each in halves}, ()))
    return {
        other: count
        for half, own in zip(halves, map(sound_key, halves), strict=True)
        for other, key, _, count in found
        if key == own and other not in lead.words and word_likeness(half, other) >= 0.88
    }


def _samples(index: Index, lead: Lead, seeds: set[str]) -> dict[str, list[tuple[str, str, int]]]:
    """With nothing else asked for to tell its holders apart, a common word needs only enough of them for the queues.

    A sample will not do if it may lack someone who has no other name.
    """
    found = {word: list(index.some_holders(word, 2 * COMPARED)) for word in seeds if lead.words[word] > _GLANCED}
    return {word: rows for word, rows in found.items() if not rows or rows[-1][2] != FIRST | LAST}


def look(index: Index, wanted: Parts, reach: Reach) -> list[list[str]]:
    """Those who have a word like any of those asked for."""
    if reach is WIDE and len(wanted.main) > 3:
        # A long name has other words to be found by, so each needs less of a hearing.
        reach = reach._replace(words=NARROW.words)
    leads, alike, halves = leads_for(index, wanted, reach), [], []
    for lead in leads:
        heard = nlargest(_FOLLOWED, ((_likeness(lead, word), word) for word in lead.words))
        lead.words = {word: lead.words[word] for likeness, word in heard if likeness}
        more = _halves(index, lead) if reach is THOROUGH else {}
        lead.words |= more
        halves += [(lead, word) for word in more]
        alike.append({word: likeness for likeness, word in heard if likeness} | dict.fromkeys(more, _LEAST_WORD))
    chosen = [_spaced_otherwise(index, leads)]
    if not any(alike):
        return chosen
    seeds = _seeds(leads, alike)
    samples = _samples(index, leads[0], seeds) if len(wanted.words) == 1 else {}
    rows = index.holders(seeds - samples.keys(), {word for each in alike for word in each})
    held = _holdings(chain(rows, *samples.values()))
    for best in _ranked(index, wanted, leads, held, halves):
        least = 0 if reach is THOROUGH or not best else _BEHIND_IN_WORDS * best[0][0]
        chosen.append([person for place, (total, person, _) in enumerate(best) if place < 20 or total >= least])
    return chosen
