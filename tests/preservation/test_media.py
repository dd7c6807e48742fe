import array
import io
import shutil
import tracemalloc

import av
import docx
import pytest
from django.core.management import call_command
from django.utils import timezone
from PIL import Image

from archive.curation.accounts.setup import operator
from archive.curation.backups.fixity import verify
from archive.curation.media import preparation
from archive.curation.media.arrivals import Chosen, sort_out
from archive.curation.media.excerpts import Clearance, clear_excerpt
from archive.curation.media.files import prepare_again
from archive.curation.media.transcripts import Sheet, save_text
from archive.curation.media.troubles import notice_of
from archive.curation.sources.search import search_sources
from archive.models import Excerpt, SourceFile, SourcePage, SourceText, StoredFile
from archive.preservation.files.stored_files import name_of, read_stored
from archive.preservation.media import ocr, recognition, recordings, uploads
from archive.values.errors import BadValue
from tests.factories import published
from tests.recordings import a_recording, add, cleared, needs_tesseract, scan, sheet, upload, video, wav, work

pytestmark = pytest.mark.usefixtures("home")


@pytest.fixture
def recognised(tmp_path):
    """In this process, which is many times quicker."""

    def recognise(data):
        (path := tmp_path / "given").write_bytes(data)
        return recognition.recognise(bytes(path), "given")

    return recognise


@pytest.fixture
def copied(tmp_path):
    def copy(data, with_picture, start, end):
        (given := tmp_path / "given").write_bytes(data)
        recordings.copy(bytes(given), bytes(made := tmp_path / "made"), with_picture, start, end)
        return made.read_bytes()

    return copy


def loudness(data):
    """Of each quarter of a second."""
    with av.open(io.BytesIO(data)) as file:
        even = av.AudioResampler("s16", "mono", 8000)
        frames = (each for frame in file.decode(audio=0) for each in even.resample(frame))
        samples = array.array("h", b"".join(bytes(each.planes[0])[: 2 * each.samples] for each in frames))
    return [max(map(abs, samples[at + 200 : at + 1800])) for at in range(0, len(samples) - 1800, 2000)]


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def test_a_file_is_known_by_its_contents(recognised):
    files = (wav(), video(), video(kind="matroska"), saved(sheet("A"), "PNG"), scan("A", "B", kind="TIFF"), scan("A"))
    found = [(each.kind, each.page_count, round(each.milliseconds / 1000)) for each in map(recognised, files)]
    assert found == [("audio", 0, 2), *[("video", 0, 2)] * 2, ("picture", 1, 0), ("pages", 2, 0), ("pages", 1, 0)]


def test_a_word_document_gives_its_paragraphs_and_rows_in_order(recognised):
    document = docx.Document()
    document.add_paragraph("Those buried:")
    for cell, words in zip(document.add_table(1, 2).rows[0].cells, ("Ines Valderrey", "1977"), strict=True):
        cell.text = words
    document.add_paragraph("The\tend.")
    document.save(file := io.BytesIO())
    assert recognised(file.getvalue()).copy.text == "Those buried:\nInes Valderrey 1977\nThe end."


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: video()[:3000], "damaged"),
        (lambda: (whole := video(12, "matroska"))[: len(whole) // 3], "cut short"),
        (lambda: wav()[:44], "damaged"),
        (lambda: saved(sheet("Ines"), "JPEG")[:2000], "cut short"),
        (lambda: b"PK\x03\x04" + bytes(99), "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "Save it as docx"),
        (lambda: bytes(range(256)) * 20, "not of a kind"),
        (lambda: saved(Image.new("1", (13_000, 12_000)), "PNG"), "150 megapixels"),
    ],
    ids=["mov", "mkv", "wav", "jpeg", "docx", "doc", "noise", "huge"],
)
def test_an_unfit_file_is_refused_with_the_cause(recognised, make, cause):
    with pytest.raises(BadValue, match=cause):
        recognised(make())


def test_a_playlist_never_has_the_decoder_open_another_file(recognised, tmp_path):
    (tmp_path / "other.wav").write_bytes(wav())
    with pytest.raises(BadValue, match="damaged"):
        recognised(b"ffconcat version 1.0\nfile other.wav\n#\x00")


def test_an_oversized_file_is_refused_before_it_is_read(tmp_path):
    with (tmp_path / "long").open("w+b") as file, pytest.raises(BadValue, match="limit of 20 GB"):
        file.truncate(uploads.LARGEST_FILE + 1)
        uploads.recognise(file, "long.mp4")


def test_a_videos_copy_is_upright_and_tells_nothing_of_where_it_was_made(copied):
    original = video(rotation=-90, location="+12.3456+065.4321/", title="At Rosa's")
    copy = copied(original, 1, 0, 2000)
    assert all(each in original and each not in copy for each in (b"12.3456", b"Rosa"))
    with av.open(io.BytesIO(copy)) as file:
        assert [each.codec_context.name for each in file.streams] == ["h264", "aac"]
        frame = next(file.decode(video=0))
    top, bottom = (frame.to_image().convert("L").getpixel((24, y)) for y in (8, 56))
    assert (frame.width, frame.height, frame.rotation, top > 200, bottom < 50) == (48, 64, 0, True, True)
    assert copy.index(b"moov") < copy.index(b"mdat"), "It can be played before all of it has arrived."


def test_an_excerpt_holds_nothing_from_before_or_after_it(copied):
    whole = copied(wav(8, loud=(0, 1, 2, 3, 5, 7)), 0, 0, 8000)
    heard = [level > 1000 for level in loudness(copied(whole, 0, 4000, 7000))]
    assert heard == [False] * 4 + [True] * 4 + [False] * 4


def test_a_recording_is_kept_unaltered_and_its_copy_and_excerpt_are_made_in_the_background(source):
    file = upload(source, wav(4))
    save_text(operator(), Sheet(source, file), "[0:01] We sang.\n[0:02] Then we left.", "en")
    clear_excerpt(operator(), file.id, Clearance("A song", "The archive", "By letter", 1000, 2000))
    assert "is being made" in notice_of(file)
    work()
    file.refresh_from_db()
    assert (read_stored(file.original), notice_of(file)) == (wav(4), "")
    assert [len(loudness(read_stored(each))) for each in (file.access_copy, Excerpt.objects.get().file)] == [16, 4]


def test_a_large_file_is_never_held_in_memory(source, tmp_path):
    (path := tmp_path / "long.wav").write_bytes(wav(1500))
    tracemalloc.start()
    with path.open("rb") as file:
        add(source, *sort_out([Chosen(file, "long.wav", path)]))
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert most < StoredFile.objects.get().size / 4


def test_a_pictures_copy_has_no_metadata_and_verify_notices_when_it_is_lost(source, home, monkeypatch):
    monkeypatch.setenv("PATH", "")
    (exif := Image.Exif()).update({0x010E: "At Rosa's", 0x0112: 6})
    upload(source, original := saved(sheet("Ines"), "JPEG", exif=exif))
    work()
    page = SourcePage.objects.get()
    assert (page.width, page.height, b"Rosa" in original, b"Rosa" in read_stored(page.file)) == (500, 1200, True, False)
    (home / "files" / name_of(page.file_id)).unlink()
    assert [each.ids for each in verify(operator()).problems] == [[page.file_id]]


@needs_tesseract
def test_a_scan_waits_for_tesseract_is_read_in_its_language_and_keeps_its_corrections(source, monkeypatch):
    with monkeypatch.context() as without:
        without.setenv("PATH", "")
        file = upload(source, scan("Registro de entierros", "Ines Valde-\nrrey, de Averil"), language="es")
        work()
        assert "install: tesseract-ocr tesseract-ocr-spa." in notice_of(SourceFile.objects.get())
    assert SourcePage.objects.count() == 2
    save_text(operator(), Sheet(source, file, 1), "Registro, corregido", "es")
    preparation._notice_new_packs.cache_clear()
    work()
    text = SourceText.current().get()
    assert (text.text, text.machine_pages) == ("Registro, corregido\fInes Valderrey,\nde Averil\f", [2])
    prepare_again(operator(), file.id, "tlh")
    work()
    assert "does not know the language “tlh”" in notice_of(SourceFile.objects.get())
    assert verify(operator()).problems == []


@pytest.mark.parametrize(
    ("language", "pack"), [("en", "eng"), ("de-AT", "deu"), ("ar", "ara"), ("uk", "ukr"), ("zh-Hant", "chi_tra")]
)
def test_tesseract_is_asked_for_a_language_by_its_own_name_for_it(language, pack):
    assert ocr.pack_for(language) == pack


def test_work_that_was_killed_is_taken_up_again_and_given_up_after_three_tries(source, monkeypatch):
    def killed(*arguments, **options):
        raise SystemExit

    upload(source, wav())
    monkeypatch.setattr(preparation, "call_in_child", killed)
    for _ in range(preparation.TRIES):
        with pytest.raises(SystemExit):
            preparation.prepare_some()
        assert not preparation.prepare_some(), "Another worker leaves it alone for now."
        SourceFile.objects.update(due_at=timezone.now())
    work()
    assert "No copy could be made" in notice_of(SourceFile.objects.get())


def test_a_backup_holds_every_copy_and_a_restore_keeps_back_what_a_later_transcript_showed(
    transactional_db, source, backup, start_afresh, client
):
    published(source)
    excerpt = cleared(recording := a_recording(source))
    address = f"/sources/{source.id}/recordings/{excerpt.id}/sound.mp3"
    call_command("backup", backup, stdout=io.StringIO(), stderr=io.StringIO())
    (elsewhere := backup.parent / "with no log").mkdir()
    alone = shutil.copy(backup, elsewhere)
    save_text(operator(), Sheet(source, recording), "[1:05] It was Corvin Marrowgate.", "en")
    for path, status in ((backup, 410), (alone, 200)):
        start_afresh()
        call_command("restore", path, "--open", stdout=io.StringIO(), stderr=io.StringIO())
        assert (client.get(address).status_code, verify(operator()).files) == (status, 3)
    assert search_sources(operator(), "Valderrey").by_source
