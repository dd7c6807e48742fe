"""What is known of a person that bears on whether another record is of them too."""

from collections import defaultdict
from collections.abc import Iterable

import msgspec

from archive.values.types.base import Absent, Value
from archive.values.types.names import Name

_MOST_NAMES = 12
_FACTS = frozenset({"born", "died", "disappeared", "age", "sex", "home", "born.place", "died.place", "event"})


class Profile(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """Values are as they are stored. Where sources disagree, there are several."""

    names: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    sex: tuple[str, ...] = ()
    age: tuple[str, ...] = ()
    born: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()  # When they died or disappeared.
    events: tuple[str, ...] = ()
    homes: tuple[str, ...] = ()
    places: tuple[str, ...] = ()  # Where they died.
    # They are searched for, but two people who share one are no likelier to be the same.
    nicknames: tuple[str, ...] = ()

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()

    @property
    def every_name(self) -> tuple[str, ...]:
        return self.names + self.nicknames


decode_profile = msgspec.json.Decoder(Profile).decode


def profile_of(facts: Iterable[tuple[str, Value]], sources: Iterable[str] = ()) -> Profile:
    """The same facts give the same profile, in whatever order they come."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    for field, value in facts:
        if isinstance(value, Name):
            found["nickname" if value.kind == "nickname" else "name"].add(value.text)
        elif field in _FACTS and not isinstance(value, Absent):
            found[field].add(value.store().text)

    def of(*fields: str) -> tuple[str, ...]:
        return tuple(sorted([each for field in fields for each in found.get(field, ())]))

    return Profile(
        tuple(sorted(of("name"), key=len, reverse=True)[:_MOST_NAMES]),
        tuple(sorted(set(sources))),
        *(of("sex"), of("age"), of("born"), of("died", "disappeared"), of("event")),
        *(of("home", "born.place"), of("died.place"), of("nickname")),
    )
