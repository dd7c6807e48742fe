"""The keys that number a person's episodes, such as `held.2.place`, and those that give a place its coordinates."""

import re
from collections.abc import Iterable
from collections.abc import Mapping as Lookup
from typing import NamedTuple

from django.utils.translation import gettext as _

from archive.importing.rows.tables import Column
from archive.values.fields import PLACE_ROLES, Field
from archive.values.types.base import Label

_KEY = re.compile(r"(?P<role>[a-z]+)(?P<number>\.[1-9]\d?)?(?P<place>\.place)?(?:\.(?P<axis>lat|lon))?")
_REPEATING = ("held", "scene")
# The desk offers so many. The command takes up to 99.
_EPISODES_OFFERED = 6


class PlaceKey(NamedTuple):
    field: str  # As the registry has it.
    slot: str  # The same for all the columns of one place, or of one episode.
    axis: str = ""


def place_key(key: str) -> PlaceKey | None:
    if not (found := _KEY.fullmatch(key)):
        return None
    role, number, field = found["role"], found["number"], found["role"] + (found["place"] or "")
    if (number and role not in _REPEATING) or not (field in PLACE_ROLES or (field == "held" and not found["axis"])):
        return None
    return PlaceKey(field, role + (number or ".1"), found["axis"] or "")


def with_episodes(fields: Lookup[str, Field], keys: Iterable[str]) -> dict[str, Field]:
    """The fields, also under each numbered key that stands for one."""
    numbered = {each for key in keys for each in (key, f"{key}.place")}
    return {**fields} | {key: fields[found.field] for key in numbered if (found := place_key(key)) and not found.axis}


def place_targets(fields: Lookup[str, Field]) -> dict[str, Label]:
    numbered: dict[str, Label] = {}
    for number in range(1, _EPISODES_OFFERED + 1):
        numbered[f"held.{number}"] = _("Held %d: when") % number
        numbered[f"held.{number}.place"] = _("Held %d: where") % number
    for number in range(1, _EPISODES_OFFERED + 1):
        numbered[f"scene.{number}.place"] = f"{fields['scene.place'].label} {number}"
    places = {key: fields[key].label for key in PLACE_ROLES} | {k: v for k, v in numbered.items() if "place" in k}
    axes = {"lat": _("latitude"), "lon": _("longitude")}
    return numbered | {
        f"{key}.{axis}": f"{label}: {word}" for key, label in places.items() for axis, word in axes.items()
    }


def numbered_by_header(pairs: list[tuple[Column, str]]) -> list[tuple[Column, str]]:
    """“Place 1” and “Place 2”, sent to one key that repeats, are two episodes, and not a street with its town."""

    def renumbered(column: Column, key: str) -> str:
        role, dot, rest = key.partition(".")
        numbers, stem = re.findall(r"\d+", column.header), re.sub(r"\d+", "", column.header)
        alike = [each for each, same in pairs if same == key and re.sub(r"\d+", "", each.header) == stem]
        if role in _REPEATING and not rest[:1].isdigit() and len(alike) > 1 and len(numbers) == 1:
            return new if place_key(new := f"{role}.{numbers[0].lstrip('0')}{dot}{rest}") else key
        return key

    return [(column, renumbered(column, key)) for column, key in pairs]
