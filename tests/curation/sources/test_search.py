import pytest

from archive.curation.accounts.setup import operator
from archive.curation.backups.fixity import verify
from archive.curation.derived_tables import rebuild_everything
from archive.curation.duplicates.merges import merge
from archive.curation.media.files import set_aside
from archive.curation.media.transcripts import Sheet, save_text
from archive.curation.sources.records import SourceDetails, add_source, add_text, retract_source
from archive.curation.sources.search import dismiss, may_mention, search_sources, suggest_again
from archive.models import TextSound, TextWord
from tests.factories import add_claim, draft
from tests.recordings import a_recording


def with_text(text, title="A cutting", **details):
    source = add_source(operator(), SourceDetails(title, **details))
    add_text(operator(), source.id, text)
    return source


def found(words, user=None):
    return [hit.found for hits in search_sources(user or operator(), words).by_source for hit in hits]


def suggested(person, user=None):
    return [hits[0].source for hits in may_mention(user or operator(), person).by_source]


def test_a_name_is_found_as_in_the_search_for_people_and_other_words_as_written(db):
    cases = {
        "Ines Valderrey": ("They buried ", "INÉS VALDEREY", " there."),
        "Pell Oster": ("14. ", "Oster, Pell", ", aged 9"),
        "Juan Reedling": ("With ", "Juan Carlos Reedling", "."),
        "Mohammed Khalil": ("قال ", "محمد خليل", " ذلك"),
        "Иван Коваленко": ("Письмо ", "Ивану Коваленко", " пришло."),
        "Dmitri Orlov": ("Там был ", "Дмитрий Орлов", "."),
        "Tam Quorwick": ("It was ", "Tam\nQuorwick", " who rang."),
        "王小明": ("那天", "王小明", "没有回家"),
        "harbour school": ("At the ", "harbour school", "."),
        "1977": ("In ", "1977", "."),
        "Abdul Karim Nasser": ("And ", "Abdulkarim Naser", " came."),
    }
    for parts in cases.values():
        with_text("".join(parts))
    assert {words: found(words) for words in cases} == {k: [v[1].replace("\n", " ")] for k, v in cases.items()}


def test_common_words_and_the_halves_of_two_names_are_not_taken_for_a_name(db):
    with_text("The mare wanted more. Juan Perez, Maud Oster and Pell Reedling came.\nInes left. Valderrey is far.")
    assert found("Mara") == found("%' OR 1=1 --") == found("") == found("…") == []
    assert [suggested(draft(with_text("-"), name)) for name in ("Juan Oster", "Maud Perez", "Ines Valderrey")] == [
        []
    ] * 3


def test_the_closest_spelling_comes_first_with_its_page_and_passage(db):
    with_text("Ines Valderey.")
    with_text("A first page.\fAnd Ines Valderrey, a teacher.\nAnother line.\f")
    with_text("Valderrey is a village. Ines never saw it.")
    hits = [each[0] for each in search_sources(operator(), "Ines Valderrey").by_source]
    assert [(each.spot.words(), each.passage) for each in hits] == [
        ("page 2", "And Ines Valderrey, a teacher."),
        ("paragraph 1", "Ines Valderey."),
        ("paragraph 1", "Valderrey is a village. Ines never saw it."),
    ]


def test_a_recording_is_found_at_its_minute_in_either_language_until_it_is_set_aside(source):
    a_recording(source, "[0:01] Nothing.", b"The first")
    recording = a_recording(source)
    save_text(operator(), Sheet(source, recording, translation=True), "[1:20] La escuela cerró.", "es")
    spots = [search_sources(operator(), each).by_source[0][0].spot.words() for each in ("Valderrey", "escuela")]
    assert spots == ["file 2, 00:01:05", "file 2, 00:01:20"]
    set_aside(operator(), recording.id, "The wrong tape")
    assert found("Valderrey") == []


def test_a_confidential_source_is_neither_found_nor_counted_nor_suggested(source, reviewer, administrator):
    secret, person = with_text("Ines Valderrey hid with us.", confidential=True), draft(source)
    with_text("Ines Valderey taught.")
    results = search_sources(reviewer, "Ines Valderrey", most=1)
    assert (found("Ines Valderrey", reviewer), results.more, secret in suggested(person, reviewer)) == (
        *(["Ines Valderey"], False, False),
    )
    assert suggested(person, administrator)[0] == secret


def test_a_source_is_suggested_until_it_is_cited_turned_down_or_retracted(source):
    one, two, three = (with_text(f"{each} Ines Valderrey.") for each in ("Of", "For", "By"))
    person, twin = draft(source), draft(source)
    assert set(suggested(person)) == {one, two, three}
    add_claim(twin, one, "age", "9")
    dismiss(operator(), twin, two.id)
    retract_source(operator(), three.id, "A forgery")
    person = merge(operator(), person, twin)
    assert suggested(person) == []
    suggest_again(operator(), person)
    assert suggested(person) == [two]


@pytest.mark.django_db(transaction=True)
def test_a_replaced_text_leaves_the_index_and_a_damaged_index_is_noticed_and_mended():
    source = with_text("Zelie Quorwick kept bees.")
    add_text(operator(), source.id, "Pell kept bees.")
    assert sorted(TextSound.objects.values_list("word", flat=True)) == ["bees", "kept", "pell"]
    TextWord.objects.filter(word="pell").update(blocks="7")
    TextSound.objects.filter(word="bees").delete()
    assert len(verify(operator()).problems) == 2
    rebuild_everything(operator())
    assert (verify(operator()).problems, found("Pell")) == ([], ["Pell"])
