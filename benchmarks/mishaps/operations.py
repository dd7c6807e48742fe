"""Each kind of write that a mishap can strike, with a way to tell that its work is done."""

import hashlib
import io
import secrets
import shutil
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from archive.curation.accounts.setup import operator
from archive.curation.bulk_edits.changes import Edit, Operation
from archive.curation.bulk_edits.edits import begin_edit, choose
from archive.curation.claims.proposals import Says, propose
from archive.curation.claims.reviews import accept
from archive.curation.duplicates.merge_undo import unmerge
from archive.curation.duplicates.merges import merge
from archive.curation.events.records import add_event
from archive.curation.families import contacts
from archive.curation.families.submissions import Post, receive
from archive.curation.families.wishes import state_wishes
from archive.curation.media.portraits import add_portrait
from archive.curation.people import bulk_reviews
from archive.curation.people.safeguards import place_hold
from archive.curation.sources.records import retract_source
from archive.db.bulk import id_list
from archive.importing import runner
from archive.importing.background import import_some
from archive.importing.mapping.request import Request
from archive.importing.preview import ListFile, make_plan
from archive.models import Basis, Claim, OwnField, Source, Victim
from archive.preservation.images.decoder import decode_picture
from archive.preservation.images.uploads import Picture
from archive.values.facts import Citation
from archive.values.subjects import About, Subject
from archive.values.types.dates import Date
from archive.values.types.portraits import ADULT, Caption
from archive.values.wishes import Matter
from memorial.server.copy_settings import WORKSHOP, CopySettings
from memorial.static_site.destination.base import MARKER
from memorial.static_site.destination.updater import bring_up_to_date

from .archives import Archive, Work

OLD_RELEASE = Path(__file__).resolve().parents[2] / "tests/upgrades/0.1.0/archive.zip"
_CORRECTED = "1994"  # Later than any date in a list.


@dataclass
class Step:
    work: Work
    is_done: Callable[[], bool]  # True once the work has reported success.
    lasts: bool = True  # And for ever after.
    elsewhere: Archive | None = None  # Where it is done, if not in the archive of the trial.
    serves: bool = False  # It goes on until it is stopped.
    erases: bool = False  # When it is cut short, `verify` may say that an erasure is unfinished.


def _people_of(archive: Archive, title: str) -> set[str]:
    rows = "archive_importrow r JOIN archive_import i ON i.id = r.batch_id JOIN archive_source s ON s.id = i.source_id"
    return set(archive.column(f"SELECT r.victim_id FROM {rows} WHERE s.title = '{title}'"))


def _imported(archive: Archive) -> tuple[int, str, set[str]]:
    """The number, title and people of a further list."""
    path, title = archive.new_list()
    archive.must(["import_list", path, "--source", title])
    return archive.column("SELECT max(id) FROM archive_import")[0], title, _people_of(archive, title)


def _are_public(archive: Archive, people: set[str]) -> bool:
    return people - archive.taken <= set(archive.column("SELECT id FROM archive_publicperson"))


def _is_down(archive: Archive, person: str) -> bool:
    logged = (log := archive.home / "removals.jsonl").exists() and person in log.read_text()
    return logged and not archive.has(f"publicperson WHERE id = '{person}'")


def _told_of(archive: Archive, name: str) -> str:
    """Gives someone a story that holds this name, and returns their id."""

    def tell() -> None:
        story = OwnField.registry().get(About.PERSON, "story").kind.read(f"She sang with {name} on Sundays.")
        says = Says("story", story, Citation(Claim.objects.filter(victim=person)[0].source_id))
        accept(operator(), Claim.objects.filter(id__in=propose(operator(), [(Subject.person(person), says)])))

    person = archive.someone()
    archive.must(tell)
    return person


def _withholds(archive: Archive, person: str, name: str) -> bool:
    return archive.has(f"publicperson WHERE id = '{person}' AND document NOT LIKE '%{name}%'")


def importing(archive: Archive) -> Step:
    path, title = archive.new_list()
    return Step(["import_list", path, "--source", title], lambda: len(_people_of(archive, title)) == archive.people)


def undoing(archive: Archive) -> Step:
    number, _title, people = _imported(archive)
    return Step(
        ["undo_import", number],
        lambda: (
            archive.has(f"import WHERE id = {number} AND undone_at IS NOT NULL")
            and people.isdisjoint(archive.column("SELECT id FROM archive_victim"))
        ),
    )


def reviewing(archive: Archive) -> Step:
    number, _title, _people = _imported(archive)
    return Step(
        lambda: accept(operator(), Claim.objects.filter(batch=number)),
        lambda: archive.column(f"SELECT DISTINCT state FROM archive_claim WHERE batch_id = {number}") == ["accepted"],
    )


def publishing(archive: Archive) -> Step:
    number, _title, people = _imported(archive)
    return Step(["publish", "--import", number, "--basis", "public-record"], lambda: _are_public(archive, people))


def _begin_edit(archive: Archive) -> tuple[int, set[str]]:
    """A correction of the date of death of everyone in a further list, who are published. Gives its number and them."""

    def begin() -> None:
        cited, date = Citation(Source.objects.get(title=title).id), Date.parse(_CORRECTED).store()
        chosen = choose(operator(), Victim.objects.filter(id__in=id_list(people)))
        print(begin_edit(operator(), chosen.pk, Edit(Operation.CORRECT, "died", cited, "The register", date)).pk)

    number, title, people = _imported(archive)
    archive.must(["publish", "--import", number, "--basis", "public-record"])
    archive.taken |= people
    return int(archive.must(begin).output), people


def _work_as_the_server_does() -> None:
    while import_some():
        pass


def _dates_of_death(archive: Archive, people: set[str]) -> list[str]:
    """Every one that is not set aside, with its state."""
    standing = "archive_claim WHERE field = 'died' AND state NOT IN ('superseded', 'rejected')"
    found = archive.column(f"SELECT victim_id || ' ' || value || ' ' || state FROM {standing}")
    return sorted(each for each in found if each.split()[0] in people)


def editing(archive: Archive) -> Step:
    _number, people = _begin_edit(archive)
    wanted = sorted(f"{id_} {_CORRECTED} accepted" for id_ in people)
    return Step(_work_as_the_server_does, lambda: _dates_of_death(archive, people) == wanted)


def undoing_an_edit(archive: Archive) -> Step:
    number, people = _begin_edit(archive)
    before = _dates_of_death(archive, people)
    archive.must(_work_as_the_server_does)
    return Step(
        ["undo_import", number],
        lambda: (
            archive.has(f"import WHERE id = {number} AND undone_at IS NOT NULL")
            and _dates_of_death(archive, people) == before
        ),
    )


def importing_an_archive(archive: Archive) -> Step:
    other = archive.another("other")
    people = _imported(other)[2]
    other.must(["export_working", "theirs"])
    names = "SELECT victim_id FROM archive_claim WHERE field = 'name'"
    return Step(
        ["import_archive", "theirs"],
        lambda: sorted(id_ for id_ in archive.column(names) if id_ in people) == sorted(people),
    )


def withdrawing(archive: Archive) -> Step:
    person = archive.someone()
    return Step(["withdraw", person, "--reason", "Asked"], lambda: _is_down(archive, person))


def holding(archive: Archive) -> Step:
    person = archive.someone()
    return Step(
        lambda: place_hold(operator(), Victim.objects.filter(id=person), "Asked"), lambda: _is_down(archive, person)
    )


def retracting(archive: Archive) -> Step:
    """A wide change, which leaves its people stale."""
    number, title, people = _imported(archive)
    archive.must(["publish", "--import", number, "--basis", "public-record"])
    archive.taken |= people
    return Step(
        lambda: retract_source(operator(), Source.objects.get(title=title).id, "It was wrong"),
        lambda: archive.has(f"source WHERE title = '{title}' AND retracted_at IS NOT NULL"),
    )


def protecting(archive: Archive) -> Step:
    person = _told_of(archive, name := archive.new_name())
    event = archive.must(lambda: print(add_event(operator(), f"The fire at {archive.new_name()}").id)).output.strip()
    return Step(
        ["protect_name", name, "--event", event, "--reason", "Asked"], lambda: _withholds(archive, person, name)
    )


def merging(archive: Archive) -> Step:
    two = archive.someone(), archive.someone()
    return Step(lambda: merge(operator(), *two, "One person"), lambda: archive.has(f"merge WHERE victim_id IN {two}"))


def unmerging(archive: Archive) -> Step:
    two = archive.someone(), archive.someone()
    archive.must(lambda: merge(operator(), *two, "One person"))
    (person,) = archive.column(f"SELECT victim_id FROM archive_merge WHERE victim_id IN {two}")
    return Step(
        lambda: unmerge(operator(), person, "Two people"), lambda: not archive.has(f"merge WHERE victim_id IN {two}")
    )


def wishing(archive: Archive) -> Step:
    def confirm() -> None:
        contact = contacts.add_contact(operator(), person, archive.new_name(), "Her sister")
        contacts.confirm_contact(operator(), contact.pk, "We met")

    person = archive.someone()
    archive.must(confirm)
    (contact,) = archive.column(f"SELECT id FROM archive_familycontact WHERE victim_id = '{person}'")
    return Step(lambda: state_wishes(operator(), contact, {Matter.PAGE: False}), lambda: _is_down(archive, person))


def _photograph(archive: Archive) -> bytes:
    Image.frombytes("L", (300, 400), archive.chance.randbytes(120_000)).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def writing_a_letter(archive: Archive) -> Step:
    person, token, words = archive.someone(), secrets.token_hex(), f"{archive.new_name()} remembers her.".encode()
    return Step(
        lambda: receive(Post("memory", "She taught me to swim.", person, file=io.BytesIO(words)), token, token),
        lambda: (
            archive.column(f"SELECT file_id FROM archive_letter WHERE victim_id = '{person}'")
            == [hashlib.sha256(words).hexdigest()]
        ),
    )


def portraying(archive: Archive) -> Step:
    def add() -> None:
        cited = Citation(Claim.objects.filter(victim=person)[0].source_id)
        caption = Caption(alt="At the school gate", credit="Her family", rights="By permission", shows=ADULT)
        add_portrait(operator(), person, Picture(data, extension, dict(sizes)), caption, cited)

    person, data = archive.someone(), _photograph(archive)
    extension, sizes = decode_picture(data)
    return Step(add, lambda: archive.has(f"portraitimage WHERE victim_id = '{person}'"))


def erasing(archive: Archive) -> Step:
    person = archive.someone()
    (name,) = archive.column(f"SELECT name FROM archive_personlabel WHERE victim_id = '{person}'")
    friend = _told_of(archive, name)
    return Step(
        ["erase", person, "--reason", "Asked", "--yes"],
        lambda: (
            archive.has(f"tombstone WHERE id = '{person}' AND wiped")
            and not archive.has(f"claim WHERE victim_id = '{person}'")
            and _is_down(archive, person)
            and _withholds(archive, friend, name)
        ),
        erases=True,
    )


def backing_up(archive: Archive) -> Step:
    """Always to the same name, so a mishap must leave the backup before it whole."""

    def is_whole() -> bool:
        with zipfile.ZipFile(archive.folder / "backup.zip") as backup:
            return backup.testzip() is None and "memorial-backup/tagmanifest-sha256.txt" in backup.namelist()

    return Step(["backup", "backup.zip"], is_whole)


def restoring(archive: Archive) -> Step:
    """Someone was withdrawn after the backup, and someone erased."""

    def is_whole() -> bool:
        people, public = (f"SELECT id FROM archive_{table} ORDER BY id" for table in ("victim", "publicperson"))
        to_erase = fresh.column("SELECT victim_id FROM archive_pendingerasure")
        staying = [id_ for id_ in fresh.column(people) if id_ not in to_erase]
        return staying == archive.column(people) and set(fresh.column(public)) <= set(archive.column(public))

    archive.must(["backup", "earlier.zip"])
    archive.must(withdrawing(archive).work)
    archive.must(["erase", archive.someone(), "--reason", "Asked", "--yes"])
    fresh = archive.another("restored")
    return Step(["restore", "earlier.zip"], is_whole, lasts=False, elsewhere=fresh, erases=True)


def upgrading(archive: Archive) -> Step:
    """Any command upgrades. So after a kill, `verify` has to finish the upgrade before it can pass."""
    old = Archive(archive.folder, archive.people, archive.chance, "upgraded")
    shutil.rmtree(old.home, ignore_errors=True)
    shutil.unpack_archive(OLD_RELEASE, old.home)
    old.unopened = True
    queries = [f"SELECT id FROM archive_{table} ORDER BY id" for table in ("victim", "claim", "publicperson")]
    before = list(map(old.column, queries))
    return Step(lambda: None, lambda: list(map(old.column, queries)) == before, lasts=False, elsewhere=old)


def rebuilding(archive: Archive) -> Step:
    query = "SELECT id || document FROM archive_publicperson ORDER BY id"
    archive.must(["verify"])  # It lets the stale catch up.
    before = archive.column(query)
    return Step(["verify", "--rebuild"], lambda: archive.column(query) == before, lasts=False)


def copying(archive: Archive) -> Step:
    """Always into the same folder, from which someone must now go."""

    def is_current() -> bool:
        pages = {each.parent.name for each in archive.folder.glob("site/people/*/index.html")}
        return person not in pages and pages >= set(archive.column("SELECT id FROM archive_publicperson"))

    archive.must(["withdraw", person := archive.someone(), "--reason", "Asked"])
    return Step(["build_static", "site", "--url", "https://memorial.example.org"], is_current, lasts=False)


def updating_the_copy(archive: Archive) -> Step:
    """The same, at a destination. Nothing there may hold their id, and it must have all that was built."""

    def update() -> None:
        www.mkdir(exist_ok=True)
        assert bring_up_to_date(CopySettings("https://memorial.example.org", folder=www)).current

    def files(root: Path) -> dict[Path, bytes]:
        return {each.relative_to(root): each.read_bytes() for each in root.rglob("*.*") if each.name != MARKER}

    def is_current() -> bool:
        sent, pages = files(www), {each.parent.name for each in www.glob("people/*/index.html")}
        return (
            not any(person in str(path) or person.encode() in content for path, content in sent.items())
            and pages >= set(archive.column("SELECT id FROM archive_publicperson"))
            and sent == files(archive.home / WORKSHOP / "site")
        )

    www = archive.folder / "www"
    archive.must(["withdraw", person := archive.someone(), "--reason", "Asked"])
    return Step(update, is_current, lasts=False)


def serving(archive: Archive) -> Step:
    """The server finds an import and a bulk publishing waiting, as if they had been begun at the desk."""

    def begin() -> None:
        review = bulk_reviews.prepare(operator(), Victim.objects.filter(id__in=people), publishing=True)
        bulk_reviews.confirm(operator(), review.pk, Basis.PUBLIC_RECORD)
        runner.begin(make_plan(operator(), ListFile(path.name, path.read_bytes()), Request(title)), in_background=True)

    people, (path, title) = _imported(archive)[2], archive.new_list()
    archive.must(begin)
    return Step(
        ["serve", "--port", 0, "--workers", 1],
        lambda: len(_people_of(archive, title)) == archive.people and _are_public(archive, people),
        serves=True,
    )


# Each makes ready, and gives its work. Publishing is first, because others need someone who is public.
OPERATIONS: dict[str, Callable[[Archive], Step]] = {
    "publish": publishing,
    "import": importing,
    "undo": undoing,
    "edit": editing,
    "undo-edit": undoing_an_edit,
    "import-archive": importing_an_archive,
    "review": reviewing,
    "serve": serving,
    "withdraw": withdrawing,
    "hold": holding,
    "retract": retracting,
    "protect": protecting,
    "merge": merging,
    "unmerge": unmerging,
    "wish": wishing,
    "letter": writing_a_letter,
    "portrait": portraying,
    "erase": erasing,
    "backup": backing_up,
    "restore": restoring,
    "upgrade": upgrading,
    "rebuild": rebuilding,
    "static": copying,
    "update-static": updating_the_copy,
}
