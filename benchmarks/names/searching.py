"""How often search has the right person in its first ten, and how quickly."""

import random
import statistics
import string
import time
from collections.abc import Callable, Sequence
from itertools import starmap
from pathlib import Path

import django
from django.core.management import call_command
from django.db import connection, transaction
from rapidfuzz import fuzz, process

from archive.matching.duplicates.profiles import Profile
from benchmarks import invented

from .samples import QUERIES, SEED, Names, plain, print_row, respelled, rows_of, sample


def speeds(times: Sequence[float]) -> list[str]:
    return [f"{statistics.quantiles(times, n=100)[at] * 1000:.1f} ms" for at in (49, 94)]


def start_archive() -> None:
    django.setup()
    call_command("migrate", verbosity=0)


def desk_search(people: Sequence[Names]) -> Callable[[str], list[Names]]:
    """Fills the desk's labels and name index, and returns its search. The public site's is the same code."""
    start_archive()
    from archive.admin.people.search import search_labels
    from archive.models import LabelWord, PersonLabel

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
        page = search_labels(PersonLabel.objects.all(), query).page(10)
        return [people[int(id_)] for _section, ids in page for id_ in ids]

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
    from archive.db.bulk import insert
    from archive.models import PublicEvent, PublicPart, PublicPerson, PublicTerm, PublicWord
    from archive.public.build.listings import listed_terms
    from archive.public.documents import PersonDocument, PublicCitation, PublicFact, PublicValue
    from archive.public.summaries import PersonSummary
    from archive.values.types.names import Name
    from archive.values.words.text import fold

    kinds = {"born": "date", "died": "date", "died.place": "where", "home": "where"}

    def fact(field: str, text: str) -> PublicFact:
        value = (
            PublicValue("name", *Name(text).store()) if field == "name" else PublicValue(kinds.get(field, "line"), text)
        )
        return PublicFact(field, value, (PublicCitation("bcdfghjkmn", "row 1"),))

    chance, seconds = random.Random(SEED), 0.0
    people = [(f"{chance.getrandbits(40):010x}", each) for each in invented.people(size)]
    events = {title: f"e{at:09}" for at, title in enumerate(sorted({each.event for _id, each in people}))}
    with transaction.atomic():
        for title, id_ in events.items():
            PublicEvent.objects.create(id=id_, revision=1, search_text=fold(title))
        for start in range(0, size, 5000):
            some, records, terms = people[start : start + 5000], [], {}
            names = {id_: [name for name in (each.name, each.other_name) if name] for id_, each in some}
            for id_, each in some:
                said = zip(("born", "died", "died.place", "sex", "home", "occupation"), each[3:-1], strict=True)
                person = PersonDocument(id_, (*(fact("name", name) for name in names[id_]), *starmap(fact, said)))
                terms[id_] = listed_terms(person)
                texts = {"summary": PersonSummary.of(person).encode(), "document": person.encode()}
                records.append(PublicPerson(id_, each.name.lower(), 1, named=True, **texts))
            PublicPerson.objects.bulk_create(records)
            PublicTerm.replace([], terms)
            insert(PublicPart, ("person", "event_id"), [(id_, events[each.event]) for id_, each in some])
            seconds -= time.process_time()
            PublicWord.replace(list(names), names)
            seconds += time.process_time()
    rows = PublicWord.objects.count() / size
    print(f"\nIndexing {size:,} people: {seconds / size * 1000:.2f} ms and {rows:.1f} rows each.\n")
    return people


def speed(size: int, _data: Path) -> None:
    """The public search among invented people. Nobody is sought twice, and nothing is remembered from the indexing."""
    people, chance = publish_invented(size), random.Random(SEED)
    from archive.matching import parts, phonetics
    from archive.public import read

    for remembered in (phonetics.spoken, parts.parts_of, parts._folded):
        remembered.cache_clear()
    site = read.site()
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
            result = read.search(read.People(), query, site, 50)
            times.append(time.process_time() - start)
            found += id_ in result.ids[:10]
        print_row(title, f"{len(times):,} in {size:,}", f"{found / len(times):.3f}", "", *speeds(times))
