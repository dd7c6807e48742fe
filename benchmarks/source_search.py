"""How quickly, and how well, names are found inside invented sources.

    .venv/bin/python -m benchmarks.source_search FOLDER [--sources 10000] [--postgres URL]

The archive is built in FOLDER the first time, and used again. Each source has about 400 words, drawn as unevenly as
a language's are, and names six people. One in a hundred is a register of fifty times that length. The search is set
beside the plainest alternative: asking the database which texts contain the name exactly.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import django

from benchmarks.invented import Stock, people, written_in

ROOT = Path(__file__).resolve().parent.parent
SEARCHES = 100


def texts(sources: int) -> Iterator[tuple[str, list[str]]]:
    """Each with the names in it."""
    chance = random.Random(sources)
    words = Stock(chance, 40_000, (1, 2, 2, 3), 2)
    names = [each.name for each in people(6 * sources) if each.name.isascii()]
    for number in range(sources):
        named = chance.choices(names, k=300 if number % 100 == 99 else 6)
        lines = (" ".join([*(words.draw().lower() for _ in range(60)), name, words.draw().lower()]) for name in named)
        yield "\n".join(f"{line}." for line in lines), named


def fill(sources: int) -> None:
    from archive.curation.accounts.setup import operator
    from archive.curation.sources.records import SourceDetails, add_source, add_text
    from archive.curation.transactions import writing
    from archive.models import Ability

    user, every, numbers, began = operator(), texts(sources), count(1), time.process_time()
    for _ in range(0, sources, 100):
        with writing(user, Ability.PROPOSE):
            for _, (text, _named) in zip(range(100), every, strict=False):
                add_text(user, add_source(user, SourceDetails(f"Source {next(numbers)}")).id, text)
    print(f"Invented, stored and indexed in {time.process_time() - began:.0f} s of this process’s time.\n")


def timed(ask: Callable[[str], object], questions: list[str]) -> tuple[list[float], list[object]]:
    times, answers = [], []
    for question in questions:
        began = time.perf_counter()
        answers.append(ask(question))
        times.append(1000 * (time.perf_counter() - began))
    return times, answers


def measure(sources: int) -> None:
    from archive.curation.accounts.setup import operator
    from archive.curation.sources.search import search_sources
    from archive.models import SourceText

    chance, user = random.Random(1), operator()
    wanted = chance.sample([(f"Source {n}", each[0]) for n, (_, each) in enumerate(texts(sources), start=1)], SEARCHES)

    def with_a_slip(name: str) -> str:
        at = chance.randrange(name.rindex(" ") + 2, len(name))
        return name[:at] + name[at + 1 :]

    def ours(words: str) -> set[str]:
        return {each[0].source.title for each in search_sources(user, words).by_source}

    def plain(words: str) -> set[str]:
        return set(SourceText.objects.filter(text__icontains=words).values_list("source__title", flat=True))

    print("| Asked for | Found, ours / exact text | Median ms, ours / exact text | 95th percentile, ms |")
    print("|---|---|---|---|")
    for label, change in {
        "The name as written": str,
        "With a letter missing": with_a_slip,
        "Family name first": lambda name: " ".join([name.split()[-1], *name.split()[:-1]]),
        "In Cyrillic": lambda name: written_in("Cyrillic", name),
    }.items():
        questions = [change(name) for _title, name in wanted]
        (times, answers), (their_times, theirs) = timed(ours, questions), timed(plain, questions)
        found = [
            sum(title in each for (title, _), each in zip(wanted, some, strict=True)) for some in (answers, theirs)
        ]
        one, other = statistics.median(times), statistics.median(their_times)
        slow = statistics.quantiles(times, n=20)[-1]
        print(f"| {label} | {found[0]} / {found[1]} | {one:.0f} / {other:.0f} = **{one / other:.2f}** | {slow:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--sources", type=int, default=10_000)
    parser.add_argument("--postgres", default="", metavar="URL", help="an empty database, or one that this has filled")
    asked = parser.parse_args()
    for name in [each for each in os.environ if each.startswith("MEMORIAL_")]:
        del os.environ[name]
    home = asked.folder / f"sources-{asked.sources}"
    os.environ.update(MEMORIAL_HOME=str(home), DATABASE_URL=asked.postgres, DJANGO_SETTINGS_MODULE="memorial.settings")
    subprocess.run([sys.executable, ROOT / "manage.py", "let_in"], check=True, capture_output=True)
    django.setup()
    from archive.models import Source

    if not Source.objects.exists():
        fill(asked.sources)
    measure(asked.sources)


if __name__ == "__main__":
    main()
