"""Searching by name, on the public site and at the desk. Everyone here is invented."""

from itertools import chain, product

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from archive.curation.accounts.setup import operator
from archive.curation.claims.proposals import add_people
from archive.curation.erasure.erasures import erase
from archive.curation.people.publication import publish, withdraw
from archive.matching.names import best_fit
from archive.matching.search import finder, shortlist, vocabulary
from archive.models import Basis, BulkReview, LabelSound, PublicPerson, PublicSound, Revision, Victim
from archive.models.name_index import search, statements
from archive.public import read
from archive.values.types.names import Name
from tests.admin.conftest import Moderator
from tests.factories import add_fact, an_event, draft, public_event, published, says, them

# What is held, and what must find it.
SPELLINGS = {
    "Inés María Valderrey": [
        "ines valderrey",
        "VALDERREY Ines",
        "Ines Valderey",
        "Inse Valderrey",
        "inesmariavalderrey",
    ],
    "Tam Reedling": ["Tam Oriel Reedling", "Tam Reed ling", "T Reedling", "Тэм Ридлинг", "탐 리들링"],
    "Joost van der Zwaluw": ["Joost Vanderzwaluw", "Joost Zwaluw"],
    "William Fenhallow": ["Bill Fenhallow", "ויליאם פנהאלו"],
    "Orla D’Arcyne": ["orla darcyne", "Orla d Arcyne"],
    "MaudQuillonby": ["Maud Quillonby"],
    "عبد الكريم نبيل أبو زرقون": ["عبدالكريم ابوزرقون", "Abdulkarim Abu Zarqoun", "Abd al-Kareem Nabeel Abou Zarkun"],
    "فاطمة يحيى الكرنوبي": ["فاطمه یحیی الکرنوبی", "Fatima Yahya al-Karnoubi", "Fatma Karnubi"],
    "חיים צבי ברקוביצ׳ר": ["Chaim Tzvi Berkovicher", "Haim Zvi Berkowitcher"],
    "Jechiel Bruchimer": ["יחיאל ברוכימר"],
    "Szajna Wajnsztokel": ["שיינה ויינשטוקל"],
    "נועה שלהבתי": ["Noa Shalhevti"],
    "Евгений Щукарёв": ["Yevgeny Shchukaryov", "Evgenij Schukarev", "Женя Щукарев"],
    "Θεόδωρος Μπαλτζάκης": ["Theodoros Baltzakis"],
    "이채솔": ["Lee Chae-sol", "Chaesol Yi", "이 채솔", "채솔"],
    "张晓澜": ["Zhang Xiaolan", "Xiaolan Zhang", "張曉瀾"],
    "לאה שוורצקופל": ["Leah Szwarckopel"],
    "Gitel Lewkowiczer": ["גיטל לבקוביצר"],
    "נפתלי בושאן": ["Naftali Beauchamp"],
    "維爾斯基諾娃": ["Vilskinova"],
    "نبيل فرج الله زرقون": ["نبيل فرجالله زرقون"],
    "Zhou Wenqiao": ["周文桥"],
}


def found(query, people=None, size=10, offset=0):
    result = read.search(people or read.People(), query, read.site(), size, offset)
    return [[each.names[0] for each in part] for part in (result.matches, result.similar)]


def publish_all(source, names):
    add_people(operator(), [[says(source, "name", Name(name)), says(source, "outcome", "died")] for name in names])
    publish(operator(), Victim.objects.all(), Basis.PUBLIC_RECORD, accept_proposed=True)


def test_a_name_is_found_however_it_is_spelled_and_nonsense_finds_nothing(source):
    publish_all(source, SPELLINGS)
    first = {query: [*chain(*found(query)), None][0] for queries in SPELLINGS.values() for query in queries}
    assert first == {query: name for name, queries in SPELLINGS.items() for query in queries}
    for nonsense in (
        "",
        "?!",
        "%_",
        "xqzvk",
        "zzzz qqqq",
        "asdfgh jkl",
        "12345",
        "lorem ipsum",
        "ж" * 200,
        "a b " * 50,
    ):
        assert found(nonsense) == [[], []], nonsense


def test_one_word_is_not_loosely_heard_in_another_script_when_the_name_is_held_in_its_own(source):
    add_fact(published(source, "Qusai Zarqoun"), source, "name", "قصي زرقون")
    assert found("ixoi") == [[], []]
    assert [len(found(each)[1]) for each in ("Kusay", "Zarkun")] == [1, 1]


def test_exact_matches_come_first_and_pages_run_on_into_the_similar(source):
    publish_all(source, ["Anna Oster", "Ana Berta Oster", "Ana Oster", "Ana Ostler", "Tam Reedling"])
    assert found("Ana Oster") == [["Ana Oster", "Ana Berta Oster"], ["Anna Oster", "Ana Ostler"]]
    assert [found("Ana Oster", size=3, offset=at) for at in (1, 3, 4)] == [
        [["Ana Berta Oster"], ["Anna Oster", "Ana Ostler"]],
        [[], ["Ana Ostler"]],
        [[], []],
    ]
    assert found("Ree")[0] == found("Ta Ree")[0] == ["Tam Reedling"]
    page = Client().get("/search/", {"q": "Ana Oster"}).text
    assert page.index("Ana Berta Oster") < page.index("Similar names") < page.index("Anna Oster")
    listed = Client().get("/api/v1/people/", {"q": "Ana Oster"}).json()
    assert (listed["count"], [each["name"] for each in listed["results"]]) == (4, [*chain(*found("Ana Oster"))])


def test_a_common_spelling_does_not_crowd_out_a_rare_one(source):
    publish_all(
        source, [*(f"Given{chr(97 + n // 26)}{chr(97 + n % 26)} Ostermann" for n in range(70)), "Pell Osterman"]
    )
    matches, similar = found("Ostermann", size=100)
    assert (len(matches), similar) == (70, ["Pell Osterman"])


def test_a_birth_name_is_found_with_the_given_name(source):
    add_fact(published(source, "Maud Oster"), source, "name", Name("Lindqvarn", "birth"))
    assert (found("Maud Lindqvarn"), found("Maude Lindkvarn")) == ([["Maud Oster"], []], [[], ["Maud Oster"]])


def test_an_events_own_place_finds_its_people(source):
    event = public_event(source, place="Saltmere")
    there, _elsewhere = published(source, "Anna Oster", event=event), published(source, "Anna Reedling")
    found = read.search(read.People(), "Anna Saltmere", read.site(), 10)
    assert [each.id for each in found.matches] == [there]
    assert [each.id for each in read.search_events("Saltmere", read.site(), 5)] == [event.id]


def test_filters_apply_to_similar_names_and_events_are_found_too(source):
    event = an_event(source, "The fire at Saltmere harbour")
    published(source, "Anna Oster", event=event)
    published(source, "Ana Ostler")
    page = Client().get("/search/", {"q": "Ana Oster", "event": event.id}).text
    assert ("Anna Oster" in page, "Ana Ostler" in page) == (True, False)
    assert [
        [each.id for each in read.search_events(q, read.site(), 5)] for q in ("saltm", "Saltmeer harbor", "flood")
    ] == [
        [event.id],
        [event.id],
        [],
    ]


def test_a_word_leaves_the_index_with_the_last_person_who_had_it(source):
    ines, _ = published(source, "Ines Valderrey"), published(source, "Ines Oster")
    withdraw(operator(), them(ines), "Asked")
    assert found("Valderey") == [[], []]
    assert set(PublicSound.objects.values_list("word", flat=True)) == {"ines", "oster"}
    assert LabelSound.objects.filter(word="valderrey").exists()
    erase(operator(), ines, "Asked")
    assert set(LabelSound.objects.values_list("word", flat=True)) == {"ines", "oster"}


def test_the_desk_finds_drafts_and_keeps_similar_names_out_of_bulk_work(source, reviewer):
    exact, _ = draft(source, "Ana Oster"), draft(source, "Анна Остер")
    desk = Moderator(reviewer)
    page = desk.text("people", q="Ana Oster")
    assert page.index(exact) < page.index("Similar names") < page.index("Анна Остер")
    desk.post("/admin/bulk/", {"q": "Ana Oster", "publish": "1"})
    assert list(BulkReview.objects.get().items.values_list("victim", flat=True)) == [exact]
    assert found("Ana Oster") == [[], []]


@pytest.mark.parametrize(("query", "most"), [("Ines Valderrey", 6), ("Ines Maria Valderrey", 7), ("Ines Valderey", 8)])
def test_a_plain_search_takes_a_few_statements(source, django_assert_max_num_queries, query, most):
    """One of them asks whether any of the words is a place."""
    publish_all(source, ["Ines Maria Valderrey", *(f"Ines Oster{letter}" for letter in "abcdefgh"), "Tam Valderrey"])
    site = read.site()
    read.search(read.People(), "1973", site, 10)  # The names of places and events are read once for each change.
    with django_assert_max_num_queries(most):
        result = read.search(read.People(), query, site, 10)
    assert [each.names[0] for each in (*result.matches, *result.similar)] == ["Ines Maria Valderrey"]


def test_an_exact_namesake_hides_no_shorter_or_respelled_name(source):
    others = ["Ines Valderrey", "Inez Maria Balderrey", "Ines Maria Valderrye", "Инес Мария Вальдеррей"]
    publish_all(source, ["Ines Maria Valderrey", "InesMariaValderrey", *others, "Tam Oriel Valderrey"])
    assert [set(each) for each in found("Ines Maria Valderrey")] == [
        {"Ines Maria Valderrey", "InesMariaValderrey"},
        set(others),
    ]


@pytest.mark.parametrize("query", ["Oster", "Ost", "Ana Oster", "An Ost", "Ana Ostr"])
def test_many_matches_come_in_the_same_order_as_few(source, monkeypatch, query):
    publish_all(source, ["Ana Oster", "Ana Berta Oster", "Ana Ostler", "Anatol Ostrowicz", "Oster", "Bea Ostermann"])
    few = [found(query, size=3, offset=at) for at in (0, 3)]
    monkeypatch.setattr(search, "_MOST_READ", 0)
    assert any(few[0])
    assert [found(query, size=3, offset=at) for at in (0, 3)] == few


def test_a_record_that_is_being_rebuilt_is_not_found(source):
    published(source, "Ines Valderrey")
    assert found("Ines Valderrey")[0]
    PublicPerson.objects.update(stale=True)
    for query in ("Ines Valderrey", "Ines Valderey", "Valderrey", "Val"):
        assert read.search(read.People(), query, read.site(), 10).count == 0


def test_a_word_s_counts_follow_its_holders(source):
    def counts():
        return list(PublicSound.objects.filter(word="oster").values_list("people", "firsts", "lasts"))

    ines, _ = published(source, "Ines Oster"), published(source, "Oster Reedling")
    tam = published(source, "Tam Oster Fenhallow")
    assert counts() == [(3, 1, 1)]
    add_fact(tam, source, "name", "Tam Oster")
    assert counts() == [(3, 1, 2)]
    withdraw(operator(), them(ines), "Asked")
    assert counts() == [(2, 1, 1)]


def test_random_letters_that_could_be_heard_as_a_name_find_nothing(source):
    publish_all(source, ["قداس الريس", "Lynn Reedling", "Мкртчян"])
    assert [found(each) for each in ("gdaz", "rujz", "lpnn")] == [[[], []]] * 3
    assert [found(each)[1] for each in ("Qaddas", "Mkrtchyan")] == [["قداس الريس"], ["Мкртчян"]]


def test_names_that_are_like_no_title_cost_one_statement_for_events(source, django_assert_num_queries):
    event = an_event(source, "The fire at Saltmere harbour")
    published(source, "Anna Oster", event=event)
    site = read.site()
    with django_assert_num_queries(1):
        assert read.search_events("Anna Oster", site, 5) == read.search_events("Tam Reedling", site, 5) == []
    assert [[each.id for each in read.search_events(q, read.site(), 5)] for q in ("Салтмер", "saltmereharbour")] == [
        [event.id]
    ] * 2


@pytest.mark.parametrize(
    ("held", "query"),
    [
        ("Mary Ann Fenwicke", "Maryann Fenwicke"),
        ("Joost van der Zwaluw", "Joost Vanderzwaluw"),
        ("José de la Cruzado", "Jose Delacruzado"),
        ("Inés María Valderrey", "inesmariavalderrey"),
        ("Park Chae-sol", "Chaesol Park"),
        ("Park Chae-sol", "박채솔"),
        ("Zhou Wen Qiao", "周文桥"),
    ],
)
def test_a_namesake_hides_nobody_whose_name_is_written_with_more_spaces(source, held, query):
    publish_all(source, [held, query])
    assert {*chain(*found(query))} == {query, held}


def test_everyone_with_a_common_compound_name_is_a_match_however_it_is_spaced(source):
    publish_all(source, ["Abdul Karim Zarqoun"] * 70 + ["Abdulkarim Zarqoun"] * 70)
    assert [len(found(query, size=200)[0]) for query in ("Abdulkarim Zarqoun", "Abdul Karim Zarqoun")] == [140, 140]


@pytest.mark.parametrize("cousins", [25, 400])
@pytest.mark.parametrize("namesakes", [0, 1])
def test_a_name_without_its_middle_is_found_among_many_with_other_middles(source, cousins, namesakes):
    middles = ["".join(each).title() + "ulf" for each in product("dgklmnpsvz", "aeiou", "dgklmnpz")][:cousins]
    publish_all(source, ["Ana Oster"] * 3 + ["Ana Berta Oster"] * namesakes + [f"Ana {x} Oster" for x in middles])
    assert found("Ana Berta Oster")[1][:3] == ["Ana Oster"] * 3
    assert found("Ana Oster")[0][:3] == ["Ana Oster"] * 3


def test_what_a_search_has_learned_of_the_words_ends_with_the_next_change(source):
    ines = published(source, "Ines Valderrey")
    assert found("Ines Valderey") == [[], ["Ines Valderrey"]]
    published(source, "Inez Balderey")
    assert found("Ines Valderey") == [[], ["Ines Valderrey", "Inez Balderey"]]
    withdraw(operator(), them(ines), "Asked")
    assert found("Ines Valderey") == [[], ["Inez Balderey"]]


def test_words_that_were_asked_for_before_are_not_looked_up_again(source):
    publish_all(source, ["Ines Valderrey", "Tam Valderrey", "Ines Reedling"])

    def lookups(query):
        with CaptureQueriesContext(connection) as queries:
            assert found(query)[1] == ["Ines Valderrey"]
        return sum("code" in each["sql"] for each in queries)

    assert lookups("Inez Valderey") > lookups("Inez Valderey")


def test_searches_find_the_same_however_little_is_remembered(source, monkeypatch):
    names = ["Ines Valderrey", "Valderrey Oster", "Mary Ann Fenwicke", "Инес Валдеррей", "이채솔"]
    publish_all(source, names)
    queries = ["Ines Valderey", "Valderey Ines", "Valderey", "Maryann Valderey Fenwicke", "Lee Chae-sol"] * 2
    remembering = [found(each) for each in queries]
    monkeypatch.setattr(vocabulary, "MOST_WORDS", 0)
    monkeypatch.setattr(vocabulary, "MOST_NEAR", 0)
    Revision.advance_public()
    assert all(any(each) for each in remembering)
    assert [found(each) for each in queries] == remembering


@pytest.mark.parametrize("others", ["Tamsin {}", "Tamsin {} Tamsin"])
def test_a_slip_of_a_very_common_word_leads_with_whoever_has_no_other_name(source, monkeypatch, others):
    monkeypatch.setattr(shortlist, "COMPARED", 2)
    publish_all(source, [*(others.format(f"Oster{a}{b}") for a, b in product("abcdefgh", repeat=2)), "Tamsin"])
    assert found("Tamzin")[1][0] == "Tamsin"


def test_a_further_name_lets_the_words_of_the_first_meet_it(source):
    maud = published(source, "Maud Oster")
    assert found("Maude Lindkvarn") == [[], []]
    add_fact(maud, source, "name", Name("Lindqvarn", "birth"))
    published(source, "Tam Lindqvarn"), published(source, "Bea Lindqvarn")
    assert found("Maude Lindkvarn")[1] == ["Maud Oster"]


def test_however_many_share_the_words_few_names_are_compared_and_every_match_is_found(source, monkeypatch):
    middles = ["".join(each).title() + "ulf" for each in product("dgklm", "aeiou", "dgkl")]
    publish_all(source, [f"Ana {each} Oster" for each in middles])
    compared = []
    monkeypatch.setattr(finder, "best_fit", lambda *names: compared.append(names) or best_fit(*names))
    monkeypatch.setattr(statements, "_MOST_READ", 30)
    assert len(found("Ana Oster", size=200)[0]) == len(middles)
    assert len(compared) == 30
    compared.clear()
    assert found("Ana Vimbrecht Quillonby Oster Tam") == [[], []]
    assert len(compared) <= 16


def test_several_words_are_not_taken_as_beginnings_if_even_the_longest_begins_very_many(source, monkeypatch):
    publish_all(source, ["Anatol Ostrowicz", "Anneke Ostermann", "Annabel Ostler"])
    monkeypatch.setattr(statements, "_MOST_READ", 2)
    assert [len(found(each)[0]) for each in ("An Ost", "An Ostr", "Ost")] == [0, 1, 3]
