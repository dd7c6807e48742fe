"""The outlines of the land. There are no borders: a memorial's map must not take a side on whose land it is."""

import gzip
import json
from array import array
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import accumulate
from typing import NamedTuple

Point = tuple[float, float]  # Longitude, latitude.

_POINTS_IN_A_STRETCH = 200


class Box(NamedTuple):
    west: float
    south: float
    east: float
    north: float

    def meets(self, other: "Box") -> bool:
        return (
            self.west <= other.east
            and other.west <= self.east
            and self.south <= other.north
            and other.south <= self.north
        )


class _Stretch(NamedTuple):
    box: Box
    lons: "array[float]"
    lats: "array[float]"


def _box(points: list[Point]) -> Box:
    lons, lats = zip(*points, strict=True)
    return Box(min(lons), min(lats), max(lons), max(lats))


def _unwound(points: list[Point]) -> list[Point]:
    """A coast that crosses the 180th meridian goes on beyond it, and the one around the South Pole is closed there."""
    found = points[:1]
    for lon, lat in points[1:]:
        found.append((lon + 360 * round((found[-1][0] - lon) / 360), lat))
    if abs(found[-1][0] - found[0][0]) > 180:
        found += [(found[-1][0], -90), (found[0][0], -90)]
    return found


@cache
def _rings(scale: int) -> list[tuple[Box, list[_Stretch]]]:
    topology = json.loads(
        gzip.decompress(files(__package__).joinpath(f"coastlines/land-{scale}m.json.gz").read_bytes())
    )
    (wide, high), (west, south) = topology["transform"]["scale"], topology["transform"]["translate"]

    def arc(number: int) -> list[Point]:
        """TopoJSON gives each point as a step from the last, and ~n for arc n backwards."""
        across, up = map(accumulate, zip(*topology["arcs"][max(number, ~number)], strict=True))
        points = [(west + x * wide, south + y * high) for x, y in zip(across, up, strict=True)]
        return points if number >= 0 else points[::-1]

    rings = []
    for numbers in (
        ring for land in topology["objects"]["land"]["geometries"] for each in land["arcs"] for ring in each
    ):
        points = _unwound([point for number in numbers for point in arc(number)])
        parts = (points[at : at + _POINTS_IN_A_STRETCH + 1] for at in range(0, len(points), _POINTS_IN_A_STRETCH))
        stretches = [_Stretch(_box(part), *(array("f", axis) for axis in zip(*part, strict=True))) for part in parts]
        rings.append((_box(points), stretches))
    return rings


def coasts_in(view: Box) -> Iterator[list[Point]]:
    """Closed rings, as detailed as the view needs. Of a stretch that is out of sight, only its ends are given."""
    span = max(view.east - view.west, view.north - view.south)
    for turn in (-360, 0, 360):
        shifted = view._replace(west=view.west - turn, east=view.east - turn)
        for box, stretches in _rings(110 if span > 70 else 50 if span > 6 else 10):
            if box.meets(shifted):
                yield [
                    (each.lons[at] + turn, each.lats[at])
                    for each in stretches
                    for at in (range(len(each.lons)) if each.box.meets(shifted) else (0, -1))
                ]
