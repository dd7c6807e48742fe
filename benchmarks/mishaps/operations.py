"""The commands that a mishap can strike, each with a way to tell that its work is done."""

import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass

from .archives import Archive


@dataclass
class Step:
    words: list[object]
    # True from when the command has reported success, for ever.
    is_done: Callable[[], bool]


def calling(module: str, function: str, *arguments: object) -> list[object]:
    """The words that call a function of `archive.curation` as the Operator, for an operation that has no command."""
    script = (
        f"from archive.curation import accounts, {module}; from archive.management.base import exit_statuses\n"
        f"with exit_statuses(): {module}.{function}(accounts.operator(), *{arguments!r})"
    )
    return ["shell", "--no-imports", "--command", script]


def _state_of(archive: Archive, title: str) -> dict[str, str]:
    """Each person of a list, by id."""
    rows = archive.column(
        "SELECT v.id || ' ' || v.state FROM archive_importrow r JOIN archive_victim v ON v.id = r.victim_id "
        "JOIN archive_import i ON i.id = r.batch_id JOIN archive_source s ON s.id = i.source_id "
        f"WHERE s.title = '{title}'"
    )
    return dict(row.split() for row in rows)


def importing(archive: Archive) -> Step:
    words = archive.new_list()
    return Step(words, lambda: len(_state_of(archive, str(words[-1]))) == archive.people)


def publishing(archive: Archive) -> Step:
    number = json.loads(archive.must(*(words := archive.new_list()), "--json").output)["import"]
    people = set(_state_of(archive, str(words[-1])))
    return Step(
        ["publish", "--import", number, "--basis", "public-record"],
        lambda: people - archive.taken <= set(archive.column("SELECT id FROM archive_publicperson")),
    )


def withdrawing(archive: Archive) -> Step:
    person = archive.someone()
    return Step(
        ["withdraw", person, "--reason", "Asked"],
        lambda: archive.column(f"SELECT state FROM archive_victim WHERE id = '{person}'") == ["withdrawn"],
    )


def retracting(archive: Archive) -> Step:
    """A wide change, which leaves its people stale."""
    step = publishing(archive)
    archive.must(*step.words)
    query = f"FROM archive_source WHERE title = 'List {archive.lists}'"
    (source,) = archive.column(f"SELECT id {query}")
    archive.taken.update(_state_of(archive, f"List {archive.lists}"))
    return Step(
        calling("sources", "retract_source", source, "It was wrong"),
        lambda: archive.column(f"SELECT retracted_at {query}") != [None],
    )


def merging(archive: Archive) -> Step:
    two = archive.someone(), archive.someone()
    query = f"SELECT victim_id FROM archive_merge WHERE victim_id IN {two}"
    return Step(calling("merging", "merge", *two, "The same person"), lambda: len(archive.column(query)) == 1)


def erasing(archive: Archive) -> Step:
    person = archive.someone()
    return Step(
        ["erase", person, "--reason", "Asked", "--yes"],
        lambda: (
            archive.column(f"SELECT id FROM archive_tombstone WHERE id = '{person}'") == [person]
            and not archive.column(f"SELECT id FROM archive_claim WHERE victim_id = '{person}'")
        ),
    )


def backing_up(archive: Archive) -> Step:
    """Always to the same name, so a mishap must leave the backup before it whole."""

    def is_whole() -> bool:
        with zipfile.ZipFile(archive.folder / "backup.zip") as backup:
            return backup.testzip() is None and "memorial-backup/tagmanifest-sha256.txt" in backup.namelist()

    return Step(["backup", "backup.zip"], is_whole)


def rebuilding(archive: Archive) -> Step:
    return Step(["verify", "--rebuild"], lambda: True)  # It changes nothing, and `verify` is its whole check.


# Each makes ready, and gives a command. Publishing is first, because others need someone who is public.
OPERATIONS: dict[str, Callable[[Archive], Step]] = {
    "publish": publishing,
    "import": importing,
    "withdraw": withdrawing,
    "retract": retracting,
    "merge": merging,
    "erase": erasing,
    "backup": backing_up,
    "rebuild": rebuilding,
}
