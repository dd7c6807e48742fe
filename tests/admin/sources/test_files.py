import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from archive.curation.accounts.setup import operator
from archive.curation.claims.visibility import set_shown
from archive.curation.media.transcripts import Sheet, save_text
from archive.curation.places.proposals import propose_some
from archive.curation.sources.records import SourceDetails, add_source, add_text
from archive.models import Claim, Excerpt, HistoryEntry, Source, SourceFile, SourceText, StoredFile
from archive.preservation.files.stored_files import read_stored
from archive.preservation.media.uploads import LARGEST_FILE
from tests.factories import add_fact, claims, draft, published
from tests.markup import input_values
from tests.recordings import a_recording, cleared, needs_tesseract, scan, wav

SRT = b"1\n00:00:00,500 --> 00:00:01,500\nInes Valderrey sang.\n"


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.MEMORIAL_HOME = tmp_path
    return tmp_path


def files(**contents):
    return [SimpleUploadedFile(name.replace("_", "."), data) for name, data in contents.items()]


def marks(client, source):
    page = LexborHTMLParser(client.text("source", source.id))
    return [(each.text(), each.attrs["data-kind"]) for each in page.css(".found")]


def test_several_files_become_one_source_and_subtitles_go_with_their_recording(as_contributor):
    as_contributor.submit("source_add", title="Rosa", file=files(a_wav=wav(), a_srt=SRT, notes_txt=b"Her notes."))
    assert list(SourceFile.objects.order_by("number").values_list("kind", "texts__text", "texts__times")) == [
        ("audio", "Ines Valderrey sang.", [[500, 1500]]),
        ("document", "Her notes.", []),
    ]


def test_each_file_can_be_a_source_of_its_own_and_all_are_held_while_the_form_is_put_right(as_contributor):
    asked = {"title": "Letters", "apart": "on"}
    response = as_contributor.submit("source_add", **asked, date="soon", file=files(a_txt=b"One", b_txt=b"Two"))
    assert "a.txt, b.txt</bdi> are kept" in response.text
    as_contributor.submit("source_add", **asked, **{"held-file": input_values(response.text, "held-file")[0]})
    assert sorted(SourceText.objects.values_list("source__title", "text")) == [
        *(("Letters (1)", "One"), ("Letters (2)", "Two"))
    ]


def test_one_damaged_file_is_named_and_nothing_is_stored(as_contributor, home):
    response = as_contributor.submit("source_add", title="Rosa", file=files(a_txt=b"One", tape_wav=wav()[:40]))
    assert "tape.wav: The file is damaged" in response.text
    assert not (Source.objects.exists() or list(home.glob("*/*")))


def test_a_file_arrives_in_pieces_any_of_which_may_come_twice(as_contributor, as_reviewer, home):
    def send(data, offset, held="", size=11, client=as_contributor):
        piece = {"piece": SimpleUploadedFile("piece", data), "offset": offset, "held": held, "size": size}
        return client.post(reverse("admin:upload_piece"), {**piece, "name": "../a.txt"}).json()

    held = send(b"Ines ", 0)["held"]
    send(b"lost on the way", 5, held)
    assert "interrupted" in send(b"x", 99, held)["refusal"]
    assert "interrupted" in send(b"x", 5, held, client=as_reviewer)["refusal"]
    assert "limit of 20 GB" in send(b"x", 0, size=LARGEST_FILE + 1)["refusal"]
    as_contributor.submit("source_add", title="A note", **{"held-file": send(b"sang.", 5, held)["held"]})
    assert (read_stored(StoredFile.objects.get()), SourceText.objects.get().file_name) == (b"Ines sang.", "a.txt")
    assert not list(home.glob("unsaved/*"))
    assert "no longer here" in as_contributor.submit("source_add", title="Again", **{"held-file": held}).text


def test_people_places_and_dates_are_marked_and_no_claim_is_made(as_contributor, source, other_source):
    person = draft(other_source, home="Lower Averil")
    propose_some()
    text = "On 3 March 1977 Ines Valderrey met Tam de Reedling in LOWER AVERIL.\n"
    text += "El 4 de abril de 1978, y el 3/4/1979. Row 12, 3000 trees."
    add_text(operator(), source.id, text)
    assert marks(as_contributor, source) == [
        *(("3 March 1977", "date"), ("Ines Valderrey", "person"), ("Tam de Reedling", "name")),
        *(("LOWER AVERIL", "place"), ("4 de abril de 1978", "date"), ("3/4/1979", "date")),
    ]
    assert reverse("admin:person_more", args=[person]) in as_contributor.text("source", source.id)
    assert not Claim.objects.filter(source=source).exists()


def test_a_name_that_only_a_confidential_source_gives_leads_to_nobody(as_contributor, as_administrator, source):
    person, secret = draft(source), add_source(operator(), SourceDetails("A witness", confidential=True))
    set_shown(operator(), claims(add_fact(person, secret, "name", "Zelie Quorwick")), False)
    add_text(operator(), (other := add_source(operator(), SourceDetails("A notice"))).id, "Zelie Quorwick hid.")
    assert [marks(each, other)[0][1] for each in (as_contributor, as_administrator)] == ["name", "person"]
    assert "A notice" not in as_contributor.text("person", person)


def test_a_confidential_sources_files_and_words_reach_only_those_who_may_see_it(as_reviewer, as_administrator):
    recording = a_recording(add_source(operator(), SourceDetails("A witness")))
    excerpt = cleared(recording)
    Source.objects.update(confidential=True)
    routes = [(name, recording.id) for name in ("file_play", "file_original", "file_prepare", "excerpt_clear")]
    for route in (*routes, ("excerpt_end", excerpt.id), ("source_transcript", recording.source_id)):
        assert [each.open(*route).status_code for each in (as_reviewer, as_administrator)] == [404, 200], route
    assert ["by the <mark>" in each.text("sources", q="quay") for each in (as_reviewer, as_administrator)] == [
        False,
        True,
    ]
    assert not as_reviewer.open("person_add", source=recording.source_id).context["pane"]


def test_a_citation_opens_its_file_at_its_line_with_the_translation_beside_it(as_contributor, source):
    a_recording(source, "[0:01] The first tape.", b"The first")
    sheet = Sheet(source, a_recording(source), translation=True)
    save_text(operator(), sheet, "[0:00] Vivíamos junto al muelle.\n[1:05] Cantaba.", "es")
    response = as_contributor.open("source", source.id, at="file 2, 00:01:07")
    here = [(each.locator, each.translation) for each in response.context["pane"].passages if each.is_here]
    assert (here, f"/files/{sheet.file.id}/play/#t=67" in response.text) == ([("file 2, 00:01:05", ["Cantaba."])], True)


def test_a_document_beside_a_pasted_text_is_cited_by_its_own_number(as_contributor):
    as_contributor.submit("source_add", title="Two", pasted="Pasted.", file=files(a_txt=b"First.", b_txt=b"Second."))
    for word, locator in (("Pasted", "paragraph 1"), ("First", "file 1, paragraph 1")):
        (hit,) = as_contributor.open("sources", q=word).context["inside"].by_source[0]
        (passage,) = as_contributor.open("source", hit.source.id, at=hit.spot.words()).context["pane"].passages
        assert (passage.locator, passage.runs[0][0]) == (locator, f"{word}.")


def test_a_reviewer_sees_the_words_and_why_they_are_kept_back_before_clearing_and_can_take_them_down(
    as_reviewer, source
):
    recording, asked = a_recording(source), {"title": "A song", "credit": "Us", "consent": "Signed", "start": "1:00"}
    first = as_reviewer.submit("excerpt_clear", recording.id, **asked)
    assert ("no public page cites" in first.text, "by the quay" in first.text) == (True, False)
    asked["looked"] = input_values(first.text, "looked")[0]
    assert "by the quay" in as_reviewer.submit("excerpt_clear", recording.id, **asked | {"start": ""}).text
    assert not Excerpt.objects.exists()
    published(source)
    asked["looked"] = input_values(as_reviewer.submit("excerpt_clear", recording.id, **asked).text, "looked")[0]
    assert "It is being cut" in as_reviewer.submit("excerpt_clear", recording.id, **asked).text
    as_reviewer.submit("excerpt_end", Excerpt.objects.get().id, reason="She no longer agrees")
    assert Excerpt.objects.get().ended_at


def test_a_suggestion_is_turned_down_and_its_file_set_aside_and_brought_back_at_the_desk(
    as_reviewer, source, other_source
):
    recording, person = a_recording(source), draft(other_source)
    for route, argument, data, suggested in (
        ("suggestion_answer", person, {"dismiss": source.id}, False),
        ("suggestion_answer", person, {}, True),
        ("file_set_aside", recording.id, {"reason": "The wrong tape"}, False),
        ("file_bring_back", recording.id, {"reason": "It was right"}, True),
    ):
        as_reviewer.submit(route, argument, seen=HistoryEntry.latest_id(), **data)
        assert ("every morning" in as_reviewer.text("person", person)) == suggested, route


def test_a_transcript_and_references_are_imported_at_the_desk(as_contributor, source):
    a_recording(source, "")
    address = reverse("admin:source_transcript", args=[source.id]) + "?file=1"
    began_from = input_values(as_contributor.get(address).text, "began_from")[0]
    saved = as_contributor.post(address, {"file": files(a_srt=SRT)[0], "began_from": began_from}, follow=True)
    assert [each.locator for each in saved.context["pane"].passages] == ["00:00:00"]
    library = b"TY  - BOOK\nTI  - The quay\nER  - \nTY  - BOOK\nER  - \n"
    said = as_contributor.submit("references_add", file=files(a_ris=library)[0]).text
    assert all(each in said for each in ("New sources: 1. Here already: 0.", "were left out: 2."))


def run(*words):
    call_command(*words, "--json", stdout=(output := io.StringIO()), stderr=io.StringIO())
    return json.loads(output.getvalue())


@needs_tesseract
def test_the_commands_store_a_scan_and_a_recording_once_and_find_a_name_in_both(db, home):
    for name, data in {"a.pdf": scan("Burials", "Ines Valderrey"), "a.wav": wav(), "a.srt": SRT}.items():
        (home / name).write_bytes(data)
    register = run("add_source", home / "a.pdf", "--title", "Register")["source"]
    tape = run("add_source", home / "a.wav", "--title", "Rosa", "--transcript", home / "a.srt")["source"]
    assert run("add_source", home / "a.pdf", "--title", "Register") == {"source": register}
    assert run("search_sources", "Inés Balderrey") == [
        {"source": tape, "title": "Rosa", "locator": "00:00:00", "passage": "Ines Valderrey sang."},
        {"source": register, "title": "Register", "locator": "page 2", "passage": "Ines Valderrey"},
    ]
    assert [(each["source"], each["locator"]) for each in run("search_sources", "register")] == [(register, "")]
    with pytest.raises(CommandError, match="There is no file"):
        run("add_source", home / "missing.pdf", "--title", "Register")
