import io

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.media.files import Arrival
from archive.curation.media.transcripts import Sheet, save_text
from archive.curation.transactions import NotAllowed
from archive.models import SourceText
from archive.preservation.media.subtitles import read_transcript, text_in
from archive.preservation.media.uploads import Given, Recognised
from archive.values.errors import BadValue, Refused
from archive.values.locators import Region, Spot
from archive.values.transcripts import Cue, as_webvtt
from tests.recordings import a_recording, add, cleared

SRT = (
    "1\n00:00:01,500 --> 00:00:04,000\n<i>Józefa</i> sang,\n& we listened.\n\n2\n00:01:05,000 --> 00:01:09,000\n1977\n"
)
VTT = (
    "WEBVTT - made by a recorder\nLanguage: en\n\nNOTE not said\n\nfirst\n00:01.500 --> 00:04.000 align:start\n"
    "Józefa sang, &amp; we listened.\n\n01:05.000 --> 01:09.000\n1977"
)


@pytest.mark.parametrize(
    "data",
    [
        SRT.encode(),
        SRT.replace("\n", "\r\n").encode("utf-16"),
        SRT.replace("\n\n", "\n").replace(",500", ".5").encode("utf-8-sig"),
        SRT.replace("\n", " \n").encode(),
        VTT.encode(),
    ],
    ids=["srt", "utf-16", "no blank lines", "trailing spaces", "vtt"],
)
def test_subtitles_give_the_same_lines_and_times_however_they_were_saved(data):
    read = read_transcript(text_in(io.BytesIO(data)), 90_000)
    assert read == ("Józefa sang, & we listened.\n1977", [[1500, 4000], [65_000, 69_000]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SRT.replace("00:01:05,000", "00:0l:05,000"), "cannot be read"),
        (SRT.replace("00:01:", "00:41:"), "Is it the right one"),
        ("[2:00] Too late.", "after the recording’s end"),
    ],
)
def test_a_transcript_whose_times_are_wrong_is_refused_and_never_read_in_part(text, cause):
    with pytest.raises(BadValue, match=cause):
        read_transcript(text, 90_000)


def test_typed_lines_last_until_the_next_time_and_plain_text_has_none():
    assert read_transcript("[0:02] One.\nTwo.\n[1:00] Three.", 90_000).times == [[2000, 60_000]] * 2 + [
        [60_000, 90_000]
    ]
    assert read_transcript("10:30 was when they came.\nWe hid.", 90_000).times == []
    assert read_transcript("WEBVTT\n\n00:01.000 --> 00:02.000\n<v Rosa>We hid.", 9000).text == "Rosa: We hid."


@pytest.mark.parametrize(
    "spot", [Spot(page=2), Spot(3, 2, region=Region(0, 5, 100, 9)), Spot(2, time=3_725_000), Spot(paragraph=4)]
)
def test_a_locator_leads_back_to_its_spot(spot):
    assert Spot.read(spot.words()) == spot


def test_a_locator_that_was_typed_is_understood_too():
    assert [Spot.read(each) for each in ("pp. 12-13", "at 1:05", "minute 2", "the top shelf 3")] == [
        *(Spot(page=12), Spot(time=65_000), Spot(time=120_000), Spot())
    ]


def test_correcting_a_word_keeps_the_fine_times_and_the_earlier_text(source):
    sheet = Sheet(source, a_recording(source))
    first = sheet.text()
    save_text(operator(), sheet, sheet.typed(first).replace("sang", "hummed"), "en", sheet.mark(first))
    assert (sheet.text().times, "hummed" in sheet.text().text, SourceText.objects.count()) == (first.times, True, 2)
    with pytest.raises(Refused, match="was changed"):
        save_text(operator(), sheet, "[0:01] Over a colleague's work.", "en", sheet.mark(first))


def test_only_a_reviewer_changes_the_words_that_readers_get(source, contributor):
    recording = a_recording(source)
    save_text(contributor, Sheet(source, recording, translation=True), "[1:05] Cantaba.", "es")
    cleared(recording)
    with pytest.raises(NotAllowed):
        save_text(contributor, Sheet(source, recording, translation=True), "[1:05] Otra cosa.", "es")


def test_typing_a_register_page_by_page_stores_it_once_and_loses_no_wording(source, contributor):
    (file,) = add(source, Arrival(Given(io.BytesIO(b"A scan"), "a.tif", Recognised("pages", 3))))
    for page, words in ((1, "One"), (2, "Two"), (3, "Three"), (3, "Drei")):
        save_text(contributor, Sheet(source, file, page), words, "")
    assert [each.text for each in SourceText.objects.order_by("id")] == ["One\fTwo\fThree\f", "One\fTwo\fDrei\f"]


def test_a_long_typed_line_is_captioned_a_little_at_a_time():
    captions = as_webvtt([Cue(0, 60_000, "We sang. " * 24)], at_the_top=False)
    text, times = read_transcript(captions, 60_000)
    assert (text.split(), [[round(each, -4) for each in pair] for pair in times]) == (
        ["We", "sang."] * 24,
        [[0, 30_000], [30_000, 60_000]],
    )
