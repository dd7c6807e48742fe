"""The table of people: filters on any field, chosen columns, saved views, and a bulk edit from it."""

import io

import openpyxl
import pytest
from django.urls import reverse

from archive.admin.bulk_edits import views as edit_views
from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import dispute, reject
from archive.curation.claims.visibility import set_shown
from archive.curation.duplicates.merges import merge
from archive.curation.sources.records import SourceDetails, add_source, retract_source
from archive.models import Import, SavedView, Source
from archive.tasks import run_due
from archive.values.types.base import NOT_KNOWN
from tests.factories import add_claim, add_fact, an_event, claims, draft, published, shown
from tests.markup import figures, input_values, texts


def first_names(client, query):
    page = client.get(f"/admin/people/?{query}", follow=True)
    return " ".join(each.name.split()[0] for each in page.context["people"])


def test_each_filter_finds_its_people(as_contributor, source, other_source):
    reprint = add_source(operator(), SourceDetails("A reprint", derives_from_id=source.id))
    again = add_source(operator(), SourceDetails("Its reprint", derives_from_id=reprint.id))
    ana = draft(source, "Ana Oster", born="14 March 1950", home="Ávila (north)", age="27", event=an_event())
    add_fact(ana, again, "born", "1950")
    bel = draft(source, "Bel Oster", born="1955", sex="female")
    dispute(operator(), claims(add_claim(bel, other_source, "born", "1965")))
    draft(source, "Cai Oster", "missing", born=NOT_KNOWN, age="9 months")
    reject(operator(), claims(add_claim(draft(source, "Dov Oster"), source, "born", "1950")), "Wrong")
    add_claim(
        eli := draft(source, "Eli Oster"), gone := add_source(operator(), SourceDetails("A hoax")), "born", "1950"
    )
    retract_source(operator(), gone.id, "A hoax")
    merge(operator(), eli, draft(other_source, "Eli Oster", home="100% Averil"))
    expected = {
        "has:born=1": "Ana Bel",
        "lacks:born=1": "Cai Dov Eli",
        "unknown:born=1": "Cai",
        "lacks:born=1&lacks:home=1&is:outcome=died": "Dov",
        "is:born=1950": "Ana",
        "is:born=May 1950": "",
        "is:sex=Female": "Bel",
        "is:home=ávila (NORTH)": "Ana",
        "contains:home=ÁVI": "Ana",
        "contains:home=%25": "Eli",
        "contains:event=Harbour": "Ana",
        "between:born=1951~~1960": "Bel",
        "between:born=~~1950": "Ana",
        "between:age=0~~17": "Cai",
        "disputed:born=1": "Bel",
        "disputed:any=1": "Bel",
        "one-source:born=1": "Ana",
        "one-source:name=1": "Ana Bel Cai Dov",
        "one-source:home=1": "Ana Eli",
        "field=born&test=between&value=1960&to=&q=Oster": "Bel",
    }
    assert {query: first_names(as_contributor, query) for query in expected} == expected


@pytest.mark.parametrize(
    "query", ["is:born=soon", "between:home=a~~b", "between:born=1960~~1950", "has:nothing=1", "has:any=1", "test=x"]
)
def test_a_filter_that_makes_no_sense_says_why_and_never_widens_an_action(as_reviewer, source, query):
    draft(source)
    assert texts(as_reviewer.get(f"/admin/people/?{query}").text, "[role=alert]")
    if ":" in query:
        assert first_names(as_reviewer, query) == ""
        assert as_reviewer.post(reverse("admin:bulk_edit_prepare"), dict([query.split("=")])).status_code == 409


def test_neither_a_filter_nor_a_cell_tells_what_a_confidential_source_said_in_private(
    as_reviewer, as_administrator, source
):
    person, secret = draft(source), add_source(operator(), SourceDetails("A witness", confidential=True))
    add_fact(person, secret, "cause", "Told in confidence")
    set_shown(operator(), claims(add_fact(person, source, "born", "1950")), False)
    add_fact(person, secret, "born", "March 1950")
    for query in ("contains:cause=confidence", "is:born=March 1950"):
        assert (first_names(as_reviewer, query), first_names(as_administrator, query)) == ("", "Ines")
    cells = [
        texts(client.text("people", columns="born,cause"), "tbody td bdi") for client in (as_reviewer, as_administrator)
    ]
    assert cells == [["1950"], ["March 1950", "Told in confidence"]]


def test_a_view_is_saved_for_its_owner_or_shared(as_contributor, as_reviewer, as_administrator, source):
    draft(source, home="Averil")
    for name, more in (("Mine", {}), ("Ours", {"shared": "on"})):
        page = as_contributor.post(
            f"/admin/views/save/?lacks:born=1&columns=home,{name}", {"name": name, **more}, follow=True
        )
    assert texts(page.text, "h1") == ["Ours"] and texts(page.text, "tbody td bdi") == ["Averil"]
    assert texts(as_reviewer.text("people"), "[aria-label='Saved views'] a") == ["Ours"]
    mine, ours = (reverse("admin:view_delete", args=[each.pk]) for each in SavedView.objects.order_by("name"))
    assert [as_reviewer.post(each).status_code for each in (mine, ours)] == [404, 403]
    assert (as_administrator.post(ours).status_code, as_contributor.post(mine).status_code) == (302, 302)
    assert not SavedView.objects.exists()


def test_the_spreadsheet_has_the_ticked_people_and_a_column_for_each_filter(as_contributor, source):
    person, _other = draft(source), draft(source, "Tam Reedling")
    sent = {"person": person, "columns": "age", "lacks:home": "1"}
    file = as_contributor.post(reverse("admin:people_spreadsheet"), sent).getvalue()
    header, row = openpyxl.load_workbook(io.BytesIO(file))["People"].values
    assert header == ("id", "version", "name", "age", "home", "locator") and row[0] == person


def test_a_bulk_edit_does_only_what_was_previewed_and_is_undone(as_reviewer, source, monkeypatch):
    monkeypatch.setattr(edit_views, "AT_ONCE", 1)
    people = [published(source, name, born="1950") for name in ("Ines Valderrey", "Tam Reedling")]
    published(source, "Mara Oster")
    page = as_reviewer.post(reverse("admin:bulk_edit_prepare"), {"has:born": "1"}, follow=True)
    url = as_reviewer.post(page.wsgi_request.path, {"field": "born", "operation": "correct"}).url
    form = {"fact-value": "1951", "how": "new", "title": "Parish register", "reason": "Misread"}
    page = as_reviewer.post(url, form)
    assert texts(page.text, "#preview h3.help") == ["Will be corrected: 2"]
    form |= {name: input_values(page.text, name)[0] for name in ("previewed", "foreseen")} | {"confirm": "1"}
    assert "You changed the form" in as_reviewer.post(url, form | {"fact-value": "1952"}).text
    assert not Import.objects.exists() and Source.objects.count() == 1
    assert "1 of 2" in as_reviewer.post(url, form, follow=True).text
    while run_due():
        pass
    assert [shown(each, "born") for each in people] == [["1951"]] * 2
    assert figures(as_reviewer.text("import", 1))["Changed"] == "2"
    assert figures(as_reviewer.text("import_undo", 1))["Public pages that will change"] == "2"
    as_reviewer.submit("import_undo", 1)
    while run_due():
        pass
    assert [shown(each, "born") for each in people] == [["1950"]] * 2
