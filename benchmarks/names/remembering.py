"""How well, and how quickly, search finds someone by a place, a year, an age or an event as well as a name."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from io import StringIO
from pathlib import Path

from django.core.management import CommandError, call_command
from python_calamine import CalamineWorkbook

from benchmarks import invented

from .samples import QUERIES, SEED, plain, print_row, sample
from .searching import publish_invented, speeds, start_archive

_PLACES = [f"location_{number}" for number in range(1, 7)]
_CHILE = [
    *("--map=individual_id=ref", "--map=first_name=given_names", "--map=last_name=family_name", "--map=age=age"),
    *("--map=group_id=incident", "--set=outcome=not-established", *(f"--map={each}=scene.place" for each in _PLACES)),
]


def _publish(path: Path, options: Sequence[str]) -> dict[int, str]:
    """Through the real commands. Returns each person's id by the number of their row."""
    start_archive()
    from archive.models import ImportRow

    for command in (
        ("import_list", path, "--source=The list", *options),
        ("publish", "--import=1", "--basis=public-record"),
    ):
        try:
            call_command(*command, stdout=StringIO())
        except CommandError as ended:
            if ended.returncode != 3:  # Some rows need attention.
                raise
    return dict(ImportRow.objects.values_list("number", "victim"))


def _timed(query: str, size: int, times: list[float]) -> list[str]:
    from archive.public import read

    site, start = read.site(), time.process_time()
    ids = read.search(read.People(), query, site, size).ids
    times.append(time.process_time() - start)
    return ids


def _names_in(wording: str) -> set[str]:
    """Its runs of words with capitals, judged without the code that is being measured."""
    found, run = set[str](), list[str]()
    for word in [*wording.replace(",", " , ").replace("(", " , ").replace(")", " , ").split(), ","]:
        if word[0].isupper() or (run and word in ("de", "del")):
            run.append(word)
        elif run:
            found.add(" ".join(run).removesuffix(" de").removesuffix(" del"))
            run = []
    return {each for each in found if len(each) > 3}


def chile(data: Path) -> None:
    """The list puts someone at a place if any of their six cells has its name as whole words."""
    ids = _publish(path := data / "chile_rettig.xlsx", _CHILE)
    from archive.models import PublicPerson

    public = set(PublicPerson.objects.values_list("id", flat=True))
    header, *cells = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    numbered = ((ids.get(number), row) for number, row in enumerate(cells, 2))
    rows = {id_: dict(zip(header, map(str, row), strict=True)) for id_, row in numbered if id_ in public}
    wordings = {
        id_: "|".join(f" {' '.join(plain(row[each]).split())} " for each in _PLACES) for id_, row in rows.items()
    }
    places = {id_: sorted({name for each in _PLACES for name in _names_in(row[each])}) for id_, row in rows.items()}
    there = {
        name: {id_ for id_, text in wordings.items() if phrase in text}
        for name in sorted(set().union(*places.values()))
        for phrase in [f" {' '.join(plain(name).split())} "]
    }
    times, whole = list[float](), 0
    for name in (chosen := sample(list(there), QUERIES)):
        whole += (missed := there[name] - set(_timed(name, len(rows), times))) == set()
        if missed:
            print(f"<!-- {name}: {len(missed)} of {len(there[name])} were not found -->")
    among = f"in {len(rows):,}"
    print_row(
        "A place’s name finds everyone there",
        f"{len(chosen):,} {among}",
        f"{whole / len(chosen):.3f}",
        "",
        *speeds(times),
    )

    named, chance = defaultdict[str, set[str]](set), random.Random(SEED)
    for id_, row in rows.items():
        for word in plain(row["first_name"]).split():
            named[word].add(id_)
    asked = [
        (f"{given} {place}", id_)
        for id_, row in sorted(rows.items(), key=lambda each: float(each[1]["individual_id"]))
        if places[id_] and row["first_name"].strip()
        for given, place in [(row["first_name"].split()[0], chance.choice(places[id_]))]
        if len(named[plain(given).strip()] & there[place]) <= 10
    ]
    times, chosen_people = [], sample(asked, QUERIES)
    found = sum(id_ in _timed(query, 10, times) for query, id_ in chosen_people)
    title = "A given name and a place, where ten or fewer fit"
    print_row(title, f"{len(times):,} {among}", f"{found / len(times):.3f}", "", *speeds(times))


def remembered(size: int, _data: Path) -> None:
    """Among invented people, for a page of fifty. A common name at a large place has more than ten who fit."""
    people = publish_invented(size)
    ways: dict[str, Callable[[invented.Person], str]] = {
        "A full name": lambda each: each.name,
        "A given name and a place": lambda each: f"{each.name.split()[0]} {each.home}",
        "A given name, a place and a year": lambda each: f"{each.name.split()[0]} {each.home} {each.died[:4]}",
        "A family name, an event and a year": lambda each: f"{each.name.split()[-1]} {each.event} {each.born[:4]}",
        "Two places and a year": lambda each: f"{each.home}, {each.died_place} {each.born[:4]}",
        "A place alone": lambda each: each.home,
    }
    chosen = sample(people, QUERIES * len(ways))
    for number, (title, typed) in enumerate(ways.items()):
        times = list[float]()
        found = sum(id_ in _timed(typed(each), 50, times)[:10] for id_, each in chosen[number :: len(ways)])
        print_row(title, f"{len(times):,} in {size:,}", f"{found / len(times):.3f}", "", *speeds(times))
