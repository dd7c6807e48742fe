"""Invented recordings and scans, and shorthand for putting them into a test's archive."""

import io
import math
import os
import shutil
import struct
import wave
from functools import cache

import pytest
from PIL import Image, ImageDraw, ImageFont

from archive.curation.accounts.setup import operator
from archive.curation.media.arrivals import Chosen, sort_out, transcript_for
from archive.curation.media.excerpts import Clearance, clear_excerpt
from archive.curation.media.files import Arrival, add_files, made_ready
from archive.curation.media.preparation import cut_some, prepare_some
from archive.models import Excerpt, SourceFile
from archive.preservation.files.stored_files import store
from archive.preservation.media.uploads import Given, Recognised

TRANSCRIPT = """WEBVTT

00:00:00.500 --> 00:00:04.000
We lived by the quay.

00:01:05.250 --> 00:01:09.000
Ines Valderrey sang every morning.

00:01:20.000 --> 00:01:25.000
The school was shut that winter.
"""
needs_tesseract = pytest.mark.skipif(
    not (shutil.which("tesseract") or os.environ.get("CI")), reason="Tesseract is not on PATH."
)


@cache
def wav(seconds=2, loud=None, rate=8000):
    """A hum: in every second, or only in those that are `loud`."""
    hum = b"".join(struct.pack("<h", round(9000 * math.sin(2 * math.pi * 440 * at / rate))) for at in range(rate))
    with wave.open(file := io.BytesIO(), "wb") as made:
        made.setparams((1, 2, rate, 0, "NONE", ""))
        made.writeframes(b"".join(hum if loud is None or at in loud else bytes(2 * rate) for at in range(seconds)))
    return file.getvalue()


def video(seconds=2, kind="mov", codec="mpeg4", rotation=0, **metadata):
    """64 by 48, with its left half white, and with sound."""
    import av

    picture = Image.new("RGB", (64, 48))
    picture.paste("white", (0, 0, 32, 48))
    with av.open(file := io.BytesIO(), "w", kind) as made, av.open(io.BytesIO(wav(seconds))) as given:
        made.metadata.update(metadata)
        moving, sound = made.add_stream(codec, rate=10, width=64, height=48), made.add_stream("aac", rate=8000)
        if rotation:
            moving.set_display_rotation(rotation)
        for _ in range(10 * seconds):
            made.mux(moving.encode(av.VideoFrame.from_image(picture)))
        for frame in given.decode(audio=0):
            made.mux(sound.encode(frame))
        made.mux([*moving.encode(None), *sound.encode(None)])
    return file.getvalue()


def sheet(text):
    page = Image.new("L", (1200, 500), "white")
    ImageDraw.Draw(page).multiline_text((60, 60), text, font=ImageFont.load_default(44), spacing=24)
    return page


def scan(*texts, kind="PDF"):
    """It holds pictures of the words, and not the words."""
    first, *rest = map(sheet, texts)
    first.save(file := io.BytesIO(), kind, save_all=True, append_images=rest)
    return file.getvalue()


def add(source, *arrivals, by=None, language=""):
    with made_ready(by or operator(), arrivals) as ready:
        return add_files(by or operator(), source.id, ready, language)


def upload(source, data, name="file", **more):
    return add(source, *sort_out([Chosen(io.BytesIO(data), name)]), **more)[0]


def work():
    while prepare_some() or cut_some():
        pass


def a_recording(source, transcript=TRANSCRIPT, sound=b"The original"):
    """A minute and a half. No decoder is started, so its bytes are no sound."""
    given = Given(io.BytesIO(sound), "testimony.wav", Recognised("audio", milliseconds=90_000))
    (file,) = add(source, Arrival(given, transcript_for(given, transcript)))
    SourceFile.objects.filter(id=file.id).update(
        access_copy=store(io.BytesIO(b"Copy: " + sound), operator()), due_at=None
    )
    return SourceFile.objects.get(id=file.id)


def cleared(recording, start=60_000, end=70_000, title="Her sister remembers", credit="Recorded by the archive"):
    excerpt = clear_excerpt(operator(), recording.id, Clearance(title, credit, "She signed the form", start, end))
    cut = store(io.BytesIO(f"From {start} to {end}".encode()), operator())
    Excerpt.objects.filter(id=excerpt.id).update(file=cut, due_at=None)
    return Excerpt.objects.get(id=excerpt.id)
