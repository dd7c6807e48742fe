"""A list's ids in order, with the letter that each is listed under, and how to take some out and put others in."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from struct import iter_unpack

from archive.models.columns import ID_LENGTH
from archive.values.names.collation import INITIAL_LENGTH, UNNAMED, initial_of, past_initial

# Gives the key of each of these ids.
KeysOf = Callable[[list[str]], Mapping[str, str]]
# Two places, and the keys and ids that go between them.
_Gap = tuple[int, int, list[tuple[str, str]]]

# Up to this many ids are looked for one by one. More take one pass over the whole list.
_FEW = 12
# Reading this many more keys costs about as much as asking again.
_SPARE_KEYS = 100


def _letter(key: str) -> str | None:
    return initial_of(key.rstrip()) if key < UNNAMED else None


@dataclass(frozen=True, slots=True)
class Order:
    """By key, and then by id. It holds no keys, which would be names."""

    ids: bytes  # One after another.
    # By the place at which each run begins: its letter, which may be empty, or None for the unnamed.
    runs: dict[int, str | None]

    @classmethod
    def of(cls, ids: str, starts: str) -> "Order":
        """`starts` are the first INITIAL_LENGTH characters of each key, one after another."""

        def start_at(place: int) -> str:
            return starts[place * INITIAL_LENGTH : (place + 1) * INITIAL_LENGTH]

        places, place, joining = range(len(ids) // ID_LENGTH), 0, _Joining()
        while place < len(places):
            stop = bisect_left(places, past_initial(start_at(place)), place + 1, key=start_at)
            joining.add(ids[place * ID_LENGTH : stop * ID_LENGTH].encode(), _letter(start_at(place)))
            place = stop
        return joining.order()

    def __len__(self) -> int:
        return len(self.ids) // ID_LENGTH

    def between(self, start: int, stop: int) -> list[str]:
        text = self.ids[start * ID_LENGTH : stop * ID_LENGTH].decode()
        return [text[at : at + ID_LENGTH] for at in range(0, len(text), ID_LENGTH)]

    def without(self, ids: Collection[str]) -> "Order":
        return self._spliced(self._places_of({each.encode() for each in ids}), {})

    def joined_by(self, newcomers: Mapping[str, str], keys_of: KeysOf) -> "Order":
        """`newcomers` are ids that it lacks, with their keys. Where they go is found by reading a few others' keys."""
        before: dict[int, list[tuple[str, str]]] = {}
        gaps = [(0, len(self), sorted((key, id_) for id_, key in newcomers.items()))] if newcomers else []
        while gaps:
            before |= {start: some for start, stop, some in gaps if start == stop}
            gaps = self._narrowed([each for each in gaps if each[0] < each[1]], keys_of)
        return self._spliced(set(), before)

    def _narrowed(self, gaps: Sequence[_Gap], keys_of: KeysOf) -> list[_Gap]:
        """Each gap's newcomers go somewhere from its start to its stop. Cut it at places whose keys are read."""
        cuts = []
        for start, stop, some in gaps:
            step = -(-(stop - start) // (len(some) + _SPARE_KEYS // len(gaps)))
            cuts.append({place: self.between(place, place + 1)[0] for place in range(start + step // 2, stop, step)})
        keys = keys_of([id_ for each in cuts for id_ in each.values()]) if gaps else {}
        narrower = []
        for (start, stop, some), ids in zip(gaps, cuts, strict=True):
            ends = [0, *(bisect_left(some, (keys[id_], id_)) for id_ in ids.values()), len(some)]
            starts, stops = [start, *(place + 1 for place in ids)], [*ids, stop]
            narrower += [
                (starts[at], stops[at], some[ends[at] : ends[at + 1]])
                for at in range(len(starts))
                if ends[at] < ends[at + 1]
            ]
        return narrower

    def _places_of(self, ids: set[bytes]) -> set[int]:
        if len(ids) > _FEW:
            return {place for place, (id_,) in enumerate(iter_unpack(f"{ID_LENGTH}s", self.ids)) if id_ in ids}
        places = set()
        for id_ in ids:
            # The end of one id and the start of the next could spell it too.
            at = self.ids.find(id_)
            while at > 0 and at % ID_LENGTH:
                at = self.ids.find(id_, at + 1)
            if at >= 0:
                places.add(at // ID_LENGTH)
        return places

    def _spliced(self, out: set[int], before: Mapping[int, Sequence[tuple[str, str]]]) -> "Order":
        """Without the ids at the places in `out`, and with keys and ids put in before other places."""
        if not out and not before:
            return self
        cuts = sorted({*self.runs, *out, *(place + 1 for place in out), *before, len(self)})
        runs, ids, joining = list(self.runs), memoryview(self.ids), _Joining()
        for start, stop in zip(cuts, [*cuts[1:], len(self)], strict=True):
            for key, id_ in before.get(start, ()):
                joining.add(id_.encode(), _letter(key))
            if start < stop and start not in out:
                joining.add(ids[start * ID_LENGTH : stop * ID_LENGTH], self.runs[runs[bisect_right(runs, start) - 1]])
        return joining.order()


class _Joining:
    def __init__(self) -> None:
        self._pieces: list[bytes | memoryview] = []
        self._runs: dict[int, str | None] = {}
        self._length = 0

    def add(self, ids: bytes | memoryview, letter: str | None) -> None:
        if not self._runs or letter != next(reversed(self._runs.values())):
            self._runs[self._length] = letter
        self._pieces.append(ids)
        self._length += len(ids) // ID_LENGTH

    def order(self) -> Order:
        return Order(b"".join(self._pieces), self._runs)
