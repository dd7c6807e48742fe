"""Read a transcript from WebVTT, SRT or plain text."""

import html
import io
import re
from collections.abc import Iterable
from typing import IO, Any

from django.utils.translation import gettext as _

from archive.preservation.captures.texts import LONGEST_TEXT, lines_in, paragraphs_of
from archive.preservation.encodings import encoding_of
from archive.values.errors import BadValue
from archive.values.locators import clock
from archive.values.transcripts import Cue, Times, Transcript, of_cues, read_typed

LARGEST_FILE = 4 * LONGEST_TEXT
_TIMING = re.compile(r"^\s*\d[\d:.,]+ *-->.*", re.M)
# Tags, and the placing that some subtitle editors write.
_MARKUP = re.compile(r"</?(?:[biuc]|v|lang|ruby|rt|font|\d[\d:.]+)(?:[ .][^<>]*)?>|\{\\[^}]*\}", re.I)
_VOICE = re.compile(r"<v(?:\.[^ >]*)? ([^>]+)>")
_STAMP = re.compile(r"(?:(\d+):)?(\d\d?):(\d\d?)(?:[.,](\d{1,3}))?")
# Subtitles may outlast the sound by a little. In milliseconds.
_SLACK = 5000


def text_in(file: IO[bytes]) -> str:
    file.seek(0)
    if len(data := file.read(LARGEST_FILE + 1)) > LARGEST_FILE:
        raise BadValue(_("A transcript’s file can be up to %d MB.") % (LARGEST_FILE // 1_000_000))
    if "\x00" in (text := data.decode(encoding_of(data), errors="replace")) or text.startswith(("%PDF", "{\\rtf")):
        raise BadValue(_("A transcript must be WebVTT, SRT or plain text. Save it as one of those, or paste it."))
    return text


def has_cues(text: str) -> bool:
    return bool(_TIMING.search(text))


def read_transcript(text: str, length: int, before: Times = ()) -> Transcript:
    """`length` is the recording's, and `before` is as for `read_typed`."""
    text = "\n".join(text.removeprefix("\ufeff").splitlines())
    if not (has_cues(text) or text.startswith("WEBVTT")):
        typed = read_typed(lines_in(text).split("\n"), length, before)
        return typed if typed.times else Transcript(paragraphs_of(text), [])
    cues = list(_cues(text))
    if late := [each for each in cues if each.start > length + _SLACK]:
        raise BadValue(
            _("The transcript goes on to %(time)s, and the recording ends at %(end)s. Is it the right one?")
            % {"time": clock(late[-1].start), "end": clock(length)}
        )
    transcript = of_cues(cues)
    return transcript._replace(text=lines_in(transcript.text))


def _as_webvtt(timing: re.Match[str]) -> str:
    """SRT differs in its commas, and people's files in how many digits they have."""
    stamps = _STAMP.findall(timing[0])[:2]
    return " --> ".join(f"{int(h or 0):02}:{int(m):02}:{int(s):02}.{ms:0<3}" for h, m, s, ms in stamps)


def _cues(text: str) -> Iterable[Cue]:
    import webvtt

    # A line's number, or a cue's name, stands just before its times.
    body = re.sub(r"^\d+ *\n(?=.*-->)", "\n", re.sub(r"[^\S\n]+$", "", text, flags=re.M), flags=re.M)
    body = _TIMING.sub(lambda timing: f"\n{_as_webvtt(timing)}", body)
    try:
        captions = webvtt.from_buffer(io.StringIO(f"WEBVTT\n\n{body.strip().removeprefix('WEBVTT')}")).captions
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError):
        captions = []
    # The library passes over a cue that it cannot read, and a name in that one would never be noticed.
    if len(captions) < max(1, len(re.findall(r"^(?!NOTE).*-->", text, re.M))):
        raise BadValue(
            _("Some of the transcript’s times cannot be read. Write each like 00:01:05.000 --> 00:01:09.000.")
        )
    for each in captions:
        words = html.unescape(_MARKUP.sub("", _VOICE.sub(r"\1: ", each.raw_text)))
        yield Cue(_milliseconds(each.start_time), _milliseconds(each.end_time), lines_in(" ".join(words.split())))


def _milliseconds(stamp: Any) -> int:
    hours, minutes, seconds, milliseconds = stamp.to_tuple()
    return int(((hours * 60 + minutes) * 60 + seconds) * 1000 + milliseconds)
