"""Lay out a quiet map: the land, and one small dot for each place, however many people it stands for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from archive.values.types.coordinates import Spot

from .land import Box, coasts_in

WIDTH = 400  # In the drawing's own units. site.css sizes its lettering for this.
_KM_A_DEGREE = 111.2
_MARGIN = 1.25
# The least that a map takes in, in kilometres: of several places, of one alone, and of the small map that says where.
_SEVERAL, _ALONE, _LOCATOR = 8, 900, 3000
_LETTER, _LINE, _LONGEST_LABEL, _MOST_LABELS, _DOT = 7, 16, 26, 14, 3


class Pin(NamedTuple):
    spot: Spot
    name: str
    labelled: bool


class Label(NamedTuple):
    x: int
    y: int
    text: str
    before: bool  # It ends at its dot, and does not begin there.


@dataclass(frozen=True, slots=True)
class Frame:
    """An even grid of degrees, which is true to scale along its middle."""

    middle: Spot
    km_wide: float
    height: int

    @property
    def _units(self) -> tuple[float, float]:
        """In a degree of longitude, and of latitude."""
        high = WIDTH * _KM_A_DEGREE / self.km_wide
        return high * _narrowing(self.middle.lat), high

    def point(self, lon: float, lat: float) -> tuple[float, float]:
        wide, high = self._units
        return WIDTH / 2 + (lon - self.middle.lon) * wide, self.height / 2 - (lat - self.middle.lat) * high

    def dot(self, spot: Spot) -> tuple[int, int] | None:
        x, y = self.point(self.middle.lon + (spot.lon - self.middle.lon + 180) % 360 - 180, spot.lat)
        return (round(x), round(y)) if 0 <= x <= WIDTH and 0 <= y <= self.height else None

    def box(self) -> Box:
        (wide, high), (lat, lon) = self._units, self.middle
        across, up = (WIDTH / 2 + 4) / wide, (self.height / 2 + 4) / high
        return Box(lon - across, lat - up, lon + across, lat + up)


@dataclass(frozen=True, slots=True)
class Map:
    height: int
    land: str  # An SVG path.
    dots: list[tuple[int, int]]
    labels: list[Label]
    scale: tuple[int, int]  # So many kilometres are so many units.
    beyond: list[str]  # The names of places that lie far from all the others, and off the map.
    locator: "Map | None" = None


def _narrowing(lat: float) -> float:
    return max(0.2, math.cos(math.radians(lat)))


def _frame_around(spots: Sequence[Spot], least_km: float) -> Frame:
    # The frame's edge falls in the widest gap, so that islands on both sides of the 180th meridian stay together.
    lons = sorted(each.lon for each in spots)
    east, west = max(pairwise([*lons, lons[0] + 360]), key=lambda pair: pair[1] - pair[0])
    across, south, north = 360 - (west - east), min(each.lat for each in spots), max(each.lat for each in spots)
    middle = Spot((south + north) / 2, (west + across / 2 + 180) % 360 - 180)
    wide = max(least_km, _MARGIN * across * _KM_A_DEGREE * _narrowing(middle.lat))
    high = _MARGIN * (north - south) * _KM_A_DEGREE
    shape = min(1.5, max(0.7, high / wide))
    return Frame(middle, max(wide, high / shape), round(WIDTH * shape))


def _frame_near(spot: Spot, km: float) -> Frame:
    """On whole degrees, so that neighbouring places share one drawing of the land."""
    return _frame_around([Spot(2 * round(spot.lat / 2), 2 * round(spot.lon / 2))], km)


def _frame_of(spots: Sequence[Spot]) -> Frame:
    """A few places abroad must not shrink a whole country to a speck."""
    if len(set(spots)) == 1:
        return _frame_near(spots[0], _ALONE)
    whole = _frame_around(spots, _SEVERAL)
    middle = Spot(*(sorted(axis)[len(axis) // 2] for axis in zip(*spots, strict=True)))
    nearest = sorted(spots, key=middle.metres_to)[: len(spots) - len(spots) // 30]
    most = _frame_around(nearest, _SEVERAL)
    if most.km_wide * 2 > whole.km_wide or len(set(nearest)) < 2:
        return whole
    reach = 1.5 * middle.metres_to(nearest[-1])
    return _frame_around([each for each in spots if middle.metres_to(each) <= reach], _SEVERAL)


@lru_cache(maxsize=256)
def _land(frame: Frame) -> str:
    """Whatever is outside the frame is drawn along its edge, out of sight, which leaves the inside as it is."""
    paths = []
    for ring in coasts_in(frame.box()):
        points = (frame.point(*each) for each in ring)
        held = (
            (round(min(max(x, -WIDTH), 2 * WIDTH)), round(min(max(y, -WIDTH), frame.height + WIDTH))) for x, y in points
        )
        if len(kept := [point for point, _same in groupby(held)]) > 3:
            steps = " ".join(f"{x - a} {y - b}" for (a, b), (x, y) in pairwise(kept))
            paths.append(f"M{kept[0][0]} {kept[0][1]}l{steps}z".replace(" -", "-"))
    return "".join(paths)


def _labels(pins: Sequence[tuple[tuple[int, int], Pin]], height: int) -> list[Label]:
    """Those that fit, whole, without covering each other or a dot."""
    labels, named = list[Label](), set[tuple[int, int]]()
    taken = [Box(x - _DOT, y - _DOT, x + _DOT, y + _DOT) for (x, y), _pin in pins]
    for (x, y), pin in pins:
        if not (pin.labelled or len(pins) <= _MOST_LABELS) or len(pin.name) > _LONGEST_LABEL or (x, y) in named:
            continue
        length = _LETTER * len(pin.name)
        for before, start in ((False, x + 2 * _DOT + 1), (True, x - 2 * _DOT - 1 - length)):
            box = Box(start, y - _LINE / 2, start + length, y + _LINE / 2)
            inside = box.west > 0 and box.east < WIDTH and _LINE < y < height - 2 * _LINE
            if inside and len(labels) < _MOST_LABELS and not any(map(box.meets, taken)):
                labels.append(Label(start + length * before, y, pin.name, before))
                taken.append(box)
                named.add((x, y))
                break
    return labels


def _draw(frame: Frame, pins: Sequence[Pin], locator: Map | None = None) -> Map:
    placed = [(frame.dot(pin.spot), pin) for pin in pins]
    shown = [(dot, pin) for dot, pin in placed if dot]
    km = max(step * 10**power for power in range(5) for step in (1, 2, 5) if step * 10**power <= frame.km_wide / 4)
    return Map(
        frame.height,
        _land(frame),
        sorted({dot for dot, _pin in shown}),
        _labels(shown, frame.height),
        (km, round(km * WIDTH / frame.km_wide)),
        [pin.name for dot, pin in placed if not dot],
        locator,
    )


def map_of(pins: Sequence[Pin]) -> Map | None:
    if not pins:
        return None
    frame = _frame_of([each.spot for each in pins])
    # A town far inland would be a few dots on nothing, so a small map says where it is.
    is_close = frame.km_wide < _ALONE / 3
    locator = _draw(_frame_near(frame.middle, _LOCATOR), [Pin(frame.middle, "", False)]) if is_close else None
    return _draw(frame, pins, locator)
