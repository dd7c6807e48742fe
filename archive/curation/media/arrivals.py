"""Sort files that are given together: which are sources, and which are the transcripts of the others."""

from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import IO, NamedTuple

from django.utils.translation import gettext as _

from archive.preservation.captures.texts import lines_in, paragraphs_of
from archive.preservation.media import subtitles
from archive.preservation.media.uploads import MOST_FILES, Given, recognise
from archive.values.errors import BadValue
from archive.values.transcripts import Transcript

from .files import Arrival

_SUBTITLES = (".vtt", ".srt")


class Chosen(NamedTuple):
    file: IO[bytes]
    name: str
    path: Path | None = None  # Where it lies on this server, if it does.


def transcript_for(given: Given, text: str) -> Transcript | None:
    if given.found.milliseconds:
        transcript = subtitles.read_transcript(text, given.found.milliseconds)
    elif given.found.page_count and text.strip() and (given.found.page_count == 1 or "\f" in text):
        pages = [text] if given.found.page_count == 1 else text.removesuffix("\f").split("\f")
        transcript = Transcript("".join(f"{lines_in(each)}\f" for each in pages), [])
    else:
        transcript = Transcript(paragraphs_of(text), [])
    return transcript if transcript.text else None


def _named(name: str, refusal: BadValue) -> BadValue:
    return BadValue(f"{name}: {refusal}")


def sort_out(chosen: Sequence[Chosen]) -> list[Arrival]:
    """One file that is unfit refuses them all, by its name.

    Subtitles go with the recording of their name, or with the only one. A plain text goes only by its name.
    """
    if len(chosen) > MOST_FILES:
        raise BadValue(_("Up to %d files can be added at once. Add the rest afterwards.") % MOST_FILES)
    files = []
    for each in chosen:
        try:
            files.append(recognise(*each))
        except BadValue as refusal:
            raise _named(each.name, refusal) from None
    recordings, transcripts = [each for each in files if each.found.milliseconds], {}
    for text in [each for each in files if not each.found.kind and recordings]:
        stem, suffix = PurePath(text.name).stem, PurePath(text.name).suffix.lower()
        # "talk.es.vtt" is that of "talk.mp3".
        its = [each for each in recordings if PurePath(each.name).stem in (stem, PurePath(stem).stem)]
        its = its or (recordings if suffix in _SUBTITLES else [])
        if len(its) == 1 and id(its[0]) not in transcripts and suffix in (*_SUBTITLES, ".txt"):
            try:
                transcripts[id(its[0])] = transcript_for(its[0], subtitles.text_in(text.file))
            except BadValue as refusal:
                raise _named(text.name, refusal) from None
            files.remove(text)
        elif suffix in _SUBTITLES:
            raise _named(text.name, BadValue(_("Give each recording one transcript, with the recording’s own name.")))
    return [Arrival(each, transcripts.get(id(each))) for each in files]
