"""A source as it stands beside a form: its player or its page, and its text in passages that can be cited."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from archive.admin.media.viewers import Viewer, viewer_of
from archive.admin.shared.pagination import page_number
from archive.curation.media.transcripts import Sheet
from archive.models import Claim, Event, Source, SourceFile, SourceText, User
from archive.values.facts import OPEN
from archive.values.fields import EVENT_FIELDS
from archive.values.locators import Spot
from archive.values.transcripts import Line

from .finds import Found, finds_in

# Characters on one screen. A longer text is read in parts.
PART_LENGTH = 40_000
QUOTATIONS_MARKED = 5000


class Marking(NamedTuple):
    cited: bool
    found: Found | None


@dataclass(frozen=True, slots=True)
class Passage:
    spot: Spot
    number: str  # In the margin. Empty for a page's later passages.
    runs: list[tuple[str, Marking]]
    translation: list[str]
    is_here: bool  # The address asked for its spot.

    @property
    def locator(self) -> str:
        return self.spot.words()


@dataclass(slots=True)
class Pane:
    source: Source
    files: list[SourceFile]
    has_own_text: bool
    viewer: Viewer | None
    spot: Spot
    event: Event | None  # The one that was last cited from this source.
    text: SourceText | None = None
    translation: SourceText | None = None
    passages: list[Passage] = field(default_factory=list)
    part: int = 1
    parts: list[tuple[int, str]] = field(default_factory=list)  # Each with the locator at which it starts.
    may_edit: bool = False
    may_translate: bool = False
    event_fields = tuple(each for each in EVENT_FIELDS if each.key not in ("related", "note"))

    @property
    def place(self) -> str:
        """For the address of another screen that is to open here."""
        return urlencode({"at": self.spot.words()} if self.viewer else {"part": self.part})

    @property
    def sheet(self) -> str:
        """For the address at which this text is edited."""
        return urlencode({"file": self.viewer.file.number, "page": self.viewer.page_number}) if self.viewer else ""


def place_to_keep(request: HttpRequest, locator: str) -> dict[str, object]:
    """From one save to the next."""
    spot = replace(Spot.read(locator), region=None)
    if spot.file or spot.page or spot.time is not None:
        return {"at": spot.words()}
    return {"at": request.GET["at"]} if request.GET.get("at") else {"part": request.GET.get("part", 1)}


def _position(spot: Spot) -> int:
    """Locators have whole seconds."""
    return spot.page or spot.paragraph or (spot.time or 0) // 1000


def _here(lines: Sequence[Line], spot: Spot) -> int | None:
    """The line that a spot asks for: the first of a page, or the one that is being said at a time."""
    if spot.time is not None:
        positions = [_position(each.spot) for each in lines]
        said = positions[max(0, bisect_right(positions, _position(spot)) - 1)]
        return positions.index(said) if lines[0].spot.time is not None else None
    wanted = spot.page if lines[0].spot.page else spot.paragraph
    return next((at for at, each in enumerate(lines) if _position(each.spot) >= wanted), None) if wanted else None


def _beside(lines: Sequence[Line], translation: SourceText | None) -> dict[int, list[str]]:
    """By a line's offset, the translation's lines that belong there: by time, by page, or else one for one."""
    theirs, beside = list(translation.lines()) if translation else [], defaultdict(list)

    def keys(some: Sequence[Line]) -> list[tuple[int, int]]:
        if all(each[0].spot.time is not None for each in (lines, theirs)):
            return [(_position(each.spot), 0) for each in some]
        if all(each[0].spot.page for each in (lines, theirs)):
            pages = groupby(some, key=lambda each: each.spot.page)
            return [(page, at) for page, on_page in pages for at, _line in enumerate(on_page)]
        return [(at, 0) for at in range(len(some))]

    ours = keys(lines) if theirs else []
    for key, line in zip(keys(theirs) if theirs else (), theirs, strict=True):
        beside[lines[max(0, bisect_right(ours, key) - 1)].offset].append(line.words)
    return beside


def _markings(lines: Sequence[Line], source: Source, user: User) -> list[list[tuple[str, Marking]]]:
    whole = " ".join(each.words for each in lines)
    starts = [0, *accumulate(len(each.words) + 1 for each in lines)]
    first_at = {each.spot.words(): start for each, start in reversed(list(zip(lines, starts, strict=False)))}
    quoted, found = bytearray(len(whole)), list[Found | None]([None]) * len(whole)
    cited = Claim.objects.filter(source=source, state__in=OPEN).exclude(quotation="").order_by("-id")
    for quotation, locator in set(cited.values_list("quotation", "locator")[:QUOTATIONS_MARKED]):
        if (at := whole.find(quotation, first_at.get(locator, 0))) >= 0 or (at := whole.find(quotation)) >= 0:
            quoted[at : at + len(quotation)] = b"\x01" * len(quotation)
    for each in finds_in("\n".join(each.words for each in lines), user):
        found[each.start : each.end] = [each] * (each.end - each.start)
    marked = []
    for at, end in pairwise(starts):
        runs = []
        for (is_cited, what), group in groupby(zip(quoted[at : end - 1], found[at : end - 1], strict=True)):
            size = len(list(group))
            runs.append((whole[at : at + size], Marking(bool(is_cited), what)))
            at += size
        marked.append(runs)
    return marked


def _number(spot: Spot, before: Spot | None) -> str:
    if spot.time is not None:
        return replace(spot, file=0).words().removeprefix("00:")
    return "" if spot == before or spot.picture else _("p. %d") % spot.page if spot.page else str(spot.paragraph)


def _fill(pane: Pane, lines: list[Line], request: HttpRequest, user: User) -> None:
    parts: list[list[Line]] = []
    length = PART_LENGTH
    for line in lines:
        # A page's picture is shown with all of its text.
        if length >= PART_LENGTH and not (parts and line.spot.page and line.spot == parts[-1][-1].spot):
            parts.append([])
            length = 0
        parts[-1].append(line)
        length += len(line.words)
    here = _here(lines, pane.spot) if "at" in request.GET else None
    if here is None:
        pane.part = min(page_number(request, "part"), len(parts))
    else:
        pane.part = bisect_right([each[0].offset for each in parts], lines[here].offset)
    pane.parts = [(number, each[0].spot.words()) for number, each in enumerate(parts, start=1)]
    shown, beside = parts[pane.part - 1], _beside(lines, pane.translation)
    befores = [None, *(each.spot for each in shown)]
    pane.passages = [
        Passage(
            line.spot, _number(line.spot, before), runs, beside[line.offset], here is not None and line is lines[here]
        )
        for line, before, runs in zip(shown, befores, _markings(shown, pane.source, user), strict=False)
    ]


def _file_at(spot: Spot, files: list[SourceFile], own: QuerySet[SourceText]) -> SourceFile | None:
    """A locator that names no file means the source's own text, if it has one that can have that spot."""
    fitting = own.filter(text__contains="\f") if spot.page else own
    if not (spot.file or spot.picture) and spot.time is None and fitting.exists():
        return None
    return next((each for each in files if each.number == (spot.file or 1)), files[0] if files else None)


def pane(request: HttpRequest, user: User, source_id: object) -> Pane | None:
    """None if the source has nothing to read or hear, or the user may not see it."""
    if not isinstance(source_id, str) or not source_id.isalnum():
        return None
    if not (source := Source.all_visible_to(user).filter(id=source_id).first()):
        return None
    texts, files = (
        SourceText.current().filter(source=source),
        list(source.files.filter(set_aside=False).order_by("number")),
    )
    has_own_text, spot = texts.filter(source_file=None).exists(), Spot.read(request.GET.get("at", ""))
    if not (files or has_own_text):
        return None
    file = _file_at(spot, files, texts.filter(source_file=None))
    recent = Claim.objects.filter(source=source_id).order_by("-id").values_list("event", "linked_event")[:50]
    event_id = request.GET.get("event") or next((own or linked for own, linked in recent if own or linked), "")
    viewer = viewer_of(file, spot) if file else None
    made = Pane(source, files, has_own_text, viewer, spot, Event.objects.filter(id=event_id).first())
    both = {each.is_translation: each for each in texts.filter(source_file=file).select_related("source_file")}
    made.text, made.translation = both.get(False), both.get(True)
    sheet = Sheet(source, file, spot.page)
    made.may_edit = sheet.may_be_edited_by(user)
    made.may_translate = bool(made.text) and replace(sheet, translation=True).may_be_edited_by(user)
    if made.text and (lines := list(made.text.lines())):
        _fill(made, lines, request, user)
    return made if viewer or made.passages else None
