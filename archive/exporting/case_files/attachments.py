"""Which of a source's files go into a case file. A file cannot be edited, so each goes whole or not at all."""

from collections.abc import Collection
from dataclasses import dataclass

from archive.exporting.source_tables import holds_the_erased, sendable_files, sendable_texts
from archive.models import Claim, Import, Source, SourceKind
from archive.models.imports import Kind
from archive.public.build.copies import describe_copy
from archive.public.build.record_data import load_people
from archive.public.build.rules import why_no_page
from archive.values.facts import ClaimState

from .other_people import OtherPeople

_PUBLISHED = (SourceKind.NEWS, SourceKind.BOOK)
# A published source about more people than this is not asked about each of them.
_MOST_ASKED = 200


@dataclass(slots=True)
class Attachment:
    label: str
    sha256: str = ""  # Of a stored file.
    name: str = ""  # Only its extension is used: a file's name may be anyone's.
    text: str = ""  # In place of a stored file.
    left_out: str = ""  # Why, if it is.
    unread: bool = False  # It has no text by which to tell whom else it concerns.
    path: str = ""  # In the zip.


def attachments_of(
    source: Source, ids: Collection[str], others: OtherPeople, *, confidential: bool
) -> list[Attachment]:
    """`ids` are those of the person's records."""
    published = source.kind in _PUBLISHED and not source.confidential
    why = _why_none(source, ids, published=published, confidential=confidential)
    cleared = copy.sha256 if (copy := describe_copy(source.id)) and copy.offered else ""
    texts, found = list(sendable_texts([source.id]).select_related("source_file")), dict[str, Attachment]()

    def add(label: str, sha256: str, name: str, words: list[str], *, erased: bool) -> None:
        names = any(others.are_in(each, public=published) for each in words)
        reason = why or "It names someone who was erased." * erased or "It names other people." * names
        found.setdefault(
            sha256, Attachment(label, sha256, name, left_out="" if sha256 == cleared else reason, unread=not any(words))
        )

    for file in sendable_files([source.id]):
        words = [each.text for each in texts if each.source_file_id == file.pk]
        label = f"File {file.number}: {file.get_kind_display()}"
        add(label, file.original_id, file.file_name, words, erased=file.names_the_erased)
    for text in (each for each in texts if each.file_id):
        add("Stored copy", str(text.file_id), text.file_name, [text.text], erased=holds_the_erased(text))
    for batch in Import.objects.filter(source=source, kind=Kind.LIST, undone_by=None).order_by("id"):
        reason = "" if batch.file_id == cleared else "A list holds other people. What it says of this one is above."
        sha256 = batch.file_id if batch.file_id == cleared else batch.sha256
        found.setdefault(sha256, Attachment("The list", str(sha256), batch.file_name, left_out=reason))
    written = [
        Attachment(
            ("Translation" if each.is_translation else "Text")
            + (f" of file {each.source_file.number}" if each.source_file else "")
            + ", in part read by a machine" * bool(each.machine_pages),
            name="text.txt",
            text=each.text,
            left_out=why or "It names other people." * others.are_in(each.text, public=published),
        )
        for each in texts
        if each.text
    ]
    return [*found.values(), *written]


def _why_none(source: Source, ids: Collection[str], *, published: bool, confidential: bool) -> str:
    if not confidential and source.letters.exists():
        return "It is a letter, and tells who sent it."
    if not Claim.objects.filter(source=source, victim__in=ids).exclude(state=ClaimState.REJECTED).exists():
        return "All that was taken from it was rejected, so it may be about someone else."
    cited = Claim.objects.filter(source=source, victim__isnull=False).exclude(victim__in=ids)
    others = list(
        cited.exclude(state=ClaimState.REJECTED).values_list("victim", flat=True).distinct()[: _MOST_ASKED + 1]
    )
    if others and not (
        published and len(others) <= _MOST_ASKED and not any(why_no_page(e) or e.refused for e in load_people(others))
    ):
        return "It is also about other people."
    return ""
