import hashlib
import io
import json

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.erasures import erase
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.publication import withdraw
from archive.curation.site.appearance import clear_copy
from archive.curation.sources.records import SourceDetails, add_source, add_text, retract_source
from archive.values.errors import Refused
from archive.values.types.dates import Date
from archive.values.wishes import Matter
from memorial.pages.sources.references import FORMATS, Work
from tests.factories import a_relative, a_wish, add_fact, an_event, draft, them
from tests.pages.factories import published
from tests.pages.test_pages import words

CUTTING = b"<script>Ines was lost, says Corvin Marrowgate.</script>"
HASH = hashlib.sha256(CUTTING).hexdigest()


@pytest.fixture
def ines(source, reviewer):
    add_text(reviewer, source.id, CUTTING.decode(), io.BytesIO(CUTTING), "From Dorrit.html")
    return published(source, born="1961", event=an_event())


def test_a_sources_page_gives_what_it_says_of_each_person_and_where_it_came_from(client, source, ines, reviewer):
    reprint = add_source(reviewer, SourceDetails("Reprint", derives_from_id=source.id))
    add_fact(ines, reprint, "born", "March 1961")
    assert "Ines Valderrey Name · What happened: Died · Event · Born: 1961" in words(
        client.get(f"/sources/{source.id}/")
    )
    assert "Copied from Report of the inquiry" in words(client.get(f"/sources/{reprint.id}/"))


def test_a_sources_page_tells_search_engines_its_own_address(client, source, ines, settings):
    address = f"/sources/{source.id}/"
    assert f'<link rel="canonical" href="{settings.MEMORIAL_URL}{address}">' in client.get(address).text


def test_an_original_that_is_not_public_is_not_named(client, administrator):
    secret = add_source(administrator, SourceDetails("Interview with Dorrit", confidential=True))
    published(secret, "Pell")
    published(copy := add_source(administrator, SourceDetails("Reprint", derives_from_id=secret.id)))
    response = client.get(f"/sources/{copy.id}/")
    assert ("Copied from Another source" in words(response), secret.id in response.text) == (True, False)


def test_a_stored_copy_is_private_until_a_reviewer_clears_it_and_is_then_an_attachment(
    client, source, ines, as_reviewer
):
    page, copy = f"/sources/{source.id}/", f"/sources/{source.id}/copy"
    assert f"Held by the archive, and not public Fingerprint {HASH}" in words(client.get(page))
    assert "Give a reason" in as_reviewer.submit("source_clear", source.id, file=HASH).text
    assert client.get(copy).status_code == 404
    as_reviewer.submit("source_clear", source.id, file=HASH, reason="It is ours.")
    assert copy in client.get(page).text
    response = client.get(copy)
    assert (response.getvalue(), response["Content-Type"]) == (CUTTING, "application/octet-stream")
    assert response["Content-Disposition"] == f'attachment; filename="{source.id}.html"'
    as_reviewer.submit("source_clear", source.id, file="")
    assert client.get(copy).status_code == 404


@pytest.mark.parametrize("change", ["withdrawal", "draft", "erasure", "protected name"])
def test_a_cleared_copy_is_kept_back_once_it_could_tell_what_the_pages_do_not(client, source, ines, reviewer, change):
    other = published(source, "Pell")
    clear_copy(reviewer, source.id, HASH, "It is ours.")
    assert client.get(f"/sources/{source.id}/copy").getvalue() == CUTTING
    if change == "withdrawal":
        withdraw(reviewer, them(other), "The family asked.")
    elif change == "erasure":
        erase(operator(), other, "The family asked.")
    elif change == "draft":
        draft(source, "Tove")
    else:
        protect_names(reviewer, an_event().id, ["Corvin Marrowgate"])
    assert client.get(f"/sources/{source.id}/copy").status_code == 404


def test_only_a_sources_own_file_can_be_cleared(ines, other_source, reviewer):
    with pytest.raises(Refused, match="not one of this source’s copies"):
        clear_copy(reviewer, other_source.id, HASH, "It is ours.")


def test_a_retracted_source_says_so_without_its_title_or_the_reason(client, source, other_source, ines, reviewer):
    for each in (source, other_source):
        retract_source(reviewer, each.id, "Forged.")
    response = client.get(f"/sources/{source.id}/")
    assert (response.status_code, "This source was retracted" in response.text) == (410, True)
    assert source.title not in response.text
    assert "Forged" not in response.text
    assert client.get(f"/sources/{other_source.id}/").status_code == 404


def test_a_page_and_a_source_can_be_cited_in_each_format(client, reviewer, settings):
    details = SourceDetails("Loss & 100% {of} it", "book", "Harbour Authority", "Quay Press", Date.parse("1995-06"))
    person = published(book := add_source(reviewer, details))
    url = f"{settings.MEMORIAL_URL}/sources/{book.id}/"
    text, ris, bib, csl = (client.get(f"/sources/{book.id}/reference.{each}").text for each in FORMATS)
    assert text == f"Harbour Authority. Loss & 100% {{of}} it. Quay Press. June 1995. {url}\n"
    assert ris.split("\r\n") == [
        *("TY  - BOOK", "AU  - Harbour Authority", "TI  - Loss & 100% {of} it", "PB  - Quay Press", "PY  - 1995"),
        *("DA  - 1995/06//", f"UR  - {url}", "ER  - ", ""),
    ]
    assert r"title = {{Loss \& 100\% \textbraceleft{}of\textbraceright{} it}}," in bib
    assert json.loads(csl)[0]["issued"] == {"date-parts": [[1995, 6]]}
    assert "Ines Valderrey. Memorial. Last reviewed" in words(client.get(f"/people/{person}/cite/"))
    assert client.get(f"/people/{person}/reference.exe").status_code == 404


@pytest.mark.parametrize(("date", "issued"), [("", None), ("1995~", {"literal": "about 1995"})])
def test_a_reference_never_makes_a_date_more_certain_than_it_is(date, issued):
    work = Work("id", "A cutting", "https://example.org/", "news", date=date)
    assert json.loads(FORMATS["json"][2](work))[0].get("issued") == issued
    assert ("PY" in FORMATS["ris"][2](work), "year" in FORMATS["bib"][2](work)) == (False, False)


def test_a_cleared_copy_is_kept_back_for_a_wish_that_was_stated_on_a_merged_record(client, source, other_source, ines):
    again = published(other_source, born="1961")
    assert merge(operator(), ines, again) == ines
    clear_copy(operator(), source.id, HASH, "It is ours.")
    assert client.get(f"/sources/{source.id}/copy").getvalue() == CUTTING
    a_wish(a_relative(again), Matter.BORN, False)
    assert client.get(f"/sources/{source.id}/copy").status_code == 404
