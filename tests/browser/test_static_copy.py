"""The static copy in a browser: the markers of tests/promises, and its search."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

import pypdfium2
import zxingcpp
from playwright.sync_api import expect

from archive.curation.duplicates.merges import merge
from memorial.static_site import name_index
from tests.browser.conftest import look
from tests.factories import public_event, published
from tests.images import give_portrait, photograph
from tests.matching.test_remembered import REMEMBERED, plain, remembered_people
from tests.promises import public_outputs
from tests.promises.test_nothing_private_gets_out import (
    CONTROL,
    MARK,
    plant_in_columns,
    plant_in_records,
    rebuild_everything,
)
from tests.static_site.checks import build

MATCHES = {
    "José Łukasz Peña": ["pena JOSE", "lukasz", "Jos peñ"],
    "Ines Valderrey": ["valde", "Inés de Valderrey"],
    "Тарас Верещак": ["ВЕРЕЩАК"],
    "ليلى الحداد": ["لَيلي"],
}
SIMILAR = {
    "Ines Valderrey": ["Ines Valderey", "Ines Vladerrey", "Инес Вальдеррей", "Ines Maria Valderrey"],
    "Тарас Верещак": ["Taras Vereshchak"],
    "ليلى الحداد": ["Layla Haddad"],
    "Margaret <b>Oster": ["Peggy Oster", "مارغريت اوستر"],
}


class FileHost(SimpleHTTPRequestHandler):
    """Like most, it shows 404.html for what it does not have."""

    def send_error(self, code, *_words):
        self.send_response(code)
        self.end_headers()
        self.wfile.writelines(each.read_bytes() for each in Path(self.directory).glob("404.html"))


@contextmanager
def file_host(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(FileHost, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def found(page, root, query):
    page.goto(f"{root}/search/index.html?q={quote(query)}")
    page.wait_for_selector("#found[aria-busy=false]", state="attached")
    return page.evaluate(
        "['matches', 'similar'].map(id => [...document.querySelectorAll(`#${id} a`)].map(each => each.textContent))"
    )


def test_no_marker_reaches_a_reader_of_the_copy(open_page, source, tmp_path):
    person = plant_in_records(source)
    plant_in_columns()
    rebuild_everything()
    plant_in_columns()
    files = public_outputs.copied(tmp_path / "memorial")
    assert public_outputs.where(MARK, files) == []
    assert {f"people/{person}/index.html", "downloads/people.xlsx"} < set(public_outputs.where(CONTROL, files))

    page, responses = open_page(), []
    page.on("response", lambda each: responses.append((each.url, each.status)))
    with file_host(tmp_path) as host:
        root = f"{host}/memorial"
        assert found(page, root, MARK) == found(page, root, f"{MARK}withdrawn") == [[], []]
        assert page.get_by_text("We could not find that name.").is_visible()
        page.get_by_label("Look for a name").fill("valderrey")
        page.get_by_role("button", name="Search").click()
        page.get_by_role("link", name="Ines Valderrey").click()
        page.wait_for_url(f"{root}/people/{person}/index.html")
        assert CONTROL in page.content() and MARK not in page.content()
        assert page.evaluate("document.querySelector('.portraits img').naturalWidth") > 0
        for name in ("Names", "Events", "About", "Ask for a correction or removal"):
            page.get_by_role("link", name=name, exact=True).click()
            page.wait_for_load_state()
            assert MARK not in page.content()
    assert [each for each in responses if not each[0].startswith(root) or each[1] >= 400] == []


def test_a_copy_finds_by_place_year_age_and_event_and_says_how(open_page, source, tmp_path):
    remembered_people(source)
    build(tmp_path)
    page, root = open_page(), tmp_path.as_uri()
    assert {query: sorted(found(page, root, query)[0]) for query in REMEMBERED} == {
        query: sorted(names) for query, names in REMEMBERED.items()
    }
    found(page, root, "Maria Keld 1973")
    assert plain(page.inner_text("#understood")).endswith("the name “Maria”, the place “Keld”, the year 1973.")
    assert "found near Keld, Sorn" in page.inner_text("#matches")
    assert found(page, root, "Zebedee Valderrey")[0] == []
    assert page.locator("#partial a, #similar a").all_inner_texts() == ["María Valderrey"]
    found(page, root, "my aunt Maria of Sorn")
    assert page.locator("#partial a, #similar a").all_inner_texts() == ["María Valderrey"]
    found(page, root, "Lindqvarn")
    assert "Also written: Maud Lindqvarn" in plain(page.inner_text("#matches"))


def test_names_are_found_in_a_copy_that_is_opened_from_a_disk(open_page, source, reviewer, tmp_path, monkeypatch):
    monkeypatch.setattr(name_index, "TERMS_IN_A_SHARD", 10)
    monkeypatch.setattr(name_index, "RECORDS_IN_A_SHARD", 2)
    event = public_event(source)
    people = {name: published(source, name, event=event) for name in MATCHES | SIMILAR}
    twice = {people["Ines Valderrey"], published(source)}
    (old,) = twice - {kept := merge(reviewer, *twice)}
    build(tmp_path)
    page, root = open_page(), tmp_path.as_uri()
    for expected, place in ((MATCHES, 0), (SIMILAR, 1)):
        wanted = {query: [name] for name, queries in expected.items() for query in queries}
        assert {query: found(page, root, query)[place] for query in wanted} == wanted
    found(page, root, "harbour fire")
    assert page.locator("#events a").inner_text() == event.title
    # The check of accessibility fetches the style sheets, which the pages' policy forbids.
    page = open_page(bypass_csp=True)
    assert found(page, f"{root}/ar", "Layla Haddad") == [[], ["ليلى الحداد"]]
    look(page, "static-search")
    page.goto(f"{root}/people/{old}/index.html")
    page.wait_for_url(f"{root}/people/{kept}/index.html")


def test_a_reader_with_no_script_prints_a_sheet_and_cites_a_page_and_old_addresses_lead_on(open_page, source, tmp_path):
    facts = {"born": "1961", "died": "1994", "home": "Quay Street", "story": "She grew sweet peas. " * 150}
    person = published(source, event=public_event(source), **facts)
    give_portrait(person, source, photograph((600, 800)))
    with file_host(tmp_path) as root:
        build(tmp_path, "--url", root)
        page = open_page(java_script_enabled=False)
        for start in (f"{root}/ar", tmp_path.as_uri()):
            page.goto(f"{start}/people/{person}/index.html")
            expect(page.get_by_role("heading", level=1)).to_have_text(["Ines Valderrey"])
            page.locator("article [href$='#remembrance']").click()
            page.locator("#remembrance .marks a").first.click()
            (sheet,) = pypdfium2.PdfDocument(page.pdf(format="Letter"))
            assert "sweet peas" in sheet.get_textpage().get_text_range()
            codes = zxingcpp.read_barcodes(sheet.render(scale=3).to_pil())
            assert [each.text for each in codes] == [f"{root}/people/{person}/"]
            page.goto(f"{start}/people/{person}/index.html")
            page.locator("article [href$='#cite']").click()
            with page.expect_download() as download:
                page.get_by_role("link", name="RIS").click()
            assert download.value.suggested_filename == f"{person}.ris"
            assert "TI  - Ines Valderrey" in download.value.path().read_text()

        page = open_page()
        for old, new in {
            "es/people/{}/remembrance/index.html": "es/people/{}/index.html#remembrance",
            "unlisted/people/{}/reference.bib": "people/{}/index.html#cite",
        }.items():
            page.goto(f"{root}/{old.format(person)}", wait_until="commit")
            page.wait_for_url(f"{root}/{new.format(person)}")
            look(page, f"copy-{new.partition('#')[2]}")
