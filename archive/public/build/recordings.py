"""Whether readers may hear a recording that was cleared, and the words that go with it.

Nothing can be withheld from inside a recording, so, like a stored copy, it is judged afresh whenever it is asked for.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from archive.matching.mentions.bearers import Bearer
from archive.matching.mentions.spans import Form, find_spans
from archive.matching.mentions.verdicts import Context, Effect, Passage, judge
from archive.matching.mentions.words import anchors_in
from archive.models import Claim, ErasureDoubt, Excerpt, PublicSource, SourceText, State
from archive.models.duplicates import heads_of
from archive.values.facts import ClaimState
from archive.values.locators import Spot
from archive.values.transcripts import MARGIN, Cue, in_whole_lines, lines_between, lines_heard, lines_outside
from archive.values.wishes import Matter
from archive.values.words.text import WITHHELD_NAME

from .mentions.erased import ErasedNames
from .mentions.known_names import name_rows
from .mentions.lookup import NameLookup
from .record_data import PersonData, load_people
from .rules import why_no_page

# A recording is in no download, and is closed to search engines, so these wishes are met already.
_WISHES_MET = {Matter.DOWNLOADS, Matter.SEARCH_ENGINES}


class KeptBack(Enum):
    NO_TRANSCRIPT = auto()
    PART_OF_A_LINE = auto()  # Readers would get the line's other words, which nobody cleared.
    NAME = auto()  # It speaks a name that is withheld, or may do.
    PERSON = auto()  # It is cited for someone who is not public.
    WISHES = auto()
    PRIVATE_FACT = auto()  # A fact or a quotation that was taken from this part is private.
    SOURCE = auto()  # No public page cites its source.
    NOT_CUT = auto()


@dataclass(frozen=True, slots=True)
class Words:
    language: str
    cues: tuple[Cue, ...]  # Timed from the excerpt's start.
    timed: bool


@dataclass(frozen=True, slots=True)
class Recording:
    id: str
    title: str
    credit: str
    milliseconds: int
    with_picture: bool
    sha256: str
    transcript: Words
    translation: Words | None


def _texts(excerpt: Excerpt) -> list[SourceText]:
    """The transcript comes first, if there is one."""
    return list(SourceText.current().filter(source_file=excerpt.source_file_id).order_by("is_translation"))


def _words(text: SourceText, excerpt: Excerpt, uncleared: Sequence[Cue] = ()) -> Words | None:
    """A translation's lines may last longer than the transcript's, and so render some that are `uncleared`."""
    start, end = excerpt.start, excerpt.end
    if not text.times and (start, end) != (0, excerpt.source_file.milliseconds):
        return None
    said = [
        each
        for each in lines_heard(text.text, text.times, start, end)
        if not any(each.start <= (other.start + other.end) // 2 < each.end for other in uncleared)
    ]
    cues = tuple(Cue(max(start, each.start) - start, min(end, each.end) - start, each.words) for each in said)
    return Words(text.language, cues, bool(text.times)) if cues else None


def describe_recording(excerpt: Excerpt) -> Recording | None:
    """As readers would have it, if nothing kept it back. None if it has no transcript."""
    texts = {each.is_translation: each for each in _texts(excerpt)}
    if not ((original := texts.get(False)) and (transcript := _words(original, excerpt))):
        return None
    uncleared = lines_outside(original.text, original.times, excerpt.start, excerpt.end)
    translation = _words(texts[True], excerpt, uncleared) if True in texts else None
    said = excerpt.title, excerpt.credit, excerpt.end - excerpt.start, excerpt.with_picture, excerpt.file_id or ""
    return Recording(excerpt.id, *said, transcript, translation)


def why_kept_back(excerpt: Excerpt) -> KeptBack | None:
    texts = _texts(excerpt)
    if not texts or texts[0].is_translation or not _words(texts[0], excerpt):
        return KeptBack.NO_TRANSCRIPT
    people, why = _people_cited(excerpt, lines_between(texts[0].text, texts[0].times, excerpt.start, excerpt.end)[0])
    if why := why or _names_spoken(excerpt, texts, people):
        return why
    times = excerpt.start, excerpt.end
    if in_whole_lines(texts[0].text, texts[0].times, *times, excerpt.source_file.milliseconds) != times:
        return KeptBack.PART_OF_A_LINE
    if not PublicSource.objects.filter(id=excerpt.source_id).exists():
        return KeptBack.SOURCE
    return None if excerpt.file_id else KeptBack.NOT_CUT


def _may_be_in(excerpt: Excerpt, first: Cue, locator: str) -> bool:
    """A citation gives the second at which something begins to be said."""
    spot = Spot.read(locator)
    if spot.time is None:
        return spot.file in (0, excerpt.source_file.number) and not (spot.page or spot.picture)
    start = min(excerpt.start, first.start)
    return (spot.file or 1) == excerpt.source_file.number and start - MARGIN < spot.time < excerpt.end


def _people_cited(excerpt: Excerpt, first: Cue) -> tuple[list[PersonData], KeptBack | None]:
    """A withdrawal or a wish keeps back all of a recording that is cited for the person. A draft, only their part."""
    claims = Claim.objects.filter(source=excerpt.source_id).exclude(state=ClaimState.REJECTED)
    rows = list(claims.values_list("victim", "locator", "shown", "quotation_private").distinct())
    inside = {locator for locator in {row[1] for row in rows} if _may_be_in(excerpt, first, locator)}
    heads = heads_of({row[0] for row in rows if row[0]})
    here = {heads[row[0]] for row in rows if row[0] and row[1] in inside}
    people = load_people(set(heads.values()))
    for person in people:
        waits = person.state == State.DRAFT and not person.held and Matter.PAGE not in person.refused
        if why_no_page(person) and (person.id in here or not waits):
            return people, KeptBack.PERSON
        if person.refused - _WISHES_MET:
            return people, KeptBack.WISHES
    private = any(locator in inside and (shown is False or quiet) for _id, locator, shown, quiet in rows)
    return people, KeptBack.PRIVATE_FACT if private else None


def _names_spoken(excerpt: Excerpt, transcripts: list[SourceText], cited: list[PersonData]) -> KeptBack | None:
    """All of the transcript is read, since a name that was given in full elsewhere is known here by one word."""
    parts = [(each, 0, len(each)) for each in (excerpt.title, excerpt.credit)]
    for text in transcripts:
        if near := lines_between(text.text, text.times, excerpt.start - MARGIN, excerpt.end + MARGIN):
            # A name may run from one line into the next.
            start, end = near[0].offset, near[-1].offset + len(near[-1].words)
            parts.append((text.text.replace("\n", " "), start, end))
            doubts = ErasureDoubt.objects.filter(table=SourceText._meta.label_lower, row=str(text.pk))
            if doubts.filter(start__lt=end, end__gt=start).exists():
                return KeptBack.NAME
    if any(WITHHELD_NAME in text[start:end] for text, start, end in parts):
        return KeptBack.NAME
    lookup, texts = NameLookup(), [each[0] for each in parts]
    anchors = frozenset[str]().union(*map(anchors_in, texts))
    hidden = [*lookup.protected_in(anchors), *lookup.people_in(anchors, hidden=True)]
    hidden = [each for each in hidden if each.vouched] + ErasedNames(texts).named_in(texts)
    shown: list[Bearer] = [row.bearer() for row in name_rows(victim=[each.id for each in cited])]
    shown += [rival for each in hidden if each.protected for rival in lookup.sharing_a_surname(each)]
    shown = [each for each in dict.fromkeys([*shown, *lookup.people_in(anchors, hidden=False)]) if not each.hidden]
    passages = [Passage(text, source=excerpt.source_id) for text in texts]
    verdicts = judge(passages, [*hidden, *shown], Context()) if hidden else {}
    named = set[str]()
    for passage, (words, start, end) in zip(passages, parts, strict=True):
        if any(each.effect is not Effect.SHOWN and each.overlaps(start, end) for each in verdicts.get(passage, ())):
            return KeptBack.NAME
        named.update(
            fit.bearer.id for span in find_spans(words[start:end], shown) for fit in span.fits if fit.form is Form.NAME
        )
    return KeptBack.WISHES if any(each.refused - _WISHES_MET for each in load_people(named)) else None
