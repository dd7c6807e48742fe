"""Recordings for readers: how one stands on its source's page, its sound or video, and its captions."""

import logging
from dataclasses import dataclass

from django.http import HttpResponse
from django.http.response import HttpResponseBase

from archive.public import read
from archive.values.errors import Refused
from archive.values.locators import clock
from archive.values.transcripts import as_webvtt
from memorial.pages.languages import plain_address
from memorial.pages.responses import PublicRequest, page, public_view

logger = logging.getLogger(__name__)

_CAPTIONS, _TRANSLATION = "captions.vtt", "translation.vtt"


@dataclass(frozen=True, slots=True)
class Player:
    recording: read.Recording
    src: str
    length: str
    # Empty for words that have no times.
    captions: str
    subtitles: str


def _name(recording: read.Recording) -> str:
    return "video.mp4" if recording.with_picture else "sound.mp3"


def _player(source_id: str, recording: read.Recording) -> Player:
    def address(name: str) -> str:
        return plain_address("recording", source_id, recording.id, name)

    return Player(
        recording,
        address(_name(recording)),
        clock(max(1000, recording.milliseconds)).removeprefix("00:").removeprefix("0"),
        address(_CAPTIONS) if recording.transcript.timed else "",
        address(_TRANSLATION) if recording.translation and recording.translation.timed else "",
    )


def players(source_id: str) -> list[Player]:
    return [_player(source_id, each) for each in read.recordings_of(source_id)]


@public_view
def file(request: PublicRequest, source_id: str, excerpt_id: str, name: str) -> HttpResponseBase:
    request.judged_afresh = True
    recording = read.recording(source_id, excerpt_id)
    response: HttpResponseBase
    if name == _name(recording):
        try:
            response = read.recording_file(request, recording)
        except Refused as trouble:
            logger.error("A recording cannot be served. %s", trouble)
            return page(request.site, "unavailable", {}, status=503)
    elif (words := {_CAPTIONS: recording.transcript, _TRANSLATION: recording.translation}.get(name)) and words.timed:
        # With sound alone, Chromium would draw them behind its controls.
        response = HttpResponse(as_webvtt(words.cues, at_the_top=not recording.with_picture), "text/vtt; charset=utf-8")
    else:
        raise read.NotPublic
    response["X-Robots-Tag"] = "noindex"
    return response
