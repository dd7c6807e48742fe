import io
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from archive.admin.sources import passages
from archive.curation.accounts.setup import operator
from archive.curation.sources.records import add_text
from archive.models import Claim, Source, SourceText
from archive.preservation.media import uploads
from archive.values.facts import Citation
from tests.factories import draft
from tests.recordings import work


def pdf(*pages):
    """The smallest PDF with these words on its pages. Readers rebuild the missing table of offsets."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for words in pages:
        stream = f"BT /F1 12 Tf 50 700 Td ({words}) Tj ET"
        page = f"/MediaBox[0 0 600 800]/Resources<</Font<</F1 3 0 R>>>>/Contents {len(objects) + 2} 0 R"
        objects += [f"<</Type/Page/Parent 2 0 R{page}>>", f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream"]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def shown(response):
    return [(each.locator, "".join(words for words, _ in each.runs)) for each in response.context["pane"].passages]


FIRST, SECOND = "Józefa Kalinar tenía siete años, según la señora que la cuidó.", "A vigil was held."
PAGE = f"<html><title>x</title><script>alert(1)</script><nav>Menu</nav><p>{FIRST}<p>A <b>vigil</b>\n was held.</html>"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", f"{FIRST}\n\n{SECOND}\n".encode()),
        ("a.txt", f"{FIRST}\r\n{SECOND}".encode("utf-16")),
        ("a.txt", f"{FIRST}\r\n\r\nA vigil\r\nwas held.".encode("cp1252")),
        ("saved page", PAGE.encode()),
    ],
    ids=["utf-8", "utf-16", "wrapped windows-1252", "html"],
)
def test_an_uploaded_file_is_read_beside_the_form_and_kept_unaltered(as_contributor, name, data):
    response = as_contributor.submit("source_add", title="A cutting", file=SimpleUploadedFile(name, data))
    assert shown(response) == [("paragraph 1", FIRST), ("paragraph 2", SECOND)]
    assert not Claim.objects.exists()
    download = as_contributor.open("source_file", SourceText.objects.get().id)
    assert (download.getvalue(), download["Content-Type"]) == (data, "application/octet-stream")
    assert download["Content-Disposition"].startswith("attachment")


def test_a_pdf_is_cited_by_page(as_contributor, source):
    file = SimpleUploadedFile("report.pdf", pdf("The inquiry opened.", "", "Eleven were lost."))
    response = as_contributor.submit("source_text", source.id, file=file)
    assert shown(response) == [("page 1", "The inquiry opened."), ("page 3", "Eleven were lost.")]


def test_a_scan_is_kept_and_said_to_be_read_in_the_background(as_contributor, source):
    response = as_contributor.submit("source_text", source.id, file=SimpleUploadedFile("scan.pdf", pdf("")))
    assert "any scan is being read" in response.text
    assert SourceText.objects.get().file


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.4 and nothing more", "could not be opened"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256)), "damaged or cut short"),
        (b"x" * (2**20 + 1), "larger than the limit"),
    ],
    ids=["damaged", "cut short", "large"],
)
def test_a_file_that_cannot_be_read_is_refused_and_nothing_is_lost(as_contributor, monkeypatch, data, cause):
    monkeypatch.setattr(uploads, "LARGEST_FILE", 2**20)
    response = as_contributor.submit("source_add", title="A cutting", file=SimpleUploadedFile("a", data))
    assert cause in response.text
    assert 'value="A cutting"' in response.text
    assert not Source.objects.exists()


def test_passages_already_cited_are_marked_where_they_were_cited(as_contributor, source):
    as_contributor.submit("source_text", source.id, pasted="Pell was seen. <b>\nLater Pell was seen.\nAnd never again.")
    draft(Citation(source.id, "paragraph 2", "Pell was seen. And never"))
    text = as_contributor.text("person_add", source=source.id)
    for passage in ("Pell was seen. &lt;b&gt;", "Later <mark>Pell was seen.</mark>", "<mark>And never</mark> again."):
        assert f'<p dir="auto">{passage}</p>' in text


def test_a_long_text_is_read_in_parts_that_keep_their_numbers(as_contributor, source, monkeypatch):
    monkeypatch.setattr(passages, "PART_LENGTH", 10)
    as_contributor.submit("source_text", source.id, pasted="The first paragraph.\nThe second paragraph.")
    assert shown(as_contributor.open("person_add", source=source.id, part=2)) == [
        ("paragraph 2", "The second paragraph.")
    ]


def test_a_pdf_that_an_earlier_release_stored_gets_its_pages_and_keeps_its_citations(
    as_contributor, source, other_source
):
    for each in (source, other_source):
        add_text(operator(), each.id, "One.\fTwo.\f", io.BytesIO(pdf("One.", "Two.")), "Report.PDF")
    add_text(operator(), other_source.id, "A later text.")
    import_module("archive.migrations.0004_stored_data").show_stored_pdfs(apps, None)
    work()
    response = as_contributor.open("source", source.id, at="page 2")
    assert (shown(response), response.context["pane"].viewer.page.number) == (
        [("page 1", "One."), ("page 2", "Two.")],
        2,
    )
    assert not other_source.files.exists()
