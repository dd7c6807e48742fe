import datetime
import hashlib
import io
import zipfile
from urllib.request import urlopen

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone
from selectolax.lexbor import LexborHTMLParser

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import reject
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.erasures import erase
from archive.curation.people.publication import withdraw
from archive.curation.people.relatives import relate
from archive.curation.people.tags import tag
from archive.curation.site.appearance import clear_copy
from archive.curation.site.static_copies import last_copy, note_copy
from archive.curation.sources.records import add_text
from archive.models import ArchiveSettings, Revision, Tag
from archive.public import read
from archive.values.errors import Refused
from archive.values.facts import Citation
from archive.values.subjects import About
from archive.values.types.cohorts import Household
from archive.values.types.relatives import Relative
from memorial.pages.lists import pagination
from memorial.pages.sources.references import FORMATS
from memorial.static_site import builder
from memorial.static_site.folder import Folder, opened
from tests.factories import a_relative, a_wish, add_fact, claims, draft, public_event, published, them
from tests.images import give_portrait
from tests.promises.public_outputs import copied, where
from tests.static_site.checks import broken_links, build

URL = "https://files.example/memorial"


def give_contact():
    settings = ArchiveSettings.load()
    settings.contact = "keepers@harbour.example"
    settings.save()
    Revision.advance_public()


def times(folder):
    return {each: each.stat().st_mtime_ns for each in folder.rglob("*.*") if each.is_file()}


def test_every_link_leads_to_a_file_and_wishes_are_kept(source, tmp_path, monkeypatch):
    monkeypatch.setattr(pagination, "NAMES_PER_PAGE", 4)
    give_contact()
    event = public_event(source)
    ines = published(source, event=event, died="1977", story='She wrote <a href="/admin/">this</a>.')
    quiet = published(source, "Liesl Thornaby", event=event, died="1978")
    twice = {published(source, "Pell Oster", event=event) for _ in range(2)}
    for name in ("Maud Arden", "Tom Arden"):
        published(source, name, event=event)
    (old,) = twice - {kept := merge(operator(), *twice)}
    tag(operator(), About.PERSON, [ines], "Teachers")
    Tag.objects.update(public=True)
    for person in (ines, quiet):
        give_portrait(person, source)
    for matter in ("downloads", "search-engines"):
        a_wish(a_relative(quiet), matter, False)

    assert build(tmp_path, "--url", URL)["warnings"] == []
    assert broken_links(tmp_path, URL) == []
    files = {str(each.relative_to(tmp_path)): each.read_bytes().decode(errors="replace") for each in times(tmp_path)}
    assert where("127.0.0.1", files) == where("Each day", files) == []
    assert "ar/people/page/2/index.html" in files
    assert 'She wrote &lt;a href="/admin/"&gt;' in files[f"people/{ines}/index.html"]
    assert "Teachers" in files[f"people/{ines}/index.html"]
    assert "mailto:keepers@harbour.example" in files["es/write/index.html"]
    assert f"url=../{kept}/index.html" in files[f"es/people/{old}/index.html"]

    for name in ("downloads/people.csv", "downloads/people.jsonl", "sitemap-people-1.xml"):
        assert (ines in files[name], quiet in files[name]) == (True, False)
    assert [" download=" in files[f"people/{each}/index.html"] for each in (ines, quiet)] == [True, False]
    assert {name.split("/")[0] for name in files if f"{quiet}/portraits" in name} == {"unlisted"}
    assert "Disallow: /unlisted/" in files["robots.txt"]
    naming = [name for name in where("Thornaby", files) if not name.startswith("search/")]
    assert naming and all('content="noindex"' in files[name] for name in naming)

    # The check can fail.
    (tmp_path / "about/index.html").unlink()
    assert ("index.html", "about/index.html") in broken_links(tmp_path, URL)


def test_a_person_has_one_file_in_each_language_which_holds_all_that_the_live_site_has_of_theirs(
    source, client, tmp_path
):
    ines = published(source, 'Ines "Nena" Valderrey #1', died="1977", story='She wrote id="this" and 100%.')
    build(tmp_path)
    assert sorted(str(each.relative_to(tmp_path)) for each in times(tmp_path) if ines in str(each)) == [
        f"{root}people/{ines}/index.html" for root in ("ar/", "es/", "")
    ]
    page = LexborHTMLParser((tmp_path / f"es/people/{ines}/index.html").read_bytes())
    for part in ("remembrance", "cite"):
        live = LexborHTMLParser(client.get(f"/es/people/{ines}/{part}/").text).css_first("main")
        assert page.css_first(f"main > #{part}").text().split() == live.text().split()
        assert page.css(f'article a[href="index.html#{part}"]')
    assert len(ids := [each.id for each in page.css("[id]")]) == len(set(ids))
    files = {each.attrs["download"]: urlopen(each.attrs["href"]).read() for each in page.css("a[download]")}
    assert files == {f"{ines}.{each}": client.get(f"/people/{ines}/reference.{each}").content for each in FORMATS}


def test_the_further_files_that_a_person_had_in_an_older_copy_are_removed(source, tmp_path):
    ines = published(source)
    old = [f"es/people/{ines}/cite/index.html", f"unlisted/people/{ines}/reference.ris"]
    with opened(tmp_path) as folder:
        for path in old:
            folder.put(path, b"Ines Valderrey", ines)
        folder.made(ines, "by an older release")
        folder.sweep()
    assert build(tmp_path)["removed"] == 2
    assert [(tmp_path / each).parent.exists() for each in old] == [False, False]


def test_a_relative_who_told_namesakes_apart_leaves_the_pages_of_their_household(source, tmp_path):
    names = ("Ines Valderrey", "Pell Oster", "Pell Oster")
    household = [published(source, name, household=Household("bbbbbbbbb3")) for name in names]
    liesl = published(source, "Liesl Thornaby")
    relate(operator(), household[1], Relative(liesl, "child"), Citation(source.id))
    assert f"people/{household[0]}/index.html" in where("Thornaby", copied(tmp_path))
    withdraw(operator(), them(liesl), "Her parents asked.")
    assert where("Thornaby", copied(tmp_path)) == []


def test_built_again_it_writes_what_changed_and_removes_only_its_own(source, tmp_path, monkeypatch):
    ines, liesl, maud = (published(source, name) for name in ("Ines Valderrey", "Liesl Thornaby", "Maud Arden"))
    give_portrait(liesl, source)
    (tmp_path / "CNAME").write_text("memorial.example")
    assert "no way to ask" in build(tmp_path)["warnings"][0]
    (tmp_path / f"people/{maud}/our-note.txt").write_text("Ours")
    before, tomorrow = times(tmp_path), timezone.now() + datetime.timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    assert build(tmp_path)["written"] == 0
    assert times(tmp_path) == before

    withdraw(operator(), them(liesl), "Her parents asked.")
    erase(operator(), maud, "Her son asked.")
    (lost := tmp_path / f"es/people/{ines}/index.html").unlink()
    after = copied(tmp_path)
    assert [where(trace, after) for trace in ("Thornaby", liesl, "Arden")] == [[], [], []]
    assert where(maud, after) == [f"people/{maud}", f"people/{maud}/our-note.txt"]
    assert "CNAME" in after and lost.exists()
    assert times(tmp_path)[page := tmp_path / f"people/{ines}/index.html"] == before[page]

    add_fact(ines, source, "story", "She made paper boats.")
    assert f"people/{ines}/index.html" in where("paper boats", copied(tmp_path))


def test_a_withdrawal_during_a_build_is_not_missed(source, tmp_path, monkeypatch):
    published(source)
    waiting, sweep = [published(source, "Liesl Thornaby")], Folder.sweep

    def withdraw_at_the_last_moment(folder):
        sweep(folder)
        if waiting:
            assert (tmp_path / "people" / waiting[0]).exists()
            withdraw(operator(), them(waiting.pop()), "Her parents asked.")

    monkeypatch.setattr(Folder, "sweep", withdraw_at_the_last_moment)
    files = copied(tmp_path)
    assert (waiting, where("Thornaby", files)) == ([], [])

    monkeypatch.setattr(builder, "MOST_PASSES", 1)
    monkeypatch.setattr(Folder, "sweep", lambda folder: Revision.advance_public())
    with pytest.raises(CommandError) as failure:
        call_command("build_static", tmp_path, stdout=(output := io.StringIO()), stderr=io.StringIO())
    assert failure.value.returncode == 3 and "kept changing" in output.getvalue()


def test_a_folder_knows_its_own_files_after_a_crash_and_leaves_all_others(tmp_path, monkeypatch):
    root, elsewhere = tmp_path / "copy", tmp_path / "elsewhere"
    elsewhere.mkdir()
    with pytest.raises(IsADirectoryError), opened(root) as folder:
        folder.put("people/a/index.html", b"Liesl")
        folder.put("b.txt", b"")
        (root / "b.txt").mkdir()
        folder.sweep()
    assert (root / "people/a/index.html").exists()
    (root / "b.txt").rmdir()
    (root / "robots.txt").write_text("Theirs")
    (root / "events").symlink_to(elsewhere)
    with opened(root) as folder:
        folder.put("robots.txt", b"Ours")
        folder.put("events/index.html", b"Ours")
        folder.sweep()
    assert folder.in_the_way == {"robots.txt", "events/index.html"}
    assert (root / "robots.txt").read_text() == "Theirs"
    assert not (root / "people").exists() and not list(elsewhere.iterdir())


def test_a_folder_or_an_address_that_will_not_do_is_refused(db, tmp_path, settings):
    (tmp_path / "index.html").write_text("An older copy")
    for arguments, why in [
        ([tmp_path], "no record of"),
        ([tmp_path / "index.html"], "is a file"),
        ([settings.MEMORIAL_HOME], "private data"),
        ([tmp_path / "new", "--url", "memorial.example"], "in full"),
    ]:
        with pytest.raises(CommandError, match=why):
            build(*arguments)
    assert [each.name for each in tmp_path.iterdir()] == ["index.html"]
    with opened(tmp_path / "new"), pytest.raises(CommandError, match="Another copy"):
        build(tmp_path / "new")


@pytest.mark.parametrize(
    "name", ["memorial-20260503-020000.zip", "removals-0a1b.jsonl", "before-upgrade-20260503.dump", "archive.sqlite3"]
)
def test_a_folder_whose_upload_would_publish_a_backup_is_refused(db, tmp_path, name):
    (tmp_path / name).write_text("Private")
    with pytest.raises(CommandError, match="its backups"):
        build(tmp_path)
    assert [each.name for each in tmp_path.iterdir()] == [name]


def test_an_administrator_downloads_it_and_the_desk_says_when_to_replace_it(source, administrator, client):
    liesl = published(source, "Liesl Thornaby")
    client.force_login(administrator)
    assert "first fill in" in client.post("/admin/keeping/static-copy/").text
    give_contact()
    response = client.post("/admin/keeping/static-copy/", {"url": URL})
    with zipfile.ZipFile(io.BytesIO(response.getvalue())) as packed:
        assert f"{URL}/people/{liesl}/".encode() in packed.read(f"people/{liesl}/index.html")
        assert [each for each in packed.namelist() if each.startswith(".")] == []
    assert URL not in client.get(f"/people/{liesl}/").text

    def desk():
        text = client.get("/admin/").text
        return [each for each in ("Up to date", "Out of date", "it may still show them") if each in text]

    assert desk() == ["Up to date"]
    published(source)
    assert desk() == ["Out of date"]
    withdraw(administrator, them(liesl), "Her parents asked.")
    assert desk() == ["it may still show them"]


def test_the_desk_warns_that_a_copy_made_by_hand_shows_a_fact_that_was_rejected(source, administrator):
    story = add_fact(published(source), source, "story", "She kept a diary.")
    note_copy(administrator, read.latest_revision(), 0)
    reject(administrator, claims(story), "That was someone else.")
    assert last_copy().shows_too_much


def test_a_cleared_copy_is_in_a_zip_for_as_long_as_it_is_offered(source, reviewer, tmp_path):
    page = b"<script>alert(1)</script>A vigil was held."
    add_text(reviewer, source.id, "A vigil was held.", io.BytesIO(page), "page.html")
    published(source)
    clear_copy(reviewer, source.id, hashlib.sha256(page).hexdigest(), "It is ours.")
    build(tmp_path)
    with zipfile.ZipFile(path := tmp_path / f"unlisted/sources/{source.id}/copy.zip") as packed:
        assert packed.read(f"{source.id}.html") == page
    draft(source, "Tove")
    assert (build(tmp_path)["removed"], path.exists()) == (1, False)


def test_a_portrait_that_could_not_be_read_while_the_archive_changed_is_tried_again(source, tmp_path, monkeypatch):
    give_portrait(published(source), source)

    def unreadable_for_this_pass(*_asked):
        Revision.advance_public()
        raise Refused("The bucket does not answer.")

    def catch_up():
        monkeypatch.setattr(read, "portrait_image", readers.pop(0))

    readers = [unreadable_for_this_pass, read.portrait_image]
    assert builder.build(tmp_path, catch_up, URL).settled
    assert broken_links(tmp_path, URL) == []
