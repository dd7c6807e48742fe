"""The second step of a search: the people who have most of the words that were found, in queues of the best first.

Whatever is asked, only so many of the words' holders are read: first those of the rarest and closest words.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import islice
from operator import or_

from archive.matching.names import FAINT, FIRST, LAST, credit, faint_credit, weight
from archive.matching.parts import Parts
from archive.matching.phonetics import LEAST_LIKENESS

from .leads import Holding, Index, Lead, Reach, heard_among, leads_for
from .vocabulary import Near

NARROW = Reach(words=16, keys=6, keys_when_joined=0, step_from=99, holders=250, least=0.74, broad=False)
WIDE = Reach(words=40, keys=99, keys_when_joined=6, step_from=5, holders=1500)
THOROUGH = Reach(words=80, keys=99, keys_when_joined=6, step_from=3, holders=1500, in_syllables=True)
# The length of a queue.
COMPARED = 60
_HOLDERS_OF_PIECES = 2500
# So many holders of close words are read for their own sake, though they may have no other word that was asked for.
_ALONE = 80
_COMMON_FOLLOWED = 6
_LEAST_WORD, _FIRM_WORD, _CLOSE_WORD = 0.66, 0.8, 0.86
# Someone whose words are worth less than this, or than this share of the best's, is unlikely to be shown.
_LEAST_WORTH, _BEHIND_IN_WORDS = 0.36, 0.72


class _Scales:
    """They weigh the words that somebody has much as `names.fit` would weigh the whole name."""

    def __init__(self, wanted: Parts, leads: Sequence[Lead], words: set[str]) -> None:
        # For each word: the places that it answers, what it earns there, and at which end of the name they stand.
        self._answers = defaultdict[str, list[tuple[int, float, int]]](list)
        for lead in leads:
            for word in words.intersection(lead.near.alike):
                alike = lead.near.alike[word]
                value = credit(alike) if alike >= LEAST_LIKENESS else faint_credit(alike)
                self._answers[word] += [(place, value, end) for place, end in lead.places]
        self._cuts = [(lead.span.start, cut) for lead in leads for cut in lead.near.cuts]
        # Each place's share, and its share if the name is shorter than the search and does not contradict it.
        self._shares = [
            (place, (share := weight(wanted.words[place])), share * (0.4 if end else 0.2))
            for lead in leads
            if not lead.is_joined
            for place, end in lead.places
        ]

    def worth(self, holding: Holding) -> float:
        credits, ends, words = dict[int, float](), 0, holding.words
        for word, stands in words.items():
            ends |= stands
            for place, value, end in self._answers.get(word, ()):
                if not (stands & end or stands == end):
                    value *= 0.9
                if value > credits.get(place, 0):
                    credits[place] = value
        for place, cut in self._cuts:
            if not any(map(words.keys().isdisjoint, cut)):
                credits[place] = 0.9
        spare = max(0, holding.size - len(words))
        earned = possible = 0.0
        for place, share, when_shorter in self._shares:
            earned += share * credits.get(place, 0)
            possible += share if spare or place in credits else when_shorter
        return earned / (possible or 1) * (1 - 0.01 * spare - 0.04 * (ends != FIRST | LAST))


def _queues(wanted: Parts, leads: Sequence[Lead], holdings: Sequence[Holding], behind: float) -> list[list[str]]:
    """However many have the very words, those who spell them otherwise get their turn, in a queue of their own."""
    scales = _Scales(wanted, leads, {word for each in holdings for word in each.words})
    asked = {each.span.text for each in leads if not each.is_joined}
    weighed = sorted([(scales.worth(each), asked <= each.words.keys(), each.people) for each in holdings], reverse=True)
    least = max(_LEAST_WORTH, behind * weighed[0][0]) if weighed else 0
    queues = (
        (some for _, has_all, some in weighed if has_all),
        (some for worth, has_all, some in weighed if not has_all and worth >= least),
    )
    people = ((person for some in queue for person in sorted(some.split())) for queue in queues)
    return [list(dict.fromkeys(islice(each, 3 * COMPARED)))[:COMPARED] for each in people]


def _cheapest(words: Iterable[tuple[str, float, int]], room: int) -> list[str]:
    """As many as there is room for the holders of. The rarest and closest come first, for they say most."""
    chosen = []
    for _cost, word, people in sorted([((n + 3) / credit(alike) ** 6, word, n) for word, alike, n in words]):
        if people <= room and word not in chosen:
            chosen.append(word)
            room -= people
    return chosen


def _rarest_pieces(near: Near) -> list[str]:
    """Of each way to spell a word apart."""
    rarest = (min(cut, key=lambda piece: sum(piece.values())) for cut in near.cuts)
    return _cheapest(((word, 1, people) for piece in rarest for word, people in piece.items()), _HOLDERS_OF_PIECES)


def _seeds(near: Near, room: int) -> list[str]:
    """The words that there is room for, and the closest however common they are."""
    chosen = _cheapest(near.as_close_as(_LEAST_WORD), room)
    least = min(_CLOSE_WORD, max(near.alike.values(), default=0) - 0.08)
    return [*dict.fromkeys((*chosen, *(word for word, _, _ in near.as_close_as(least)), *_rarest_pieces(near)))]


def _every_word(leads: Iterable[Lead]) -> set[str]:
    return set[str]().union(*(each.near.alike for each in leads))


def _every_piece(leads: Iterable[Lead]) -> set[str]:
    return {word for lead in leads for cut in lead.near.cuts for piece in cut for word in piece}


def _bits_at(place: int, leads: Iterable[Lead]) -> int:
    return reduce(or_, (each.near.bits for each in leads if each.span.start <= place < each.span.end))


def _meeting(index: Index, leads: Sequence[Lead], reach: Reach) -> Iterator[Holding]:
    """Those who have words like two of those asked for, one of them among the rarest."""
    singles = sorted((each for each in leads if not each.is_joined), key=lambda each: each.holders)
    # How many of the other words they must have.
    least = max(1, (len(singles) - 1) // 2 if reach.broad else len(singles) - 2)
    followed, an_end = 0, False
    for lead in singles[:-1]:
        # The other name may lack any word but its ends, so the rarer end is always followed.
        is_end = bool(lead.places[0][1])
        if (followed < 1 + reach.broad or (is_end and not an_end)) and (seeds := _seeds(lead.near, reach.holders)):
            others = [each for each in leads if each is not lead]
            bits = [_bits_at(each.span.start, leads) for each in singles if each is not lead]
            yield from index.meetings(seeds, _every_word(others) | _every_piece(singles), bits, least)
            followed, an_end = followed + 1, an_end or is_end


def _alone(index: Index, leads: Sequence[Lead], reach: Reach) -> Iterator[Holding]:
    """Those who have several of the words as one and, in a broad look, those who have one close word."""
    close = [each for lead in leads if reach.broad or lead.is_joined for each in lead.near.as_close_as(_FIRM_WORD)]
    seeds, singles = _cheapest(close, _ALONE), [each for each in leads if not each.is_joined]
    if reach.broad and seeds and len(singles) == 2:
        # Another script can leave so little of a word that no key leads to it.
        companions = index.companions(seeds).entries()
        for lead in singles:
            lead.near = lead.near.besides(heard_among(lead.span.text, companions, FAINT))
    if seeds:
        yield from index.holdings(seeds, _every_word(leads), _ALONE)
    if common := [word for word, _, _ in close if word not in seeds]:
        yield from index.holdings(common, (), COMPARED, longest=1)


def _of_one_word(index: Index, leads: Sequence[Lead]) -> Iterator[Holding]:
    """With nothing else asked for to tell its holders apart, a common word needs only enough of them for a queue."""
    words = sorted((each for lead in leads for each in lead.near.as_close_as(_LEAST_WORD)), key=lambda each: -each[1])
    others = _every_word(each for each in leads if each.is_joined)
    if rare := [word for word, _, people in words if people <= 2 * COMPARED]:
        yield from index.holdings(rare, others, 5 * COMPARED)
    common = [word for word, alike, people in words if people > 2 * COMPARED and alike >= words[0][1] - 0.2]
    for word in common[:_COMMON_FOLLOWED]:
        yield from index.holdings([word], others, COMPARED)
    if seeds := [word for lead in leads for word in _rarest_pieces(lead.near)]:
        yield from index.meetings(seeds, _every_piece(leads), [], 0)


def has_several_words(wanted: Parts) -> bool:
    """Besides particles and initials."""
    return len({wanted.words[place] for place in wanted.main if weight(wanted.words[place]) != 0.4}) > 1


def look(index: Index, wanted: Parts, reach: Reach, *, every: bool = False) -> list[list[str]]:
    """With `every`, those who are far behind the best are kept too."""
    if has_several_words(wanted):
        leads = leads_for(index, wanted, reach)
        holdings = [*_meeting(index, leads, reach), *_alone(index, leads, reach)]
    else:
        # It has no other word to be found by.
        leads = leads_for(index, wanted, reach._replace(words=3 * reach.words) if reach.broad else reach)
        holdings = list(_of_one_word(index, leads))
    return _queues(wanted, leads, holdings, 0 if every else _BEHIND_IN_WORDS)
