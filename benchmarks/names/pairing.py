"""How well duplicates are found, and how the time and memory for that grow."""

import random
import statistics
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from string import ascii_lowercase

from django.db import transaction
from django.db.models import Model
from django.utils import timezone
from rapidfuzz import fuzz, process

from archive.matching.duplicates.profiles import Profile
from archive.matching.duplicates.sweeps import strides, sweep
from archive.matching.names import index_words
from benchmarks.scale.archives import ROOT
from benchmarks.scale.processes import Cost, run

from .samples import ROWS, SEED, Row, print_row, respelled, rows_of, sample
from .searching import start_archive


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


def _made_up(rows: list[Row], size: int, source: str) -> Iterator[Profile]:
    """People in two scripts: one row's given name, birth, age and sex, with another's father and family."""
    chance = random.Random(f"{SEED} {source}")
    for _ in range(size):
        own, family = chance.choices(rows, k=2)
        names = (" ".join([own[each].split()[0], *family[each].split()[1:]]) for each in ("name_ar", "name_en"))
        yield profile(own, source, *names)


def _enter(people: Iterable[Profile], *, indexed: bool) -> None:
    """Write only what the look for duplicates reads. A sweep needs no index, but only the counts of its words."""
    from archive.curation.accounts.setup import operator
    from archive.db.bulk import insert, moment
    from archive.models import LabelSound, LabelWord, PersonLabel, Victim

    def write(model: type[Model], own: list[dict[str, object]], **shared: object) -> None:
        row = {each.name: each.get_default() for each in model._meta.concrete_fields if not each.has_db_default()}
        row |= shared | own[0]
        insert(model, list(row), [tuple((row | each).values()) for each in own])

    counts, chance = Counter[tuple[str, int]](), random.Random(Victim.objects.count())
    with transaction.atomic():
        for some in strides(people, 20_000):
            ids = dict(zip(sorted("".join(chance.choices(ascii_lowercase, k=10)) for _ in some), some, strict=True))
            write(Victim, [{"id": id_} for id_ in ids], entered_by=operator().pk, entered_at=moment(timezone.now()))
            labels = [{"victim": id_, "name": one.names[0], "profile": one.encode()} for id_, one in ids.items()]
            write(PersonLabel, labels, waiting=False, conflict=False, ready=False, compared=False)
            if indexed:
                LabelWord.replace(list(ids), {id_: one.names for id_, one in ids.items()})
            else:
                counts.update(word for one in some for word in index_words(one.names).items())
        LabelSound.recount(counts)


def _duplicates() -> Cost:
    return run([sys.executable, ROOT / "manage.py", "duplicates", "--json"])


def scale(size: int, data: Path) -> None:
    """`memorial duplicates`, with everyone waiting. Its start is timed on the empty archive."""
    start_archive()
    from archive.models import Pair

    _duplicates()
    start = _duplicates().processor
    _enter(_made_up(rows_of(data / "gaza_2025.csv"), size, "list"), indexed=False)
    cost = _duplicates()
    each = (f"{seconds / size * 1000:.2f} ms" for seconds in (cost.processor, cost.processor - start))
    print("\n| People | Time | For each | Without the start | Pairs | Memory |")
    print_row(f"{size:,}", f"{cost.processor:.1f} s", *each, f"{Pair.objects.count():,}", f"{cost.megabytes} MB")


def added(size: int, data: Path) -> None:
    """The same command, after a few people are added to an archive in which everyone has been compared."""
    start_archive()
    from archive.models import PersonLabel

    _enter(_made_up(rows := rows_of(data / "gaza_2025.csv"), size, "list"), indexed=True)
    PersonLabel.objects.update(compared=True)
    _duplicates()
    start = _duplicates().processor
    print("\n| People | Added | Time, without the start |")
    for more in (10, 100, 1000):
        _enter(_made_up(rows, more, f"list of {more}"), indexed=True)
        print_row(f"{size:,}", f"{more:,}", f"{_duplicates().processor - start:.1f} s")
