"""Measure long work, and how long a withdrawal waits meanwhile.

    .venv/bin/python -m benchmarks.strain FOLDER CASE [--size N]

Each run makes an archive of invented people under FOLDER, on SQLite or on the empty database in DATABASE_URL.
"""

import argparse
import io
import multiprocessing
import os
import random
import resource
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import django
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connections

_chance = random.Random(1)


def _name() -> str:
    return " ".join(f"{'a'.join(_chance.choices('bdfgklmnprst', k=4))}or".title() for _word in range(2))


def _run(*words: object) -> None:
    with suppress(CommandError):  # Someone may be held.
        call_command(*map(str, words), stdout=io.StringIO(), stderr=io.StringIO())


def _add(names: list[str], *, publish: bool = True, story: str = "") -> list[str]:
    """Import a list, and give its people. In a `story`, {name} stands for each one's own."""
    from archive.models import Import, ImportRow

    number = Import.objects.count() + 1
    rows = (f"{name},{1900 + at % 90},{story.format(name=name)}\n" for at, name in enumerate(names))
    Path(f"{number}.csv").write_text("".join(["name,died,story\n", *rows]))
    _run("import_list", f"{number}.csv", "--source", f"List {number}")
    people = list(ImportRow.objects.filter(batch=number).values_list("victim", flat=True))
    assert len(people) == len(names)
    if publish:
        _publish(people)
    return people


def _publish(people: list[str]) -> None:
    from archive.curation.accounts.setup import operator
    from archive.curation.people.publication import publish
    from archive.models import Basis, Victim

    publish(operator(), Victim.objects.filter(id__in=people), Basis.PUBLIC_RECORD, accept_proposed=True)


def _withdraw(people: list[str]) -> None:
    from archive.curation.accounts.setup import operator
    from archive.curation.people.publication import withdraw
    from archive.models import Victim

    withdraw(operator(), Victim.objects.filter(id__in=people), "Asked")


def _timed(label: str, work: Callable[[], object]) -> None:
    began, used = time.monotonic(), time.process_time()
    work()
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    seconds, used = time.monotonic() - began, time.process_time() - used
    print(f"{label}: {seconds:.1f} s, {used:.1f} s of processor time, {memory} MB at most so far", flush=True)


def _among_withdrawals(label: str, work: Callable[[], object]) -> None:
    """Another process withdraws someone every two seconds meanwhile."""
    people, forking = _add([_name() for _each in range(100)]), multiprocessing.get_context("fork")
    over = forking.Event()

    def keep_withdrawing() -> None:
        waits, failures = [0.0], 0
        while people and not over.wait(2):
            began = time.monotonic()
            try:
                _withdraw([people.pop()])
            except DatabaseError:
                failures += 1
            waits.append(time.monotonic() - began)
        print(f"  withdrawals: {len(waits) - 1}, failed: {failures}, the longest: {max(waits):.1f} s", flush=True)

    connections.close_all()
    (other := forking.Process(target=keep_withdrawing)).start()
    try:
        _timed(label, work)
    finally:
        over.set()
        other.join()


def _erase(person: str) -> None:
    call_command("erase", person, "--reason", "Asked", "--yes", stdout=io.StringIO())


def namesakes(size: int = 20_000) -> None:
    people = _add(["Ines Valderrey"] * size)
    _among_withdrawals(f"Erasing one of {size:,} namesakes", lambda: _erase(people[0]))


def friends(size: int = 600) -> None:
    people = _add([first := _name(), *(_name() for _each in range(size))], story=f"They sang with {first}.")
    from archive.models import PersonLabel

    person = PersonLabel.objects.get(victim__in=people, name=first).pk
    _among_withdrawals(f"Erasing someone whom {size:,} stories name", lambda: _erase(person))


def rebuilding(size: int = 10_000) -> None:
    from archive.curation.accounts.setup import operator
    from archive.curation.derived_tables import rebuild_everything

    _add([_name() for _each in range(size)])
    _among_withdrawals(f"Rebuilding {size:,} people", lambda: rebuild_everything(operator()))


def stories(size: int = 400) -> None:
    people = _add(["Ines Valderrey"] * size, story="{name} worked at the mill.")
    _among_withdrawals(f"Erasing one of {size:,} namesakes with stories", lambda: _erase(people[0]))


def names(size: int = 990) -> None:
    from archive.curation.accounts.setup import operator
    from archive.curation.claims.proposals import Says, propose
    from archive.curation.claims.reviews import accept
    from archive.models import Claim, Source
    from archive.values.facts import Citation
    from archive.values.subjects import Subject
    from archive.values.types.names import Name

    people = _add([_name() for _each in range(1000)], story="{name} worked at the mill.")
    cited = Citation(Source.objects.get().id)
    for person, count in ((people[0], size // 10), (people[1], size)):
        said = [(Subject.person(person), Says("name", Name(_name()), cited)) for _each in range(count - 1)]
        accept(operator(), Claim.objects.filter(id__in=propose(operator(), said)))
        _timed(f"Erasing someone with {count} names", lambda: _erase(person))  # noqa: B023


def publishing(size: int = 1000) -> None:
    from archive.curation.accounts.setup import operator
    from archive.curation.events.records import add_event
    from archive.curation.mentions.protected_names import protect_names

    def publish(label: str) -> None:
        people = _add([_name() for _each in range(3000)], publish=False)
        _timed(f"Publishing 3,000 people {label}", lambda: _publish(people))

    publish("at first")
    _withdraw(_add([_name() for _each in range(size)]))
    publish(f"after {size:,} withdrawals")
    protect_names(operator(), add_event(operator(), "The fire").id, [_name() for _each in range(size)])
    publish(f"with {size:,} protected names too")


def _begin_edit(people: list[str], operation: str, field: str, date: str) -> int:
    """By a reviewer, so that it is accepted at once."""
    from archive.curation.accounts.setup import operator
    from archive.curation.bulk_edits.changes import Edit, Operation
    from archive.curation.bulk_edits.edits import begin_edit, choose
    from archive.models import Source, Victim
    from archive.values.facts import Citation
    from archive.values.types.dates import Date

    cited, value = Citation(Source.objects.get(title="List 1").id), Date.parse(date).store() if date else None
    chosen = choose(operator(), Victim.objects.filter(id__in=people))
    return begin_edit(operator(), chosen.pk, Edit(Operation(operation), field, cited, "The register", value)).pk


def _begin_undo(number: int) -> None:
    from archive.curation.accounts.setup import operator
    from archive.curation.imports.undo import begin_undo

    begin_undo(operator(), number, in_background=True)


def _carry_on() -> None:
    """As the server's worker does."""
    from archive.curation.pauses import pause
    from archive.importing.background import import_some

    while import_some():
        pause()


def _facts(people: list[str]) -> list[object]:
    """What each one's page says."""
    from archive.public import read

    return [hash(repr(read.person(id_)[0].facts)) for id_ in people]


def editing(size: int = 10_000) -> None:
    people = _add([_name() for _each in range(size)])
    before = _facts(people)
    for change in (("set", "born", "1890"), ("correct", "died", "1994"), ("reject", "died", "")):
        number = _begin_edit(people, *change)
        _among_withdrawals(f"A bulk edit of {size:,} published people: {change[0]}", _carry_on)
        assert all(old != new for old, new in zip(before, _facts(people), strict=True))
        _begin_undo(number)
        _among_withdrawals("Its undo", _carry_on)
        assert _facts(people) == before


def _killed_on_the_way(label: str, number: int) -> None:
    """The worker is sent SIGKILL a moment after it has passed each fifth of the work, and is started again."""
    from archive.models import Import

    this, struck = Import.objects.filter(id=number), []
    for fifth in range(1, 5):
        connections.close_all()
        (worker := multiprocessing.get_context("fork").Process(target=_carry_on)).start()
        while worker.is_alive() and (batch := this.get()).done < batch.total * fifth / 5:
            time.sleep(0.1)
        time.sleep(_chance.uniform(0, 0.5))
        worker.kill()
        worker.join()
        struck += [this.get().done] * (worker.exitcode == -signal.SIGKILL)
    _carry_on()
    call_command("verify", stdout=io.StringIO(), stderr=io.StringIO())
    print(f"{label} was killed at {struck} people, went on, and `verify` passes.", flush=True)


def killed_edits(size: int = 10_000) -> None:
    from archive.models import Claim

    people = _add([_name() for _each in range(size)])
    before, number = _facts(people), _begin_edit(people, "correct", "died", "1994")
    _killed_on_the_way(f"A bulk correction of {size:,} people", number)
    written = Claim.objects.filter(batch=number).values_list("victim", "state")
    assert sorted(written) == [(id_, "accepted") for id_ in sorted(people)]
    _begin_undo(number)
    _killed_on_the_way("Its undo", number)
    assert _facts(people) == before


CASES: dict[str, Callable[..., None]] = {
    each.__name__: each for each in (namesakes, stories, friends, rebuilding, names, publishing, editing, killed_edits)
}


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.strain", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("--size", type=int, nargs=1, default=[])
    options = parser.parse_args()
    options.folder.mkdir(parents=True)
    os.chdir(options.folder)
    os.environ |= {"DJANGO_SETTINGS_MODULE": "memorial.settings", "MEMORIAL_HOME": "archive"}
    django.setup()
    from memorial.server.upgrades import open_archive

    open_archive(create=True)
    CASES[options.case](*options.size)


if __name__ == "__main__":
    main()
