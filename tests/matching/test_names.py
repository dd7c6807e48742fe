"""Comparing names and weighing pairs, without a database. Everyone here is invented."""

import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archive.matching import name_keys, name_likeness
from archive.matching.duplicates import blocking, sweeps
from archive.matching.duplicates.prefilters import LEAST_BITS, estimate, listings_of
from archive.matching.duplicates.profiles import Profile
from archive.matching.duplicates.scores import LEAST_SCORE, Commonness, in_words, weigh
from archive.matching.duplicates.sweeps import sweep
from archive.matching.names import index_words
from archive.values import spool


def person(name, source="a", **facts):
    return Profile((name,) if name else (), (source,), **{key: (str(value),) for key, value in facts.items()})


def verdict(first, second):
    return weigh(first, second, Commonness(200))


@settings(max_examples=80)
@given(st.text(max_size=30), st.text(max_size=30))
def test_any_two_texts_have_one_likeness_either_way_round(first, second):
    assert 0 <= name_likeness(first, second) == name_likeness(second, first) <= 1
    assert 0 <= verdict(person(first), person(second)).score <= 1


@pytest.mark.parametrize("other", ["VALDERREY, Inés", "InesValderrey", "Ines Maria Valderrey", "Инес Вальдеррей"])
def test_spellings_of_one_name_share_a_key(other):
    assert name_keys("Ines Valderrey") & name_keys(other)
    assert name_likeness("Ines Valderrey", other) > 0.8


def test_unlike_names_share_no_key():
    assert not name_keys("Ines Valderrey") & name_keys("Tam Reedling")
    assert name_likeness("Ines Valderrey", "Tam Reedling") < 0.3
    assert name_keys("?!") == frozenset()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Oriel Fenhallow", "Oriel Fenhalow"),
        ("Oriel Maud Fenhallow", "Fenhallow Oriel Maud"),
        ("Oriel Maud Fenhallow", "Oriel Fenhallow"),
        ("William Fenhallow", "Bill Fenhallow"),
        ("عبدالكريم نبيل ابوزرقون", "عبد الكريم نبيل أبو زرقون"),
        ("Abdel Karim Nabil Abu Zarqoun", "عبد الكريم نبيل أبو زرقون"),
    ],
)
def test_one_person_written_two_ways_is_a_likely_pair(first, second):
    assert verdict(person(first, age=34), person(second, "b", age=34)).score > 0.8


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Oriel Maud Fenhallow", "Tamsin Maud Fenhallow"),
        ("Juan Carlos Valderrey Quintanar", "Juan Pablo Valderrey Quintanar"),
        ("سمير نبيل خليل زرقون", "وليد نبيل خليل زرقون"),
        ("Зарубкин Пётр Ильич", "Зарубкин Иван Ильич"),
        ("탁서준", "탁하준"),
    ],
)
def test_twins_are_told_apart(first, second):
    facts = {"born": "1990-04-17", "lost": "2011-03-02", "homes": "Saltmere", "events": "fire", "sex": "male"}
    assert verdict(person(first, **facts), person(second, "b", **facts)).score < LEAST_SCORE


def test_twins_whose_names_rhyme_are_never_a_sure_pair():
    found = verdict(person("Lina Zarqoun", born="1990-04-17"), person("Lana Zarqoun", born="1990-04-17"))
    assert found.score < 0.8
    assert "The given names are close, but may be those of two relatives." in in_words(found.reasons)


@pytest.mark.parametrize(
    ("fact", "own", "other"),
    [
        *(
            ("age", 34, 61),
            ("sex", "male", "female"),
            ("born", "1950-02-03", "1971-09-30"),
            ("events", "fire", "flood"),
        ),
        *(("lost", "1977-03-02", "1981"), ("homes", "Saltmere", "Quillon"), ("places", "Saltmere", "Quillon")),
    ],
)
def test_each_fact_counts_for_and_against(fact, own, other):
    first = person("Ana Reed", **{fact: own})
    same, silent, differing = (
        verdict(first, person("Ana Reed", "b", **facts)).bits for facts in ({fact: own}, {}, {fact: other})
    )
    assert same > silent > differing


def test_a_rare_name_weighs_more_than_a_common_one():
    common = Commonness(50_000)
    for word in ("ana", "reed"):
        common.add(word, 3, 5000)
    rare, usual = (weigh(person(each), person(each, "b"), common) for each in ("Oriel Fenhallow", "Ana Reed"))
    assert rare.score > 0.9
    assert usual.score < LEAST_SCORE
    assert ("name-rare" in rare.reasons, "name-common" in usual.reasons) == (True, True)


def test_unnamed_people_never_match():
    assert sweep([person("", born="1990-04-17", homes="Saltmere")] * 3) == {}


def test_of_two_namesakes_in_one_list_neither_is_sure():
    fathers = [person(f"Samir {father} Zarqoun", "b", age=30) for father in ("Nabil", "Walid")]
    alone, among = (sweep([person("Samir Zarqoun", age=30), *others])[0, 1] for others in (fathers[:1], fathers))
    assert alone.score > 0.9
    assert among.score <= 0.5
    assert "rival" in among.reasons


def test_the_sweep_finds_what_weighing_every_pair_finds():
    chance = random.Random(3)
    syllables = [first + second for first in "bdgklmnprstz" for second in "aiou"]

    def word():
        return "".join(chance.choices(syllables, k=3))

    names = [f"{word()} {word()} {word()}" for _ in range(40)]
    changes = [
        lambda name: name.upper(),
        lambda name: " ".join(name.split()[::2]),
        lambda name: name[:-2] + name[-1],
        lambda name: name.replace(" ", "", 1),
    ]
    people = [person(name, age=20 + place) for place, name in enumerate(names)]
    people += [person(changes[place % 4](name), "b", age=20 + place) for place, name in enumerate(names[:20])]
    everyone = itertools.combinations(range(len(people)), 2)
    expected = {(a, b) for a, b in everyone if weigh(people[a], people[b], Commonness(60)).score >= 0.5}
    assert set(sweep(people)) == expected == {(place, 40 + place) for place in range(20)}


def test_a_birth_date_a_year_out_or_a_second_slip_does_not_hide_a_pair():
    one = person("Oriel Fenhallow", born="1961-07-09")
    apart, far = (verdict(one, person("Oriel Fenhallow", "b", born=each)) for each in ("1962-06-11", "1974-02-23"))
    assert apart.score > 0.95 > far.score
    assert "born-apart" in apart.reasons
    assert verdict(one, person("Oriel Fnehalolw", "b", born="1961-07-09")).score > 0.9


def test_a_list_that_names_someone_three_times_gives_no_rivals():
    facts = {"born": "1961-07-09", "homes": "Saltmere"}
    pairs = sweep([person(name, **facts) for name in ("Oriel Fenhallow", "Oriel", "Fenhallow")])
    assert {pair: "rival" in each.reasons for pair, each in pairs.items()} == {(0, 1): False, (0, 2): False}


def test_people_with_names_in_two_scripts_are_paired_with_those_who_have_one_or_both():
    latin, cyrillic = "Oriel Fenhallow", "Ориэль Фенхаллоу"
    for names in ((latin, cyrillic), (latin,), (cyrillic,)):
        assert set(sweep([Profile((latin, cyrillic), ("a",)), Profile(names, ("b",))])) == {(0, 1)}


def test_screening_spares_only_pairs_that_would_not_be_listed():
    chance = random.Random(5)
    common = ["Samir", "Sameer", "Nabil", "Walid", "Khalil", "Halil"]
    families = ["Zarqoun", "Zarkun", "Karnoubi", "Fenhallow", "Oster"]
    people = [
        person(
            " ".join([*chance.choices(common, k=chance.randint(1, 3)), chance.choice(families)]),
            f"list {number}",
            age=chance.randint(30, 31),
        )
        for number in range(18)
    ]
    counts = Commonness(len(people))
    for each in people:
        for word, place in index_words(each.names).items():
            counts.add(word, place)
    likely = [pair for pair in itertools.combinations(people, 2) if weigh(*pair, counts).score >= LEAST_SCORE]
    assert likely
    for first, second in likely:
        assert estimate(listings_of(0, first), listings_of(1, second), first, second, counts) >= LEAST_BITS
    crowd = Commonness(50_000)
    for word in ("samir", "nabil", "oster"):
        crowd.add(word, 3, 5000)
    one, other = person("Samir Nabil Oster"), person("Samir Oster Walid", "b")
    assert estimate(listings_of(0, one), listings_of(1, other), one, other, crowd) < LEAST_BITS


def test_a_sweep_for_some_people_finds_the_pairs_that_a_whole_one_does():
    names = ["Oriel Fenhallow", "Tam Reedling", "Oriel Fenhalow", "Tam Reedling", "Maud Oster"]
    people = [person(name, str(number), age=30) for number, name in enumerate(names)]
    assert (set(sweep(people)), set(sweep(people, {2, 4}))) == ({(0, 2), (1, 3)}, {(0, 2)})


@pytest.mark.parametrize(
    ("shared", "only_one"),
    [({"born": "1961-07-09"}, {"age": 33}), ({"lost": "1994-11-11"}, {"age": 33}), ({"homes": "Saltmere"}, {})],
)
def test_among_many_namesakes_a_date_or_a_home_brings_the_right_two_together(shared, only_one):
    def namesake(number):
        facts = {"born": f"{1900 + number}-03-{number % 28 + 1:02}", "lost": f"{1900 + number}-02-02"}
        return person("Oriel Maud Fenhallow", **{key: facts.get(key, f"Quay{number}") for key in shared})

    people = [person("Oriel Maud Fenhallow", "b", **shared), *map(namesake, range(0, 120, 2))]
    people.append(person("Oriel Maud Fenhallow", **shared, **only_one))
    assert max((pairs := sweep(people)), key=lambda pair: pairs[pair].bits) == (0, 61)


def test_a_person_is_weighed_only_against_their_most_promising_partners(monkeypatch):
    weighed = []
    monkeypatch.setattr(sweeps, "weigh", lambda *both: weighed.append(both) or weigh(*both))
    monkeypatch.setattr(sweeps, "MOST_PARTNERS", 2)
    people = [person("Oriel Maud Fenhallow", str(number), age=33) for number in range(17)]
    people[15:] = [person("Oriel Maud Fenhallow", each, age=33, lost="1994-11-11", homes="Saltmere") for each in "ab"]
    pairs = sweep(people)
    assert len(weighed) <= 2 * len(people)
    assert (15, 16) in pairs
    assert {place for pair in pairs for place in pair} == set(range(17))


def test_a_sweep_through_temporary_files_finds_what_one_in_memory_does(monkeypatch):
    givens, families = ("Oriel", "Oryel", "Tamsin", "Maud"), ("Fenhallow", "Fenhalow", "Oster")
    everyone = itertools.product(givens, families, (30, 31, 50, 70, 90))
    people = [person(f"{given} {family}", given + family, age=age) for given, family, age in everyone]
    people += [person("Oriel Reedling", str(age), age=age) for age in range(30)]
    in_memory = sweep(people)
    monkeypatch.setattr(spool, "BLOCK", 4)
    monkeypatch.setattr(spool, "RUN", 16)
    monkeypatch.setattr(blocking, "STRIDE", 13)
    assert len(in_memory) > 20
    assert sweep(people) == in_memory
