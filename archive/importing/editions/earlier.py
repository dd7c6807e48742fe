"""Whom the earlier editions of a list brought in, and what they last said of each."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from archive.curation.imports.undo import SET_ASIDE
from archive.curation.transactions import chunks
from archive.models import Claim, Event, Import, Source
from archive.models.imports import Kind
from archive.public.build.record_data import statements_of
from archive.values.facts import ClaimState, Statement
from archive.values.types.base import Value
from archive.values.types.events import EventLink

from .likeness import Sketch

Place = tuple[int, int]  # A row's number, and a part of it.


@dataclass(slots=True)
class Earlier:
    """Someone from an earlier edition, as the latest one to list them had them."""

    id: str
    ref: str
    digest: str
    # Their ref before this very file was first imported, and in which import, so that it is judged alike each time.
    number: str
    edition: int
    intact: bool  # Whether all that their row said was written, and has not been undone.
    set_aside: bool  # They came with an edition that was undone.


def editions_of(source: Source, file: str, sheet: str, apart_from: int = 0) -> list[Import]:
    """Each sheet of a workbook is a list of its own."""
    imports = list(source.imports.filter(kind=Kind.LIST).exclude(id=apart_from).order_by("id"))
    others = {each.sheet for each in imports if each.sha256 == file and each.sheet != sheet}
    sheets_by_file = Counter(file for file, _sheet in {(each.sha256, each.sheet) for each in imports})
    return [
        each
        for each in imports
        if each.sheet == sheet or (each.sheet not in others and sheets_by_file[each.sha256] == 1)
    ]


def ref_of_part(ref: str, part: int) -> str:
    return f"{ref}\n{part}" if ref and part else ref


def people_in(editions: Sequence[Import], file: str) -> tuple[dict[str, Earlier], dict[Place, str]]:
    """Everyone by id, and who stood where when this very file was imported."""
    people, same_file = dict[str, Earlier](), dict[Place, str]()
    for edition in editions:
        rows = edition.rows.order_by("number", "part")
        for number, part, victim, ref, digest, whole, kept in rows.values_list(
            "number", "part", "victim", "ref", "digest", "whole", "kept_because"
        ).iterator():
            intact = whole and not edition.undone_by_id
            before = (ref := ref_of_part(ref, part)), edition.pk
            if edition.sha256 == file:
                same_file[number, part] = victim
                before = (old.number, old.edition) if (old := people.get(victim)) else ("", 0)
            people[victim] = Earlier(victim, ref, digest, *before, intact, kept == SET_ASIDE)
    return people, same_file


def last_words(imported: Sequence[Statement]) -> list[Statement]:
    """Of the claims that one source's imports made of one person, in order, those that no later edition replaced.

    What a reviewer has made of them since does not count here: the list still says it.
    """
    replaced = {each.corrects for each in imported}
    latest = {each.topic: each for each in imported if each.id not in replaced}
    return list(latest.values())


def sketches_of(ids: Collection[str], source: Source, apart_from: int = 0) -> dict[str, Sketch]:
    found = {}
    for some in chunks(list(ids)):
        # Asked for the source too, SQLite would walk all of its claims for every batch.
        claims = Claim.objects.filter(victim__in=some)
        batches = dict(claims.values_list("id", "batch"))
        undone = dict(source.imports.filter(kind=Kind.LIST).exclude(id=apart_from).values_list("id", "undone_by"))
        standing, taken_back = (defaultdict[str, list[Statement]](list) for _each in range(2))
        for id_, each in statements_of(claims.order_by("id")):
            if each.citation.source_id == source.id and (batch := batches.get(each.id)) in undone:
                (taken_back if undone[batch] and each.state == ClaimState.REJECTED else standing)[id_].append(each)
        titles = dict(Event.objects.filter(id__in=claims.values("linked_event")).values_list("id", "title"))
        for id_ in some:
            words = last_words(standing[id_] or taken_back[id_])
            found[id_] = Sketch.of((each.field.key, _as_in_a_row(each.value, titles)) for each in words)
    return found


def _as_in_a_row(value: Value, titles: dict[str, str]) -> Value:
    return EventLink(titles.get(value.event_id, "")) if isinstance(value, EventLink) else value
