"""A source's text as it stands beside a form: numbered passages, with those already quoted marked."""

from dataclasses import dataclass
from itertools import groupby

from django.http import HttpRequest
from django.utils.translation import gettext as _

from archive.admin.shared.pagination import page_number
from archive.models import Claim, Event, Source, SourceText, User
from archive.values.facts import OPEN
from archive.values.fields import EVENT_FIELDS

# Characters on one screen. A longer text is read in parts.
PART_LENGTH = 150_000
QUOTATIONS_MARKED = 5000


@dataclass(frozen=True, slots=True)
class Passage:
    locator: str
    number: str  # In the margin. Empty for a page's later passages.
    runs: list[tuple[str, bool]]  # Its text, each run with whether it has been quoted.


@dataclass(frozen=True, slots=True)
class Pane:
    source: Source
    passages: list[Passage]
    part: int
    parts: list[tuple[int, str]]  # Each with the locator at which it starts.
    event: Event | None  # The one that was last cited from this source.
    event_fields = tuple(each for each in EVENT_FIELDS if each.key not in ("related", "note"))


def _located(text: str) -> list[tuple[str, str, str]]:
    """Each passage's locator, number and words."""
    if "\f" not in text:
        return [(_("paragraph %d") % n, str(n), line) for n, line in enumerate(text.split("\n"), start=1) if line]
    return [
        (_("page %d") % n, "" if place else _("p. %d") % n, line)
        for n, page in enumerate(text.split("\f"), start=1)
        for place, line in enumerate(page.split("\n"))
        if line
    ]


def _marked(located: list[tuple[str, str, str]], source: Source) -> list[Passage]:
    whole = " ".join(words for _locator, _number, words in located)
    starts, offset = [], 0
    for _locator, _number, words in located:
        starts.append(offset)
        offset += len(words) + 1
    first_at = {each[0]: start for each, start in reversed(list(zip(located, starts, strict=True)))}
    quoted = bytearray(len(whole))
    cited = Claim.objects.filter(source=source, state__in=OPEN).exclude(quotation="").order_by("-id")
    for quotation, locator in set(cited.values_list("quotation", "locator")[:QUOTATIONS_MARKED]):
        if (at := whole.find(quotation, first_at.get(locator, 0))) >= 0 or (at := whole.find(quotation)) >= 0:
            quoted[at : at + len(quotation)] = b"\x01" * len(quotation)
    passages = []
    for (locator, number, words), start in zip(located, starts, strict=True):
        runs, at = [], 0
        for mark, group in groupby(quoted[start : start + len(words)]):
            size = len(list(group))
            runs.append((words[at : at + size], bool(mark)))
            at += size
        passages.append(Passage(locator, number, runs))
    return passages


def pane(request: HttpRequest, user: User, source_id: object) -> Pane | None:
    """None if the source has no text to read, or the user may not see it."""
    if not isinstance(source_id, str) or not source_id.isalnum():
        return None
    texts = SourceText.objects.filter(source=source_id).select_related("source")
    # What a moderator gave comes before what was fetched, which may be no more than a paywall.
    texts = texts.exclude(text="").order_by("-captured", "id")
    if not (latest := texts.last()) or not latest.source.visible_to(user):
        return None
    parts: list[list[tuple[str, str, str]]] = []
    length = PART_LENGTH
    for passage in _located(latest.text):
        if length >= PART_LENGTH:
            parts.append([])
            length = 0
        parts[-1].append(passage)
        length += len(passage[2])
    if not parts:
        return None
    part = min(page_number(request, "part"), len(parts))
    recent = Claim.objects.filter(source=source_id).order_by("-id").values_list("event", "linked_event")[:50]
    event_id = request.GET.get("event") or next((own or linked for own, linked in recent if own or linked), "")
    return Pane(
        latest.source,
        _marked(parts[part - 1], latest.source),
        part,
        [(number, each[0][0]) for number, each in enumerate(parts, start=1)],
        Event.objects.filter(id=event_id).first(),
    )
