import io
from types import SimpleNamespace

import pytest
from selectolax.lexbor import LexborHTMLParser

from archive.curation.accounts.setup import operator
from archive.curation.claims.visibility import set_shown
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.erasures import erase
from archive.curation.media.arrivals import transcript_for
from archive.curation.media.excerpts import Clearance, clear_excerpt, end_excerpt
from archive.curation.media.files import Arrival, set_aside
from archive.curation.media.transcripts import Sheet, is_in_question, save_text
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.publication import withdraw
from archive.curation.people.safeguards import place_hold
from archive.curation.site.appearance import clear_copy
from archive.curation.sources.records import SourceDetails, add_source, edit_source, retract_source
from archive.curation.sources.search import search_sources
from archive.curation.transactions import NotAllowed
from archive.models import SourceFile, SourcePage, SourceText, StoredFile, TextSound
from archive.preservation.captures.copies import Copy
from archive.preservation.files.stored_files import store
from archive.preservation.media.uploads import Given, Recognised
from archive.public.build.recordings import describe_recording
from archive.values.errors import Refused
from archive.values.facts import Citation
from archive.values.transcripts import Transcript
from archive.values.wishes import Matter
from tests.factories import a_relative, a_wish, add_fact, an_event, claims, draft, published, them
from tests.promises import public_outputs
from tests.recordings import TRANSCRIPT, a_recording, add, cleared

BY = operator


@pytest.fixture
def t(source, other_source, client):
    """A testimony that is cited for two people, and ten seconds of it that readers can hear."""
    t = SimpleNamespace(source=source, other=other_source, recording=a_recording(source))
    t.ines, t.pell = (
        published(Citation(source.id, "00:01:05")),
        published(Citation(source.id, "00:01:20"), "Pell Oster"),
    )
    t.excerpt = cleared(t.recording)
    t.folder = f"/sources/{source.id}/recordings/{t.excerpt.id}/"
    t.sound = f"{t.folder}sound.mp3"
    assert client.get(t.sound).getvalue() == b"From 60000 to 70000"
    return t


def says(t, words):
    save_text(BY(), Sheet(t.source, t.recording), words, "en")


def test_nothing_of_a_recording_is_public_until_it_is_cleared(source):
    a_recording(source)
    published(Citation(source.id, "00:01:05"))
    everything = public_outputs.served(["quay"])
    assert [public_outputs.where(each, everything) for each in ("every morning", "testimony.wav", "<video")] == [[]] * 3


def test_a_reader_gets_a_player_with_captions_and_only_the_excerpts_words(t, client):
    save_text(BY(), Sheet(t.source, t.recording, translation=True), "[1:05] Cantaba <b>.\n[1:20] Cerró.", "es")
    page = client.get(f"/es/sources/{t.source.id}/")
    player = LexborHTMLParser(page.text).css_first("video")
    assert (player.attrs["src"], "controls" in player.attrs, "autoplay" in player.attrs) == (t.sound, True, False)
    captions, subtitles = (client.get(each.attrs["src"]).text for each in player.css("track"))
    assert captions == "WEBVTT\n\n00:00:05.250 --> 00:00:09.000 line:0\nInes Valderrey sang every morning.\n"
    assert "Cantaba &lt;b&gt;." in subtitles
    assert all(each in page.text for each in ("Recorded by the archive", "sang every morning", "Cantaba &lt;b&gt;"))
    everything = public_outputs.served()
    assert [public_outputs.where(each, everything) for each in ("by the quay", "Cerró", "signed the form")] == [[]] * 3
    assert f"/sources/{t.source.id}/#recordings" in client.get(f"/people/{t.ines}/").text


@pytest.mark.parametrize(
    ("asked", "status", "part"),
    [
        ("5-9", 206, b"60000"),
        ("14-", 206, b"70000"),
        ("-5", 206, b"70000"),
        ("14-99", 206, b"70000"),
        ("19-", 416, b""),
    ],
)
def test_a_player_can_ask_for_any_part(t, client, asked, status, part):
    response = client.get(t.sound, headers={"Range": f"bytes={asked}"})
    assert (response.status_code, response.getvalue(), response["Cache-Control"]) == (status, part, "no-cache")
    assert response["Content-Range"].endswith("/19")


def protected(t, words, name="Corvin Marrowgate"):
    says(t, words)
    protect_names(BY(), an_event().id, [name])


def wish_of_someone_only_named(t):
    says(t, "[1:05] Maud Reedling was there.")
    a_wish(a_relative(published(t.other, "Maud Reedling")), Matter.STORY, False)


KEEPING_BACK = {
    "withdrawn": lambda t: withdraw(BY(), them(t.ines), "The family asked"),
    "another withdrawn": lambda t: withdraw(BY(), them(t.pell), "The family asked"),
    "merged with the withdrawn": lambda t: (
        withdraw(BY(), them(twin := published(t.other, "Pel Oster")), "Asked"),
        merge(BY(), twin, t.pell),
    ),
    "held": lambda t: place_hold(BY(), them(t.ines), "An objection"),
    "a wish": lambda t: a_wish(a_relative(t.ines), Matter.CIRCUMSTANCES, False),
    "a wish of someone only named": wish_of_someone_only_named,
    "cited for a draft": lambda t: draft(Citation(t.source.id, "00:01:07"), "Maud Reedling"),
    "names a draft": lambda t: (draft(t.other, "Maud Reedling"), says(t, "[1:05] Maud Reedling was there.")),
    "a private fact": lambda t: set_shown(
        BY(), claims(add_fact(t.ines, Citation(t.source.id, "00:01:05"), "home", "Averil")), False
    ),
    "protected": lambda t: protected(t, "[1:05] It was Corvin Marrowgate."),
    "protected, over two lines": lambda t: protected(t, "[0:50] It was Corvin\n[1:00] Marrowgate.\n[1:10] So."),
    "protected, by first name": lambda t: protected(t, "[0:01] Corvin Marrowgate.\n[1:00] Corvin left.\n[1:10] So."),
    "protected, in the credit": lambda t: protect_names(BY(), an_event().id, ["Her Sister"]),
    "no transcript": lambda t: says(t, "[1:20] Only later."),
    "a line now runs on": lambda t: says(t, "[1:04] She sang, and then told me a secret.\n[1:20] So."),
    "taken down": lambda t: end_excerpt(BY(), t.excerpt.id, "She no longer agrees"),
    "set aside": lambda t: set_aside(BY(), t.recording.id, "The wrong tape"),
    "retracted": lambda t: retract_source(BY(), t.source.id, "A forgery"),
    "confidential": lambda t: edit_source(BY(), t.source.id, SourceDetails("A witness", confidential=True)),
    "erased": lambda t: erase(BY(), t.pell, "The family asked"),
}


@pytest.mark.parametrize("change", KEEPING_BACK)
def test_it_is_gone_at_once_with_its_words(t, client, change):
    etag = client.get(t.sound)["ETag"]
    KEEPING_BACK[change](t)
    asking = ({"If-None-Match": etag}, {"Range": "bytes=0-"})
    assert [client.get(t.sound, headers=each).status_code for each in asking] == [410, 410]
    assert client.get(f"{t.folder}captions.vtt").status_code == 410
    assert "Her sister remembers" not in client.get(f"/sources/{t.source.id}/").text


def test_what_concerns_another_part_or_only_search_engines_does_not_keep_it_back(t, client):
    protected(t, "[0:01] Corvin Marrowgate came.\n[0:30] Later.\n[1:00] Ines Valderrey sang.\n[1:10] So.")
    draft(Citation(t.source.id, "00:00:10"), "Maud Reedling")
    a_wish(a_relative(t.ines), Matter.SEARCH_ENGINES, False)
    assert (client.get(t.sound).status_code, client.get(t.sound)["X-Robots-Tag"]) == (200, "noindex")


def test_clearing_needs_a_reviewer_consent_a_credit_a_transcript_and_a_source_that_is_not_confidential(
    source, contributor
):
    recording, fit = a_recording(source), ("A song", "The archive", "By letter")
    secret = a_recording(add_source(BY(), SourceDetails("A witness", confidential=True)))
    with pytest.raises(NotAllowed):
        clear_excerpt(contributor, recording.id, Clearance(*fit))
    for file, asked, cause in (
        (recording, Clearance("A song", "The archive", " "), "consent"),
        (recording, Clearance("A song", "", "By letter"), "empty"),
        (recording, Clearance(*fit, 60_000, 95_000), "within the recording"),
        (a_recording(source, "", b"Another"), Clearance(*fit), "no transcript"),
        (a_recording(source, "Plain words.", b"A third"), Clearance(*fit, 0, 9000), "no times"),
        (secret, Clearance(*fit), "never be public"),
    ):
        with pytest.raises(Refused, match=cause):
            clear_excerpt(BY(), file.id, asked)


def test_a_part_that_cuts_a_line_in_two_is_refused_with_the_times_to_use(source):
    recording = a_recording(source, "[0:00] One.\n[0:10.4] Two.\n[0:20.6] Three.\n[0:30] Four.")
    for start, end, advice in ((13, 21, "00:00:10 to 00:00:21"), (10, 25, "00:00:10 to 00:00:30")):
        with pytest.raises(Refused, match=f"Clear from {advice}"):
            cleared(recording, start * 1000, end * 1000)
    for start, end in ((10, 21), (11, 20)):
        words = describe_recording(cleared(recording, start * 1000, end * 1000)).transcript
        assert [each.words for each in words.cues] == ["Two."]


def test_the_static_copy_plays_it_until_it_is_kept_back(t, tmp_path):
    files = public_outputs.copied(tmp_path)
    assert public_outputs.where("From 60000", files) == [f"unlisted{t.sound}"]
    assert f'src="../../unlisted{t.sound}"' in files[f"sources/{t.source.id}/index.html"]
    withdraw(BY(), them(t.pell), "The family asked")
    files = public_outputs.copied(tmp_path)
    assert public_outputs.where("From 60000", files) == public_outputs.where("every morning", files) == []


def test_an_erasure_reaches_the_transcript_the_index_and_the_copies_and_keeps_each_line_at_its_time(t, client):
    says(t, "[0:01] We knew Ines\n[0:05] Valderrey well.\n[1:20] Pell Oster too.")
    text = Transcript("Pell Oster.\fInes Valderrey.\f", [])
    (register,) = add(t.source, Arrival(Given(io.BytesIO(b"A scan"), "a.tif", Recognised("pages", 2)), text))
    for number in (1, 2):
        copy = store(io.BytesIO(b"Page %d" % number), BY())
        SourcePage.objects.create(source_file=register, number=number, file=copy, width=1, height=1)
    report = erase(BY(), t.ines, "The family asked")
    assert not SourceText.objects.filter(text__contains="Valderrey").exists()
    assert not TextSound.objects.filter(word__in=["ines", "valderrey", "withheld"]).exists()
    hits = search_sources(BY(), "Pell Oster").by_source[0]
    assert {each.spot.words() for each in hits} == {"00:01:20", "file 2, page 1"}
    originals = set(SourceFile.objects.values_list("original", flat=True))
    assert {each.sha256 for each in report.kept_files} == originals
    assert set(StoredFile.objects.values_list("pk", flat=True)) == {
        *originals,
        SourcePage.objects.get(number=1).file_id,
    }


def test_an_erasure_takes_a_recording_that_is_cited_for_nobody_else(source, client):
    excerpt, person = cleared(a_recording(source, TRANSCRIPT)), published(source)
    erase(BY(), person, "The family asked")
    assert client.get(f"/sources/{source.id}/recordings/{excerpt.id}/sound.mp3").status_code == 410
    assert not (StoredFile.objects.exists() or TextSound.objects.exists())


def test_a_cleared_pdf_is_kept_back_for_a_name_on_a_scanned_page_and_when_it_is_set_aside(source, other_source, client):
    found = Recognised("pages", 2, copy=Copy("A typed cover.\f\f"), is_pdf=True)
    (file,) = add(source, Arrival(Given(io.BytesIO(b"%PDF"), "report.pdf", found)))
    published(source)
    draft(other_source, "Maud Reedling")
    clear_copy(BY(), source.id, file.original_id, "It is ours")
    for words, status in (("Maud Reedling was there.", 404), ("Nobody was there.", 200)):
        save_text(BY(), Sheet(source, file, 2), words, "en")
        assert client.get(f"/sources/{source.id}/copy").status_code == status
    set_aside(BY(), file.id, "The wrong report")
    assert client.get(f"/sources/{source.id}/copy").status_code == 404


def test_a_translation_gives_no_words_from_outside_the_cleared_part(t):
    save_text(
        BY(),
        Sheet(t.source, t.recording, translation=True),
        "[0:00] Vivimos en el muelle.\n[1:05] Cantaba.\n[1:20] Cerró.",
        "es",
    )
    assert [each.words for each in describe_recording(t.excerpt).translation.cues] == ["Cantaba."]


def test_a_line_cannot_join_the_cleared_part_by_losing_its_time(t):
    with pytest.raises(Refused, match="outside the cleared part"):
        says(t, "[0:00] We lived by the quay.\n[1:05] Ines Valderrey sang.\nThe school was shut that winter.")
    says(t, "[0:00] We lived by the quay.\n[1:05] Ines Valderrey sang.\n[1:20] The school was shut that winter.")
    assert [each.words for each in describe_recording(t.excerpt).transcript.cues] == ["Ines Valderrey sang."]


def test_an_erased_name_that_comes_back_with_the_recording_is_a_question(t):
    erase(BY(), t.ines, "Asked")
    given = Given(io.BytesIO(b"The original"), "testimony.wav", Recognised("audio", milliseconds=90_000))
    add(t.source, Arrival(given, transcript_for(given, TRANSCRIPT)))
    assert is_in_question(Sheet(t.source, t.recording).text())
    with pytest.raises(Refused, match="An erasure has left a question"):
        add(t.source, Arrival(given, transcript_for(given, TRANSCRIPT.replace("quay", "sea"))))
