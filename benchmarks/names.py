"""How well search finds a name and how well duplicates are found, beside a rapidfuzz baseline.

    .venv/bin/python benchmarks/names.py DATA [TASK...]

DATA holds gaza_2025.csv, gaza_2024_april.csv, names_korean.tsv, name_parts_*.tsv and splink_fake_1000.csv. Searches run
on the name index of a temporary SQLite archive. Duplicates are found by the sweep that `memorial duplicates` runs.
The speed tasks use invented people, and need nothing from DATA. Times are processor time.
"""

import csv
import os
import random
import re
import resource
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import TypeVar

import django
from anyascii import anyascii
from django.core.management import call_command
from django.db import connection, transaction
from rapidfuzz import fuzz, process, utils

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from archive.values.matching.profiles import Profile
from archive.values.matching.sweeping import sweep
from benchmarks import invented

# The rules were tried on samples drawn with other seeds.
SEED, ROWS = 2026, 2000
QUERIES = int(os.environ.get("QUERIES", 1000))

T = TypeVar("T")
Row = dict[str, str]
Names = tuple[str, ...]

# Other conventions for writing Arabic names in English.
_RESPELLINGS = (
    *(("Mohammed", "Muhammad"), ("Ahmed", "Ahmad"), ("Abdel ", "Abd al-"), ("Al-", "El "), ("ou", "u"), ("ei", "ay")),
    *(("q", "k"), ("ss", "s"), (r"i(?=[mdrl]\b)", "ee"), (r"a\b", "ah"), (r"e(?=[dhr]\b)", "i"), ("O", "U")),
)


def rows_of(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def sample(items: Sequence[T], size: int) -> list[T]:
    return random.Random(SEED).sample(items, min(size, len(items)))


def respelled(name: str, chance: random.Random) -> str:
    """As another organisation might have it: spelled otherwise, and half the time without the middle names."""
    words = re.findall(r"(?:Abdel |Abu )?\S+(?: Al-Din| Allah)?", name)
    name = " ".join([words[0], words[-1]] if chance.random() < 0.5 else words)
    for old, new in _RESPELLINGS:
        name = re.sub(old, new, name) if chance.random() < 0.6 else name
    return name


def plain(name: str) -> str:
    return utils.default_process(anyascii(name))


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def speeds(times: Sequence[float]) -> list[str]:
    return [f"{statistics.quantiles(times, n=100)[at] * 1000:.1f} ms" for at in (49, 94)]


def start_archive() -> None:
    django.setup()
    call_command("migrate", verbosity=0)


def desk_search(people: Sequence[Names]) -> Callable[[str], list[Names]]:
    """Fills the desk's labels and name index, and returns its search. The public site's is the same code."""
    start_archive()
    from archive.curation.duplicates import index_of
    from archive.models import LabelWord, PersonLabel
    from archive.models.word_search import search_words

    # The labels stand alone: search reads nothing else.
    with connection.constraint_checks_disabled(), transaction.atomic():
        for start in range(0, len(people), 5000):
            names = {f"{number:010}": people[number] for number in range(start, min(start + 5000, len(people)))}
            flags = {"waiting": False, "conflict": False, "ready": False}
            PersonLabel.objects.bulk_create(
                PersonLabel(victim_id=id_, sort_key=each[0][:100], profile=Profile(each).encode(), **flags)
                for id_, each in names.items()
            )
            LabelWord.replace(list(names), names)

    def first_ten(query: str) -> list[Names]:
        _, matches, similar = search_words(index_of(PersonLabel.objects.all()), query).page(10)
        return [people[int(id_)] for id_ in (*matches, *similar)]

    return first_ten


def measure_search(people: Sequence[Names], sets: dict[str, list[tuple[str, Names]]]) -> None:
    """Someone with the very same names counts as found: no search could tell the two apart."""
    search, owners = desk_search(people), [names for names in people for _ in names]
    choices = [" ".join(sorted(plain(name).split())) for names in people for name in names]
    for title, queries in sets.items():
        found, baseline, times = 0, 0, []
        for query, wanted in (chosen := sample(queries, QUERIES)):
            start = time.process_time()
            found += wanted in search(query)
            times.append(time.process_time() - start)
            best = process.extract(" ".join(sorted(plain(query).split())), choices, scorer=fuzz.ratio, limit=10)
            baseline += any(owners[place] == wanted for _, _, place in best)
        shares = (f"{each / len(chosen):.3f}" for each in (found, baseline))
        print_row(title, f"{len(chosen):,} in {len(people):,}", *shares, *speeds(times))


def share_a_name(first: str, second: str) -> bool:
    """Whether the first words or the last are alike, judged without the code that is being measured.

    The answer key joins two editions by identity number, and pairs some rows with a wholly different person.
    """
    one, other = (plain(name).split() for name in (first, second))
    return any(fuzz.partial_ratio(one[end], other[end]) >= 75 for end in (0, -1))


def earlier_edition(data: Path) -> None:
    people = {row["ref"]: (row["name_ar"], row["name_en"]) for row in rows_of(data / "gaza_2025.csv")}
    earlier = rows_of(data / "gaza_2024_april.csv")
    april = [(row["name_ar"], people[row["same_as"]]) for row in earlier if row["same_as"] in people]
    differing = [each for each in april if each[0] != each[1][0]]
    sets = {
        "April's Arabic spellings, where they differ": differing,
        "The same, less those keyed to another name": [each for each in differing if share_a_name(each[0], each[1][0])],
    }
    measure_search(list(people.values()), sets)


def both_scripts(data: Path) -> None:
    people, chance = [(row["name_ar"], row["name_en"]) for row in rows_of(data / "gaza_2025.csv")], random.Random(SEED)
    queries = [(respelled(each[1], chance), each) for each in people]
    measure_search(people, {"Respelled English against both scripts": queries})


def arabic(data: Path) -> None:
    english = [(row["name_en"], (row["name_ar"],)) for row in rows_of(data / "gaza_2025.csv")]
    chance = random.Random(SEED)
    sets = {
        "English against Arabic alone": english,
        "Respelled English against Arabic alone": [(respelled(query, chance), names) for query, names in english],
    }
    measure_search([names for _, names in english], sets)


def transliterated(file: str, title: str, data: Path) -> None:
    lines = (line.split("\t") for line in (data / file).read_text(encoding="utf-8").splitlines())
    queries = [(latin, (native,)) for latin, native in lines]
    measure_search([names for _, names in queries], {title: queries})


def nonsense(columns: Sequence[str], data: Path) -> None:
    search = desk_search([tuple(row[each] for each in columns) for row in rows_of(data / "gaza_2025.csv")[::2]])
    chance = random.Random(SEED)

    def word() -> str:
        return "".join(chance.choices(string.ascii_lowercase, k=chance.randint(4, 10)))

    for words in (1, 2):
        found = sum(bool(search(" ".join(word() for _ in range(words)))) for _ in range(QUERIES))
        print(f"\nOf {QUERIES} searches for {words} word(s) of random letters, {found} found somebody.", flush=True)


def with_a_slip(name: str, chance: random.Random) -> str:
    place = chance.choice([place for place, letter in enumerate(name) if letter != " "])
    return name[:place] + chance.choice(("", name[place] * 2, name[place - 1].strip())) + name[place + 1 :]


def publish_invented(size: int) -> list[tuple[str, invented.Person]]:
    """Writes public records and their index directly, for search reads nothing else."""
    start_archive()
    from archive.models import PublicPerson, PublicWord
    from archive.public.documents import PersonDocument, PublicCitation, PublicFact, PublicValue
    from archive.values.names import Name

    def fact(field: str, text: str) -> PublicFact:
        value = PublicValue("name", *Name(text).store()) if field == "name" else PublicValue("text", text)
        return PublicFact(field, value, (PublicCitation("bcdfghjkmn", "row 1"),))

    chance, seconds = random.Random(SEED), 0.0
    people = [(f"{chance.getrandbits(40):010x}", each) for each in invented.people(size)]
    with transaction.atomic():
        for start in range(0, size, 5000):
            some, records = people[start : start + 5000], []
            names = {id_: [name for name in (each.name, each.other_name) if name] for id_, each in some}
            for id_, each in some:
                facts = (*(fact("name", name) for name in names[id_]), *(fact("story", text) for text in each[3:]))
                document = PersonDocument(id_, facts).encode()
                records.append(PublicPerson(id_, each.name.lower(), 1, named=True, document=document))
            PublicPerson.objects.bulk_create(records)
            seconds -= time.process_time()
            PublicWord.replace(list(names), names)
            seconds += time.process_time()
    rows = PublicWord.objects.count() / size
    print(f"\nIndexing {size:,} people: {seconds / size * 1000:.2f} ms and {rows:.1f} rows each.\n")
    return people


def speed(size: int, _data: Path) -> None:
    """The public search among invented people. Nobody is sought twice, and nothing is remembered from the indexing."""
    people, chance = publish_invented(size), random.Random(SEED)
    from archive.public import reading
    from archive.values.matching import parts, sounds

    for remembered in (sounds.spoken, parts.parts_of, parts._folded):
        remembered.cache_clear()
    ways: dict[str, Callable[[str], str]] = {
        "A full name": str,
        "A full name with a slip": lambda name: with_a_slip(name, chance),
        "First and last names": lambda name: f"{name.split()[0]} {name.split()[-1]}",
    }
    chosen = sample(people, QUERIES * len(ways))
    for number, (title, typed) in enumerate(ways.items()):
        found, times = 0, []
        for id_, person in chosen[number :: len(ways)]:
            query, start = typed(person.name), time.process_time()
            result = reading.search(reading.People(), query, 50)
            times.append(time.process_time() - start)
            found += id_ in [each.id for each in result.people[:10]]
        print_row(title, f"{len(times):,} in {size:,}", f"{found / len(times):.3f}", "", *speeds(times))


def profile(row: Row, source: str, *names: str) -> Profile:
    facts = ((value,) if (value := row.get(column)) else () for column in ("sex", "age", "born"))
    return Profile(names, (source,), *facts)


def best_f1(scored: list[tuple[float, bool]], true_pairs: int) -> float:
    ranked, right, best = sorted(scored, reverse=True), 0, 0.0
    for count, (score, is_right) in enumerate(ranked, 1):
        right += is_right
        if count == len(ranked) or ranked[count][0] < score:
            best = max(best, 2 * right / (count + true_pairs))
    return best


def measure_duplicates(title: str, earlier: list[Profile], later: list[Profile], truth: set[tuple[int, int]]) -> None:
    pairs = sweep([*earlier, *later], range(len(earlier)))
    ours = [(each.score, (a, b - len(earlier)) in truth) for (a, b), each in pairs.items() if b >= len(earlier)]
    # The baseline is given the later list's name in the script of the earlier one.
    choices = [each.names[-1 if earlier[0].names[0].isascii() else 0].lower().replace(" ", "") for each in later]
    theirs = []
    for number, one in enumerate(earlier):
        options = []
        for _, score, place in process.extract(one.names[0].lower().replace(" ", ""), choices, scorer=fuzz.ratio):
            other = later[place]
            apart = any(abs(int(a) - int(b)) > 2 for a in one.age for b in other.age)
            options.append((score - 5 * apart - 10 * (one.sex != other.sex), (number, place) in truth))
        theirs.append(max(options, key=lambda each: each[0]))
    likely = [is_right for score, is_right in ours if score >= 0.5]
    figures = (
        best_f1(ours, len(truth)),
        best_f1(theirs, len(truth)),
        statistics.mean(likely),
        sum(likely) / len(truth),
    )
    print_row(title, *(f"{each:.3f}" for each in figures))


def duplicates(data: Path) -> None:
    by_ref, chance = {row["ref"]: row for row in rows_of(data / "gaza_2025.csv")}, random.Random(SEED)
    april = sample([row for row in rows_of(data / "gaza_2024_april.csv") if row["same_as"] in by_ref], ROWS)
    removed = {row["same_as"] for row in april[ROWS // 2 :]}
    places = {ref: place for place, ref in enumerate(ref for ref in by_ref if ref not in removed)}
    later = [profile(row, "later", row["name_ar"], row["name_en"]) for row in map(by_ref.__getitem__, places)]
    truth = {(number, places[row["same_as"]]) for number, row in enumerate(april) if row["same_as"] in places}
    print("\n| Duplicates | Best F1 | rapidfuzz with age and sex | Precision from 0.5 | Recall from 0.5 |")
    print("|---|---|---|---|---|")
    measure_duplicates("April against 2025", [profile(row, "april", row["name_ar"]) for row in april], later, truth)
    harder = [profile(row, "april", respelled(by_ref[row["same_as"]]["name_en"], chance)) for row in april]
    measure_duplicates("The same people, respelled in English", harder, later, truth)


def one_list(data: Path) -> None:
    """Invented people who are each in the list several times, with slips and gaps. Their emails are not used."""
    rows = rows_of(data / "splink_fake_1000.csv")
    people = []
    for row in rows:
        name, born, home = (
            (each,) if each else ()
            for each in (f"{row['first_name']} {row['surname']}".strip(), row["dob"], row["city"])
        )
        people.append(Profile(name, ("list",), born=born, homes=home))
    truth = {(a, b) for a, b in combinations(range(len(rows)), 2) if rows[a]["cluster"] == rows[b]["cluster"]}
    scored = [(each.score, pair in truth) for pair, each in sweep(people).items()]
    right = sum(is_right for _, is_right in scored)
    print(
        f"\nOne list: best F1 {best_f1(scored, len(truth)):.3f}. {right} of the {len(scored)} pairs listed are right,"
    )
    print(f"of {len(truth)} true pairs.")


def scale(size: int, data: Path) -> None:
    """Made-up people in two scripts: one row's given name, age and sex, with another's father and family."""
    rows, chance, people = rows_of(data / "gaza_2025.csv"), random.Random(SEED), []
    for _ in range(size):
        own, family = chance.choices(rows, k=2)
        names = (" ".join([own[each].split()[0], *family[each].split()[1:]]) for each in ("name_ar", "name_en"))
        people.append(profile(own, "list", *names))
    del rows
    start = time.process_time()
    sweep(people)
    seconds, memory = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"\nAll pairs among {size:,} people: {seconds:.0f} s, {seconds / size * 1000:.2f} ms each, {memory} MB.")


TASKS: dict[str, Callable[[Path], None]] = {
    "april": earlier_edition,
    "both-scripts": both_scripts,
    "arabic": arabic,
    "korean": partial(transliterated, "names_korean.tsv", "Latin against Korean"),
    "russian-parts": partial(transliterated, "name_parts_russian.tsv", "One word, Latin against Cyrillic"),
    "arabic-parts": partial(transliterated, "name_parts_arabic.tsv", "One word, Latin against Arabic"),
    "chinese-parts": partial(transliterated, "name_parts_chinese.tsv", "One word, Latin against Chinese"),
    "speed-10000": partial(speed, 10_000),
    "speed-100000": partial(speed, 100_000),
    "nonsense": partial(nonsense, ("name_ar", "name_en")),
    "nonsense-arabic": partial(nonsense, ("name_ar",)),
    "duplicates": duplicates,
    "one-list": one_list,
    "5000": partial(scale, 5000),
    "25000": partial(scale, 25_000),
    "100000": partial(scale, 100_000),
}


def main(data: str, *tasks: str) -> None:
    print("| Right person in the first ten | Searches | Memorial | rapidfuzz | Median | p95 |")
    print("|---|---|---|---|---|---|", flush=True)
    for task in tasks or TASKS:
        # A process of its own, because Django is set up once for one archive.
        with tempfile.TemporaryDirectory() as home:
            settings = {"MEMORIAL_HOME": home, "DATABASE_URL": "", "DJANGO_SETTINGS_MODULE": "memorial.settings"}
            subprocess.run([sys.executable, __file__, "--one", task, data], check=True, env=os.environ | settings)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        TASKS[sys.argv[2]](Path(sys.argv[3]))
    elif len(sys.argv) >= 2 and set(sys.argv[2:]) <= set(TASKS):
        main(*sys.argv[1:])
    else:
        sys.exit(f"{__doc__}\nTasks: {', '.join(TASKS)}.")
