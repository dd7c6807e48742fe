"""How the time for bulk work and for each screen grows from a small archive to a large one, in one run.

    .venv/bin/python benchmarks/growth.py FOLDER [SMALL LARGE]

Two archives of invented people are built under FOLDER, on SQLite, by the real commands. Screens are timed in process.
"""

import csv
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SYLLABLES = [first + second for first in "bdfghjklmnprstvz" for second in ("a", "e", "i", "o", "u", "an", "el", "or")]
REPEATS = 5


def write_list(path: Path, size: int) -> None:
    chance = random.Random(size)

    def word(syllables: int) -> str:
        return "".join(chance.choices(SYLLABLES, k=syllables)).title()

    given = [word(2) for _ in range(300)]
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["ref", "given_names", "family_name", "born", "died", "sex", "home"])
        for number in range(size):
            born, died = (
                f"{chance.randint(*years)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
                for years in ((1900, 1970), (1971, 1990))
            )
            sex = chance.choice(["female", "male"])
            rows.writerow([number, chance.choice(given), word(3), born, died, sex, word(2)])


def seconds(work: Callable[[], object]) -> float:
    """Processor time, with that of any command that it runs, so that a busy machine matters less."""

    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = used()
    work()
    return used() - start


def run(line: list[object]) -> None:
    """A few rows that need attention (status 3) are as much part of a list as the rest."""
    result = subprocess.run([str(each) for each in line], check=False, capture_output=True, text=True)
    if result.returncode not in (0, 3):
        sys.exit(result.stderr)


def measure(folder: Path, size: int) -> dict[str, float]:
    """Runs in a process of its own, because Django is set up once for one archive."""
    folder.mkdir(parents=True)
    os.environ.update(MEMORIAL_HOME=str(folder / "data"), DATABASE_URL="", DJANGO_SETTINGS_MODULE="memorial.settings")
    write_list(folder / "list.csv", size)

    def command(*arguments: object) -> float:
        line = [sys.executable, ROOT / "manage.py", *map(str, arguments)]
        return seconds(lambda: run(line))

    command("export", "--format", "jsonl")  # Creates the archive.
    times = {"import_list": command("import_list", folder / "list.csv", "--source", "A list", "--event", "A war")}
    times |= screens("drafts")
    times["publish"] = command("publish", "--import", 1, "--basis", "public-record")
    times["export"] = command("export", "--format", "jsonl", "--output", folder / "people.jsonl")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
    print(f"{size:,} people: no command used more than {peak} MB.", file=sys.stderr)
    return times | screens("published")


def screens(stage: str) -> dict[str, float]:
    import django

    sys.path.insert(0, str(ROOT))
    django.setup()
    from django.test import Client

    from archive.models import Event, PersonLabel, Source, User

    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get_or_create(username="benchmark", role="administrator")[0])
    late = PersonLabel.objects.order_by("-sort_key")[200]
    ids = {"person": late.pk, "event": Event.objects.get().id, "source": Source.objects.get().id}
    ids |= {"name": late.name, "given": late.name.split()[0], "page": PersonLabel.objects.count() // 120}
    desk = [
        *("", "review/", "people/", "people/?after={person}", "people/?q={name}", "people/?q={given}"),
        *("people/?show=waiting&source={source}", "people/?batch=1", "people/?event={event}", "people/?show=withdrawn"),
        *("people/{person}/", "people/add/", "events/", "events/{event}/", "sources/{source}/", "pick/sources/?q=list"),
        *("letters/", "sources/", "people/?show=ready"),
    ]
    public = [
        *(
            "/",
            "/people/",
            "/people/page/{page}/",
            "/ar/people/",
            "/people/?year=1980",
            "/people/{person}/",
            "/events/{event}/",
            "/sources/{source}/",
        ),
        *("/search/?q={name}", "/search/?q={given}", "/search/?q=b", "/api/v1/people/?event={event}"),
    ]

    def fetch(address: str) -> None:
        if (status := client.get(address.format(**ids)).status_code) != 200:
            sys.exit(f"{address} answered {status}.")

    return {
        f"{address} ({stage})": statistics.median(seconds(lambda at=address: fetch(at)) for _ in range(REPEATS))  # type: ignore[misc]
        for address in [f"/admin/{each}" for each in desk] + (public if stage == "published" else [])
    }


def main(folder: str, small: str = "1000", large: str = "100000") -> None:
    few, many = (
        json.loads(subprocess.check_output([sys.executable, __file__, "--one", Path(folder, size), size]))
        for size in (small, large)
    )
    print(f"| | {int(small):,} people | {int(large):,} people | Ratio |\n|---|---|---|---|")
    for name in few:
        print(f"| `{name}` | {few[name] * 1000:,.0f} ms | {many[name] * 1000:,.0f} ms | {many[name] / few[name]:.1f} |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        print(json.dumps(measure(Path(sys.argv[2]), int(sys.argv[3]))))
    elif len(sys.argv) in (2, 4):
        main(*sys.argv[1:])
    else:
        sys.exit(__doc__)
