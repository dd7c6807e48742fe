"""How well duplicates are found, and how the time and memory for that grow."""

import random
import resource
import statistics
import time
from itertools import combinations
from pathlib import Path

from rapidfuzz import fuzz, process

from archive.matching.duplicates.blocking import sweep
from archive.matching.duplicates.profiles import Profile

from .samples import ROWS, SEED, Row, print_row, respelled, rows_of, sample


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
