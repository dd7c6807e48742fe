"""Measure the pages of places beside those of names, in one run.

    .venv/bin/python -m benchmarks.places FOLDER [--size N]

It makes an archive of invented people under FOLDER, unless one is there. They live in 2,000 towns of 20 regions.
"""

import argparse
import csv
import json
import random
import statistics
import time
from pathlib import Path
from urllib.request import urlopen

from benchmarks import invented
from benchmarks.scale.archives import Archive

TOWNS, REGIONS, VISITS = 2000, 20, 20
MAP = {"name": "name", "died": "died", "town": "home", "region": "home", "lat": "home.lat", "lon": "home.lon"}


def _fill(archive: Archive) -> None:
    chance, path = random.Random(1), archive.folder / "placed.csv"
    words = sorted({"a".join(chance.choices("bdfgklmnprst", k=4)).title() for _each in range(2 * TOWNS)})
    towns = [
        (name, f"{words[-1 - at % REGIONS]} Province", 44 + chance.random() * 6, chance.random() * 9)
        for at, name in enumerate(words[:TOWNS])
    ]
    archive.folder.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(MAP)
        # A few towns have many people, and most have few.
        rows.writerows(
            (each.name, 1977, *towns[int(TOWNS * chance.random() ** 3)]) for each in invented.people(archive.size)
        )
    keys = [word for column, key in MAP.items() for word in ("--map", f"{column}={key}")]
    print(f"Import: {archive.command('import_list', path, '--source', 'A list', *keys).seconds:.1f} s")
    print(f"Publish: {archive.command('publish', '--import', 1, '--basis', 'public-record').seconds:.1f} s")


def _first_visits(origin: str, addresses: list[str]) -> float:
    """The median, in milliseconds. A parameter that no page reads keeps each from the cache of whole pages."""
    times = []
    for address in addresses:
        began = time.perf_counter()
        # A download would refuse it, and is asked for only once.
        with urlopen(origin + address + f"?visit={began}" * address.endswith("/")) as answer:
            answer.read()
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.places", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", type=int, default=100_000)
    options = parser.parse_args()
    archive = Archive(options.folder.resolve(), options.size)
    if not (archive.folder / "data").exists():
        _fill(archive)
    with archive.serving() as server:
        origin = f"http://127.0.0.1:{server.port}"
        with urlopen(f"{origin}/api/v1/places/?limit=1000") as answer:
            places = json.load(answer)["results"]
        towns, regions = (
            [f"/places/{e['id']}/" for e in places if bool(e["parent"]) == inner] for inner in (True, False)
        )
        names = _first_visits(origin, [f"/people/page/{number}/" for number in range(2, VISITS + 2)])
        print(f"A page of names: {names:.0f} ms")
        for label, addresses in (
            ("A town", towns[:VISITS]),
            ("A region", regions[:VISITS]),
            ("All the places, first after a change", ["/places/"]),
            ("All the places", ["/places/"] * 3),
            ("GeoJSON", ["/downloads/places.geojson"]),
        ):
            took = _first_visits(origin, addresses)
            print(f"{label}: {took:.0f} ms, {took / names:.1f} x")


if __name__ == "__main__":
    main()
