import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from archive.values.errors import BadValue
from archive.values.fields import BUILT_IN
from archive.values.subjects import About
from archive.values.types.ages import Age
from archive.values.types.base import NOT_KNOWN, WITHHELD
from archive.values.types.counts import Toll, read_count
from archive.values.types.dates import Date
from archive.values.types.names import Name
from archive.values.types.registry import restore
from archive.values.words.text import fold, tidy

TODAY = datetime.date(2020, 6, 1)


def test_a_name_is_kept_as_written():
    assert Name("  dE la  CRUZ-O’Neill ").checked().text == "dE la CRUZ-O’Neill"


def test_parts_make_one_name_that_sorts_by_the_family_name():
    name = Name.from_parts("Ana Luz", "Brisco Vell")
    assert (name.text, name.sort_form) == ("Ana Luz Brisco Vell", "Brisco Vell, Ana Luz")


def test_names_sort_without_regard_to_case_or_accents_and_a_short_surname_comes_first():
    forms = ["Ábrel, Zoe", "abrel Cota, Ana", "Łuczko, Ana", "Lund, Ana", "Øster, Ana", "Pell"]
    keys = [Name("x", sort_form=form).sort_key() for form in forms]
    assert keys == sorted(set(keys))


@pytest.mark.parametrize(
    ("text", "folded"),
    [("Józefa KALINAR", "jozefa kalinar"), ("D’Arvel-Straße", "darvel strasse"), ("سَمِير", "سمير"), ("कमला", "कमला")],
)
def test_folding_drops_case_and_accents_but_not_the_script(text, folded):
    assert fold(text) == folded


@pytest.mark.parametrize("text", ["", "  ", "12345", "a\x00b", "x" * 301])
def test_what_cannot_be_a_name_is_refused(text):
    with pytest.raises(BadValue):
        Name(text).checked()


def test_tidying_drops_direction_overrides_and_keeps_the_joiners_that_spelling_needs():
    assert tidy("a\u202eb \u0645\u200c\u06cc") == "ab \u0645\u200c\u06cc"


@pytest.mark.parametrize(
    ("age", "phrase"),
    [
        (Age(33), "aged 33"),
        (Age(1, unit="m"), "aged 1 month"),
        (Age(70, approximate=True), "aged about 70"),
        (Age(5, 10), "aged 5 to 10"),
        (Age(0), "aged less than a year"),
        (Age(band="child"), "a child"),
    ],
)
def test_an_age_is_said_in_words_and_stored_without_loss(age, phrase):
    assert age.phrase() == phrase
    assert restore("age", *age.store()) == age


@pytest.mark.parametrize(
    ("first", "second", "agree"),
    [
        (Age(6), Age(7), False),
        (Age(6), Age(5, 10), True),
        (Age(0), Age(9, unit="m"), True),
        (Age(1), Age(9, unit="m"), False),
        (Age(70, approximate=True), Age(73), True),
        (Age(band="child"), Age(18), False),
    ],
)
def test_ages_agree_when_both_can_be_true(first, second, agree):
    assert first.agrees_with(second) is agree is second.agrees_with(first)


@pytest.mark.parametrize("age", [Age(1994), Age(-1), Age(10, 5), Age(band="ancient")])
def test_an_impossible_age_is_refused(age):
    with pytest.raises(BadValue):
        age.checked()


@given(st.integers(0, 10**9), st.none() | st.integers(0, 1000), st.booleans())
def test_a_toll_is_stored_and_typed_again_without_loss(lowest, more, dated):
    toll = Toll(lowest, None if more is None else lowest + more, "people", Date.parse("1995-06") if dated else None)
    assert restore("toll", *toll.store()) == toll
    assert read_count(toll.figure()) == toll.bounds()


def test_not_known_and_withheld_stay_apart():
    assert [restore("date", *each.store()).words() for each in (NOT_KNOWN, WITHHELD)] == ["not known", "withheld"]


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("died", Date.parse("2021"), "in the future"),
        ("died", Age(3), "kind of value"),
        ("outcome", NOT_KNOWN, "cannot"),
    ],
)
def test_a_field_refuses_a_value_that_cannot_belong_to_it(key, value, cause):
    with pytest.raises(BadValue, match=cause):
        BUILT_IN.get(About.PERSON, key).check(value, TODAY)
