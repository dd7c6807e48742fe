"""Examine a recording, and copy its sound and pictures into a file that browsers play. Only a child imports this.

The copy is encoded afresh, so that none of the original's metadata, chapters or other streams reach it.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, cast

import av
from av.container import InputContainer, OutputContainer
from django.utils.translation import gettext as _

from archive.values.errors import BadValue

from .uploads import LONGEST_HOURS, Recognised, damaged

# Not playlists and the like, which would have the decoder open other files and addresses.
_CONTAINERS = "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dss,dv,flac,flv,matroska,mov,mp3,mpeg,mpegts,mxf,ogg,rm,w64,wav,wv"
_SHORT_SIDE, _LONG_SIDE, _MOST_FRAMES = 720, 1280, 30
_RATE = 44_100
_TICK = Fraction(1, 1000)
_TURNS = {90: ["cclock"], 180: ["clock", "clock"], 270: ["clock"]}
# A longer hole in the sound is filled with silence, so that what follows stays at its time. In seconds.
_HOLE = 0.2


def _open(path: str) -> InputContainer:
    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "file"}
    return av.open(f"file:{path}", options=options, metadata_errors="ignore")


def _streams(given: InputContainer) -> tuple[Any, Any]:
    """The sound and the moving picture, where there is one. An album's cover is no video."""
    moving = (each for each in given.streams.video if not each.disposition & av.stream.Disposition.attached_pic)
    return next((each for each in given.streams.audio if each.codec_context), None), next(moving, None)


def _origin(given: InputContainer) -> float:
    return (given.start_time or 0) / av.time_base


def examine(path: Path) -> Recognised:
    try:
        with _open(str(path)) as given:
            sound, picture = _streams(given)
            if not (wanted := [each for each in (sound, picture) if each]):
                raise damaged()
            stated, origin, reached, decoded = (given.duration or 0) / av.time_base, _origin(given), 0.0, set()
            # Some files state no length, and others only guess at it. Reading the packets takes little decoding.
            for packet in given.demux(wanted):
                if packet.stream.index not in decoded:
                    with suppress(av.InvalidDataError):
                        decoded |= {packet.stream.index} if packet.decode() else set()
                if packet.pts is not None and packet.time_base:
                    reached = max(reached, float((packet.pts + (packet.duration or 0)) * packet.time_base) - origin)
            # These have an index of all that they should hold.
            indexed = given.format.name.startswith(("mov", "matroska", "flac"))
    except av.FFmpegError:
        raise damaged() from None
    if len(decoded) < len(wanted) or reached < 0.01 or (indexed and reached < 0.9 * stated - 1):
        raise damaged()
    if reached > LONGEST_HOURS * 3600:
        raise BadValue(_("The recording is longer than the limit of %d hours. Add it in parts.") % LONGEST_HOURS)
    return Recognised("video" if picture else "audio", milliseconds=round(reached * 1000))


class _Sound:
    def __init__(self, made: OutputContainer, given: Any, codec: str, length: float) -> None:
        self._layout = "mono" if given.layout.nb_channels == 1 else "stereo"
        self._made, self._wanted = made, round(length * _RATE)
        self._stream = cast(av.AudioStream, made.add_stream(codec, rate=_RATE, layout=self._layout))
        # A constant rate, in which browsers seek exactly.
        self._stream.bit_rate = 64_000 if self._layout == "mono" else 128_000
        self._written, self._shape, self._resampler = 0, tuple[object, ...](), av.AudioResampler()
        self._waiting = av.AudioFifo()

    def add(self, frame: Any, at: float) -> None:
        if (shape := (frame.format.name, frame.layout.name, frame.rate)) != self._shape:
            self._shape, self._resampler = shape, av.AudioResampler("fltp", self._layout, _RATE)
        while (hole := at - self._written / _RATE) > _HOLE:
            silence = av.AudioFrame("fltp", self._layout, round(min(hole, 1) * _RATE))
            for plane in silence.planes:
                plane.update(bytes(plane.buffer_size))
            silence.rate = _RATE
            self._write(silence)
        frame.pts = None
        for each in self._resampler.resample(frame):
            self._write(each, round(-at * _RATE) if at < 0 else 0)

    def _write(self, frame: Any, early: int = 0) -> None:
        """To the sample: not a syllable from before or after an excerpt is in it."""
        frame.pts = None
        self._waiting.write(frame)
        if early:
            self._waiting.read(early, partial=True)
        room = self._wanted - self._written
        if room > 0 and (kept := self._waiting.read(room, partial=True)):
            kept.pts, kept.time_base = self._written, Fraction(1, _RATE)
            self._written += kept.samples
            self._made.mux(self._stream.encode(kept))
        elif room <= 0:
            self._written += frame.samples

    def finish(self) -> None:
        self._made.mux(self._stream.encode(None))


class _Picture:
    def __init__(self, made: OutputContainer, first: Any, given: Any) -> None:
        self._made, self._last, self._turns = made, -1000, _TURNS.get(round(first.rotation) % 360, [])
        width, height = float(first.width * (given.sample_aspect_ratio or 1)), first.height
        scale = min(1, _SHORT_SIDE / min(width, height), _LONG_SIDE / max(width, height))
        self._size = [max(2, round(side * scale / 2) * 2) for side in (width, height)]
        # a53cc would carry the original's closed captions over.
        options = {"preset": "veryfast", "crf": "25", "a53cc": "0", "g": "60", "threads": "2"}
        self._stream: Any = made.add_stream("libx264", rate=_MOST_FRAMES, options=options)
        self._stream.width, self._stream.height = self._size[:: -1 if len(self._turns) == 1 else 1]
        self._stream.pix_fmt, self._stream.codec_context.time_base = "yuv420p", _TICK
        self._graph, self._shape = av.filter.Graph(), tuple[object, ...]()

    def _prepare(self, frame: Any) -> None:
        graph = self._graph = av.filter.Graph()
        graph.threads = 1
        graph.link_nodes(
            graph.add_buffer(width=frame.width, height=frame.height, format=frame.format, time_base=_TICK),
            graph.add("scale", f"{self._size[0]}:{self._size[1]}:interl=-1:out_range=tv"),
            *(graph.add("transpose", each) for each in self._turns),
            graph.add("format", "yuv420p"),
            graph.add("sidedata", "mode=delete"),
            graph.add("buffersink"),
        ).configure()

    def add(self, frame: Any, at: float) -> None:
        if at < 0 or (tick := round(at * 1000)) - self._last < 900 / _MOST_FRAMES:
            return
        if (shape := (frame.width, frame.height, frame.format.name)) != self._shape:
            self._shape = shape
            self._prepare(frame)
        frame.pts, frame.time_base, self._last = tick, _TICK, tick
        self._graph.push(frame)
        shown: Any = self._graph.pull()
        shown.pict_type = av.video.frame.PictureType.NONE
        self._made.mux(self._stream.encode(shown))

    def finish(self) -> None:
        self._made.mux(self._stream.encode(None))


def _frames(given: InputContainer, streams: list[Any]) -> Iterator[Any]:
    for packet in given.demux(streams):
        # An old tape's dropout costs a moment, and not the recording.
        with suppress(av.InvalidDataError):
            yield from packet.decode()


def copy(source: bytes, target: bytes, with_picture: int, start: int, end: int) -> None:
    """An MP4 or an MP3 of what lies between the two times, which are in milliseconds."""
    kind, options = ("mp4", {"movflags": "faststart"}) if with_picture else ("mp3", {"id3v2_version": "0"})
    path, length = os.fsdecode(source), (end - start) / 1000
    with _open(path) as given, av.open(f"file:{os.fsdecode(target)}", "w", kind, options) as made:
        sound, picture = _streams(given)
        tracks: dict[type, Any] = {}
        if with_picture:
            with _open(path) as ahead:
                tracks[av.VideoFrame] = _Picture(made, next(_frames(ahead, [_streams(ahead)[1]])), picture)
            picture.thread_type, picture.thread_count = "AUTO", 2
        if sound:
            tracks[av.AudioFrame] = _Sound(made, sound, "aac" if with_picture else "libmp3lame", length)
        zero, going, at = _origin(given) + start / 1000, set(tracks), 0.0
        if start > 2000:
            given.seek(int((zero - 2) * av.time_base))
        for frame in _frames(given, [each for each in (sound, picture if with_picture else None) if each]):
            at = at if frame.time is None else frame.time - zero
            if at < length:
                tracks[type(frame)].add(frame, at)
            elif not (going := going - {type(frame)}):
                break
        for track in tracks.values():
            track.finish()
