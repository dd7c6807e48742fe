import datetime
import io
import json
import random
import zipfile

import bagit
import pytest

from archive.curation.accounts.setup import operator
from archive.curation.duplicates.merge_undo import unmerge
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.erasures import erase
from archive.curation.events.records import withdraw_events
from archive.curation.people.publication import reinstate, withdraw
from archive.curation.people.safeguards import lift_holds, place_hold
from archive.curation.sources.records import SourceDetails, add_source
from archive.example import ensure_example
from archive.models import Event, Hold, PublicPerson, Role, Source, StoredFile, Tombstone, Upkeep, User, Victim
from archive.preservation.backups import contents
from archive.preservation.backups.bags import BagWriter, open_bag
from archive.preservation.backups.tables import backed_up_models
from archive.preservation.files import stored_files
from archive.values.errors import Refused
from archive.values.wishes import Matter
from tests.admin.conftest import Moderator
from tests.conftest import PASSWORD, make_user
from tests.factories import a_relative, a_wish, an_event, published, them
from tests.images import give_portrait
from tests.importing.lists import imported

from .test_verifying import elsewhere, run

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("home")]


def everything():
    """A restore is itself noted, and gives a new public revision."""
    models = (each for each in backed_up_models() if each.__name__ not in ("Upkeep", "Revision"))
    return {each._meta.label: list(each._base_manager.order_by("pk").values()) for each in models}


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def rezip(path, contents):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in contents.items():
            archive.writestr(f"memorial-backup/{name}", data)


def rebag(path, name, change):
    """Change a file, and give the bag manifests that match."""
    contents = {key[5:]: data for key, data in members(path).items() if key.startswith("data/")}
    contents[name] = change(contents[name])
    with zipfile.ZipFile(path, "w") as archive:
        bag = BagWriter(archive)
        for key, data in contents.items():
            bag.add(key, [data])
        bag.finish({})


def test_everything_comes_back_and_the_archive_carries_on(backup, start_afresh, client, settings, reviewer):
    ensure_example()
    imported('name,note\nمريم عوستر,"A line\u2028and \\N, a\ttab"')
    before, pages = everything(), client.get("/api/v1/people/").json()
    secret, stamp = settings.SECRET_KEY, client.get("/people/")["ETag"]
    assert run("backup", backup)[0] == 0
    start_afresh()
    settings.SECRET_KEY = "another"
    assert run("restore", backup, "--open")[0] == 0
    assert everything() == before
    assert client.get("/api/v1/people/").json() == pages
    assert client.get("/people/")["ETag"] != stamp
    assert (settings.MEMORIAL_HOME / "secret").read_text().strip() == secret
    assert run("verify")[0] == 0
    assert client.login(username="remy", password=PASSWORD)
    assert published(add_source(make_user("new", Role.REVIEWER), SourceDetails("Later")))


def test_the_bag_is_valid_to_another_program_and_restores_unpacked(backup, source, tmp_path, start_afresh):
    give_portrait(published(source), source)
    run("backup", backup)
    assert backup.stat().st_mode & 0o077 == 0
    with zipfile.ZipFile(backup) as archive:
        archive.extractall(tmp_path / "unpacked")
    bagit.Bag(str(tmp_path / "unpacked/memorial-backup")).validate()
    start_afresh()
    assert run("restore", tmp_path / "unpacked")[1]["people"] == 1


def test_a_backup_is_of_one_moment_and_keeps_no_writer_waiting(backup, source, monkeypatch, start_afresh):
    first, real = published(source), contents.columns_of

    def interrupted(model):
        if model.__name__ == "Claim":
            elsewhere(lambda: published(source, "Mara Oster"))
        return real(model)

    monkeypatch.setattr(contents, "columns_of", interrupted)
    run("backup", backup)
    assert Victim.objects.count() == 2
    start_afresh()
    run("restore", backup)
    assert list(Victim.objects.values_list("id", flat=True)) == [first]


def test_a_file_discarded_during_a_backup_is_not_taken_for_a_lost_one(backup, monkeypatch):
    stored, real = stored_files.store(io.BytesIO(b"one"), operator()), contents._add_file
    monkeypatch.setattr(contents, "_add_file", lambda *given: stored_files.discard(stored) or real(*given))
    status, report = run("backup", backup)
    assert (status, report["files"]) == (0, 0)


def test_a_damaged_backup_is_refused_and_nothing_is_changed(backup, source, start_afresh, settings):
    give_portrait(published(source), source)
    run("backup", backup)
    whole, inside = backup.read_bytes(), members(backup)
    picture, claims = next(name for name in inside if "/files/" in name), "tables/archive.claim.jsonl"
    start_afresh()
    make_user("first", Role.ADMINISTRATOR), operator()
    before = everything()
    for damage, cause in (
        (lambda: backup.write_bytes(whole[:-200]), "cut short"),
        (lambda: rezip(backup, {"notes.txt": b""}), "not a backup"),
        (lambda: rezip(backup, inside | {picture: b"other"}), "does not match"),
        (lambda: rezip(backup, {k: v for k, v in inside.items() if k != picture}), "is missing"),
        (lambda: rezip(backup, inside | {"data/../../more": b""}), "not in its manifest"),
        (lambda: rezip(backup, inside | {"manifest-sha256.txt": b""}), "does not match"),
        (lambda: rebag(backup, picture[5:], lambda data: b"other"), "is missing"),
        (lambda: rebag(backup, claims, lambda data: data.partition(b"\n")[2]), "number of rows"),
        (lambda: rebag(backup, claims, lambda data: b"[]\n" + data), "cannot be read"),
        (lambda: rebag(backup, claims, lambda data: data.replace(b"accepted", b"unheard")), "will not take"),
        (lambda: rebag(backup, claims, lambda data: data.replace(source.id.encode(), b"nowhere")), "refer to others"),
        (lambda: rebag(backup, "archive.json", lambda data: data.replace(b"0001_", b"9001_")), "newer release"),
        (lambda: rebag(backup, "archive.json", lambda data: b'{"format": 2}'), "newer release"),
    ):
        backup.write_bytes(whole)
        damage()
        status, message = run("restore", backup)
        assert (status, cause in message, everything() == before) == (1, True, True), message
        assert list(settings.MEMORIAL_HOME.glob("files/*/*")) == []


def test_a_flipped_byte_is_refused_unless_it_changes_nothing_inside(backup, source):
    run("backup", backup)
    whole, chance, refused = backup.read_bytes(), random.Random(1), 0
    with open_bag(backup) as bag:
        hashes = bag.hashes
    for _ in range(150):
        (data := bytearray(whole))[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        backup.write_bytes(data)
        try:
            with open_bag(backup) as bag:
                assert bag.hashes == hashes
        except Refused:
            refused += 1
    assert refused > 50


def test_an_archive_that_holds_records_is_refused(backup, source):
    run("backup", backup)
    status, message = run("restore", backup)
    assert (status, "already holds records" in message) == (1, True)


def test_a_backup_replaces_only_another_backup(backup, tmp_path):
    assert run("backup", backup)[0] == run("backup", backup)[0] == 0
    (other := tmp_path / "archive.sqlite3").write_text("Precious")
    assert (run("backup", other)[0], other.read_text()) == (1, "Precious")
    (killed := tmp_path / "memorial-20200101-000000.zip.partial").touch()
    assert run("backup", tmp_path)[1]["file"].startswith(f"{tmp_path}/memorial-2")
    assert not killed.exists()
    assert "does not exist" in run("backup", f"{tmp_path}/nightly/")[1]


def test_lost_files_do_not_stop_a_backup_and_an_earlier_one_puts_them_back(backup, home, tmp_path, start_afresh):
    lost, rotten = (stored_files.store(io.BytesIO(data), operator()).pk for data in (b"one", b"two"))
    run("backup", backup)
    (home / "files" / stored_files.name_of(lost)).unlink()
    (home / "files" / stored_files.name_of(rotten)).write_bytes(b"twO")
    status, report = run("backup", later := tmp_path / "later.zip")
    assert (status, set(report["unsound_files"])) == (3, {lost, rotten})
    start_afresh()
    assert (run("restore", later)[0], StoredFile.objects.count(), run("verify")[0]) == (3, 2, 3)
    assert run("restore", backup, "--files-only") == (0, {"files": 2, "unsound_files": []})
    assert run("verify")[0] == 0


@pytest.mark.parametrize("told_by", ["the list", "a later backup", "the list, afterwards"])
def test_later_withdrawals_are_made_again(backup, source, home, tmp_path, start_afresh, client, told_by):
    event = an_event(source)
    gone, returned, stays = (published(source, name, event=event) for name in ("Ines", "Mara", "Pell"))
    withdraw(operator(), them(returned), "A mistake")
    reinstate(operator(), returned, "It was a mistake")
    run("backup", backup)
    with (home / "removals.jsonl").open("ab") as list_:
        list_.write(b'{"what":"withd')  # A line that a kill cut short.
    withdraw(operator(), them(gone), "Her sister Odile asked")
    withdraw_events(operator(), Event.objects.all(), "Not yet")
    run("backup", later := tmp_path / "later.zip")
    assert b"Odile" not in (home / "removals.jsonl").read_bytes()
    next(tmp_path.glob("removals-*")).unlink()
    start_afresh()
    removals = ["--removals", later if told_by == "a later backup" else home / "removals.jsonl"]
    if told_by == "the list, afterwards":
        run("restore", backup)
        assert client.get(f"/people/{gone}/").status_code == 503
    else:
        removals.insert(0, backup)
    assert run("restore", *removals)[1]["withdrawn"] == 2
    assert [client.get(f"/people/{each}/").status_code for each in (gone, returned, stays)] == [410, 200, 200]
    assert client.get(f"/events/{event.id}/").status_code == 410
    assert run("verify")[0] == 0


def test_some_other_file_is_not_taken_for_a_list_of_removals(backup, tmp_path):
    run("backup", backup)
    (wrong := tmp_path / "names.csv").write_text("name\nMara Oster\n")
    assert "neither a list" in run("restore", backup, "--removals", wrong)[1]
    (tmp_path / "secret").touch()  # A data folder that has had no need of a list.
    assert run("restore", backup, "--removals", tmp_path)[0] == 0


def test_an_administrator_downloads_a_backup_with_their_password(as_administrator, source, home, backup):
    published(source)
    assert "None yet" in as_administrator.text("index")
    assert "not your password" in as_administrator.submit("backup", password="wrong").text
    backup.write_bytes(as_administrator.submit("backup", password=PASSWORD).getvalue())
    with open_bag(backup) as bag, bag.open("tables/archive.source.jsonl") as table:
        assert json.loads(table.read())["title"] == Source.objects.get().title
    assert list(home.iterdir()) == [], "no copy is left on the server"
    assert "by Ada" in as_administrator.text("index")
    assert "Time for another" not in as_administrator.text("index")
    Upkeep.objects.update(at=Upkeep.objects.get().at - datetime.timedelta(days=8))
    assert "Time for another" in as_administrator.text("index")


def test_a_backup_is_no_way_round_confidentiality(administrator):
    User.objects.update(sees_confidential=False)
    assert "confidential source" in Moderator(administrator).submit("backup", password=PASSWORD).text


@pytest.mark.parametrize("told_by", ["its own list", "a later backup"])
def test_later_erasures_holds_and_take_downs_are_made_again(
    backup, source, home, tmp_path, start_afresh, client, settings, told_by
):
    erased, held, taken_down, freed = (
        published(source, f"{name} Oster") for name in ("Quillon", "Mara", "Pell", "Una")
    )
    give_portrait(erased, source)
    place_hold(operator(), them(freed), "A doubt")
    lift_holds(operator(), Hold.objects.all(), "Settled")
    run("backup", backup)
    erase(operator(), erased, "Asked")
    place_hold(operator(), them(held), "An objection")
    a_wish(a_relative(taken_down), Matter.PAGE, False)
    run("backup", later := tmp_path / "later.zip")
    next(tmp_path.glob("removals-*")).unlink()
    start_afresh()
    if told_by == "its own list":
        settings.MEMORIAL_HOME = home
    status, report = run("restore", backup, *(["--removals", later] if told_by == "a later backup" else []))
    assert (status, report["erased"]) == (0, 1)
    statuses = [client.get(f"/people/{each}/").status_code for each in (erased, held, taken_down, freed)]
    assert statuses == [410, 410, 410, 200]
    assert "Quillon" not in str(everything())
    assert (Tombstone.objects.get().id, list(settings.MEMORIAL_HOME.glob("files/*/*"))) == (erased, [])
    assert run("restore", "--removals", later)[1] == {"withdrawn": 0, "erased": 0}
    assert run("verify")[0] == 0


@pytest.mark.parametrize("told_by", ["the list", "a later backup"])
def test_later_removals_reach_the_right_people_across_merges(backup, source, home, tmp_path, start_afresh, told_by):
    def pair(name):
        return [published(source, name) for _ in range(2)]

    held, namesakes, freed = pair("Mara Oster"), pair("Quillon Arden"), pair("Una Pell")
    (other,) = set(namesakes) - {erased := merge(operator(), *namesakes)}
    place_hold(operator(), them(back := merge(operator(), *freed)), "A doubt")
    lift_holds(operator(), Hold.objects.all(), "Settled")
    run("backup", backup)
    # In the backup these are two people, and the hold is recorded on one.
    place_hold(operator(), them(merge(operator(), *held)), "An objection")
    # In the backup these are one person, and only one is to be erased.
    unmerge(operator(), other, "They were cousins")
    erase(operator(), erased, "Asked")
    run("backup", later := tmp_path / "later.zip")
    next(tmp_path.glob("removals-*")).unlink()
    start_afresh()
    assert run("restore", backup, "--removals", home if told_by == "the list" else later)[1]["erased"] == 1
    assert set(PublicPerson.objects.values_list("id", flat=True)) == {other, back}
    assert run("restore", "--removals", home)[1] == {"withdrawn": 0, "erased": 0}
    assert run("verify")[0] == 0
