"""The working export's tables of sources, with their files and texts."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

import msgspec
from django.db.models import Q, QuerySet

from archive.curation.transactions import chunks
from archive.models import ErasureDoubt, Import, Letter, Source, SourceFile, SourceKind, SourceText
from archive.models.imports import Kind
from archive.public.documents import shared_source_id
from archive.values.spool import Spool
from archive.values.words.text import WITHHELD_NAME
from archive.values.working_tables import FileRow, SourceRow, TextRow

from .disclosure import Disclosure
from .packages import Package


def sendable_files(ids: Collection[str]) -> QuerySet[SourceFile]:
    return SourceFile.objects.filter(source__in=ids, set_aside=False).order_by("source", "number")


def sendable_texts(ids: Collection[str]) -> QuerySet[SourceText]:
    """Those that stand, and the earlier ones that have a copy: a page may have changed since it was cited."""
    current = Q(id__in=SourceText.current().filter(source__in=ids).values("id"))
    texts = SourceText.objects.filter(current | Q(file__isnull=False), source__in=ids)
    return texts.exclude(source_file__set_aside=True).order_by("source", "id")


def holds_the_erased(text: SourceText) -> bool:
    """Whether the file that it was taken from still has a name that an erasure took out of the text."""
    return WITHHELD_NAME in text.text or bool(text.source_file and text.source_file.names_the_erased)


def add_sources(package: Package, disclosure: Disclosure, stand_ins_used: Collection[str]) -> None:
    hidden = disclosure.stand_ins
    for kind in SourceKind:
        if (id_ := shared_source_id(kind)) in stand_ins_used:
            title = f"Confidential sources: {kind.label}"
            package.add("sources", SourceRow(id_, kind.value, title, confidential=True, stands_in=True))
    every = Source.objects.order_by("id").values_list("id", flat=True).iterator()
    for ids in chunks(Spool(id_ for id_ in every if id_ not in hidden)):
        editions = defaultdict(list)
        for batch in Import.objects.filter(source__in=ids, kind=Kind.LIST, undone_by=None).order_by("id"):
            editions[batch.source_id].append(batch.sha256)
        for stored in Source.objects.filter(id__in=ids).order_by("id"):
            each = disclosure.unanswered.masked(Source, stored.id) or stored
            row = SourceRow(each.id, each.kind, each.title, each.author, each.publisher, each.date, each.url)
            row.derives_from = "" if each.derives_from_id in hidden else each.derives_from_id or ""
            row.retracted_at = f"{each.retracted_at:%Y-%m-%dT%H:%M:%SZ}" if each.retracted_at else ""
            row.confidential, row.note = each.confidential, each.note
            row.list_hashes = " ".join(dict.fromkeys(editions[each.id]))
            package.add("sources", row)
        for _head, decision in disclosure.history("source", "source", {id_: id_ for id_ in ids}):
            package.add("decisions", decision)
        # A letter tells who sent it.
        letters = set() if disclosure.confidential else set(Letter.objects.filter(source__in=ids).values_list("source"))
        _add_files(package, [id_ for id_ in ids if (id_,) not in letters], disclosure.unanswered.masked_text)


def _add_files(package: Package, ids: Sequence[str], told: Callable[[str], str]) -> None:
    # These may name someone who was erased, and no administrator has yet said.
    doubts = ErasureDoubt.objects.filter(table=SourceText._meta.label_lower, record_id__in=ids)
    doubted = SourceText.objects.filter(id__in={int(each) for each in doubts.values_list("row", flat=True)})
    sent = set()
    for file in sendable_files(ids).filter(names_the_erased=False).exclude(texts__in=doubted):
        path, kind = package.add_stored(file.original_id, file.file_name), file.kind
        details = told(file.file_name), file.language, file.page_count, file.milliseconds
        package.add("files", FileRow(file.source_id, file.number, kind, path, *details))  # type: ignore[arg-type]
        sent.add(file.pk)
    for text in sendable_texts(ids).exclude(id__in=doubted).select_related("source_file").iterator(20):
        row = TextRow(text.source_id, language=text.language, is_translation=text.is_translation)
        row.number = text.source_file.number if text.source_file else None
        row.path = package.add_bytes(text.text.encode(), "text.txt") if text.text else ""
        row.times = package.add_bytes(msgspec.json.encode(text.times), "times.json") if text.times else ""
        row.machine_pages = " ".join(map(str, text.machine_pages))
        if text.file_id and not holds_the_erased(text) and (not text.source_file or text.source_file.pk in sent):
            row.copy, row.name, row.origin = (
                package.add_stored(text.file_id, text.file_name),
                text.file_name,
                text.origin,
            )
        package.add("texts", row)
