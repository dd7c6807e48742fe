import hashlib
import io
import zipfile

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import dispute, reject
from archive.curation.duplicates.merges import merge
from archive.curation.mentions.protected_names import protect_names
from archive.curation.questions.discussions import ask
from archive.curation.sources.records import SourceDetails, add_source, add_text
from archive.models import Action, HistoryEntry
from archive.values.facts import Citation
from tests.factories import a_letter, a_relative, add_claim, add_fact, an_event, claims, draft, published
from tests.images import give_portrait
from tests.importing.lists import imported, person_named
from tests.preservation.test_verifying import run
from tests.recordings import a_recording

from .exports import a_witness


def members(file):
    with zipfile.ZipFile(file) as bundle:
        return {name: bundle.read(name) for name in bundle.namelist()}


def case_file(tmp_path, person, *more):
    status, report = run("case_file", person, "--output", str(path := tmp_path / f"{person}{len(more)}.zip"), *more)
    assert status == 0, report
    return members(path)


def all_of(files):
    return b"".join(files.values()).decode(errors="ignore")


def with_file(title, words, kind="official"):
    source = add_source(operator(), SourceDetails(title, kind))
    add_text(operator(), source.id, words, io.BytesIO(f"<p>{words}".encode()), "copy.html")
    return source


def test_the_account_has_each_fact_with_its_source_dispute_and_decision(tmp_path, source, other_source):
    person = published(source)
    one = add_fact(person, Citation(source.id, "p. 4", "aged thirty"), "age", "30")
    dispute(operator(), claims(one, add_claim(person, other_source, "age", "41")), "Both were there")
    reject(operator(), claims(add_claim(person, source, "occupation", "Pilot")), "A misreading")
    merge(operator(), person, second := draft(other_source, "Inés Balderrey"))
    page = case_file(tmp_path, second)["index.html"].decode()
    wanted = (source.title, other_source.title, "p. 4", "aged thirty", "Disputed", "Both were there", "Pilot")
    assert [each for each in (*wanted, "A misreading", "Balderrey", "merged") if each not in page] == []
    assert "<script" not in page and "http://testserver" not in page
    assert HistoryEntry.objects.filter(action=Action.EXPORTED, victim=person).exists()


def test_the_sources_files_are_there_with_their_hashes(tmp_path, source):
    person = published(with_file("A certificate", "Ines Valderrey died at the harbour."))
    give_portrait(person, source)
    a_recording(tape := add_source(operator(), SourceDetails("A tape", "testimony")))
    add_fact(person, tape, "occupation", "Teacher")
    files = case_file(tmp_path, person)
    listed = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert listed == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    assert {b"<p>Ines Valderrey died at the harbour.", b"The original"} <= set(files.values())
    assert any(name.endswith(".jpg") for name in files)
    assert all(digest in files["index.html"].decode() for name, digest in listed.items() if name != "index.html")


def test_it_holds_nothing_private_about_other_people(tmp_path, source):
    batch = imported("name,note,household\nMara Oster,,Brandt house\nIlse Brandt,Was an informer,Brandt house")
    mara, event = person_named("Mara Oster"), an_event(source)
    published(source, "Tam Reedling")
    protect_names(operator(), event.id, ["Corvin Marrowgate"])
    add_claim(mara, source, "note", "Tam Reedling owed her money")
    add_claim(mara, Citation(source.id, quotation="seen with Ilse Brandt and Corvin Marrowgate"), "event", event)
    add_claim(mara, with_file("A file", "Ilse Brandt gave her away."), "born", "1961")
    add_claim(mara, register := with_file("A register", "The second had a fever."), "died", "1994")
    add_claim(person_named("Ilse Brandt"), register, "died", "1994")
    for more in ((), ("--confidential",)):
        text = all_of(case_file(tmp_path, mara, *more))
        assert [each for each in ("Brandt", "informer", "Reedling", "Marrowgate", "fever") if each in text] == []
        assert all(each in text for each in ("owed her money", "also about other people", batch.sha256))


def test_it_lists_what_it_left_out_and_has_that_when_asked(tmp_path, source):
    person = published(source)
    add_claim(person, a_witness(), "home", "Wrenfield")
    a_relative(person)
    a_letter(person)
    ask(operator(), "person", person, "Ask the sexton")
    plain, whole = all_of(case_file(tmp_path, person)), all_of(case_file(tmp_path, person, "--confidential"))
    assert all(each not in plain and each in whole for each in ("Odile", "Wrenfield", "rosa@family.example"))
    assert all(each not in whole for each in ("sexton", "taught me to swim"))
    assert all(f"{each}: 1." in plain for each in ("confidential sources", "Family contacts", "their senders"))


def test_a_reviewer_downloads_it_at_the_desk_without_what_they_may_not_see(as_reviewer, source):
    add_claim(person := draft(source, "Ines <b>Valderrey"), a_witness(), "home", "Wrenfield")
    assert "Make a case file" in as_reviewer.text("person", person)
    text = all_of(members(io.BytesIO(b"".join(as_reviewer.send("case_file", person, confidential="on")))))
    assert "Ines &lt;b&gt;Valderrey" in text and "Wrenfield" not in text


def test_an_unknown_person_or_a_file_of_another_kind_is_refused(tmp_path, source):
    assert run("case_file", "bbbbbbbbb2", "--output", str(tmp_path / "case.zip"))[0] == 1
    assert run("case_file", draft(source), "--output", str(tmp_path))[0] == 1
    assert [each.name for each in tmp_path.iterdir()] == ["home"]


def test_a_source_that_was_cited_by_mistake_gives_no_file(tmp_path, source):
    person, namesakes = published(source), with_file("A clinic's note", "She was treated in May.")
    reject(operator(), claims(add_claim(person, namesakes, "born", "1931")), "That is a namesake")
    everything = all_of(case_file(tmp_path, person))
    assert "treated in May" not in everything and "may be about someone else" in everything
