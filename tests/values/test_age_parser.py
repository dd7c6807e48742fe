import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from archive.values.dates.age_parser import read_age
from archive.values.errors import BadValue
from archive.values.types.ages import BANDS, Age

WRITTEN = {
    "33": """33 | 33.0 | 33,5 | aged 33 | 33 years old | 33-year-old | 33 años
        | 33 ans | 33 Jahre | 33 года | ٣٣ سنة | 33 y/o""",
    "2": "2 years 6 months | 2 años y 6 meses | 2½ | 2 1/2 | سنتان",
    "9m": "9 months | 9 meses | 9 mois | 9 Monate | 9 мес. | 9 أشهر | 9/12 | 0 years 9 months",
    "15d~": "15 días aprox. | about 15 days",
    "3w": "3 weeks | 3 semanas",
    "0d": "2 hours",
    "11m~": "0.9167",
    "6m~": "0,5 | ½ | .5",
    "25~": "about 25 | ±25 | ~25 | 25? | ca. 25 | environ 25 ans | около 25 лет",
    "30/39": "30s | 30's | mid-30s | in her 30s | 30-39 | 30 to 39 | 30 a 39 años",
    "0": "0 | <1 | under 1 | less than a year | menos de un año",
    "0/4": "under 5",
    "60/125": "60+ | over 60 | 60 or older",
    "child": "child | a child | Niña | enfant | ребёнок | طفل",
    "infant": "baby | recién nacido | Säugling",
}


@pytest.mark.parametrize(
    ("text", "stored"), [(text.strip(), stored) for stored, texts in WRITTEN.items() for text in texts.split("|")]
)
def test_an_age_is_read_as_it_is_written(text, stored):
    assert read_age(text).store().text == stored


@pytest.mark.parametrize(
    "text", ["1994", "1,994", "-1", "999", "2 3", "39-30", "old", "", "m", "3 children", "1977-03-14"]
)
def test_what_is_no_possible_age_is_refused(text):
    with pytest.raises(BadValue):
        read_age(text)


@given(st.integers(0, 100), st.none() | st.integers(1, 25), st.sampled_from("ymwd"), st.booleans())
def test_whatever_the_archive_writes_of_an_age_reads_back(low, span, unit, about):
    age = Age(low, span and low + span, unit, about)
    for words in (age.words(), age.phrase()):
        assert read_age(words).words() == age.words()


@pytest.mark.parametrize("band", BANDS)
def test_every_band_reads_back(band):
    assert read_age(Age(band=band).words()) == Age(band=band)


WORDS = "0 1 12 30 200 ½ ² ٣ years m d hours about under over to s y/o six twenty between and half"
PIECES = [*WORDS.split(), *".,-/+<?() "]


@given(st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=7).map("".join))
def test_no_text_gives_an_impossible_age(text):
    with contextlib.suppress(BadValue):
        age = read_age(text)
        assert Age.restore(age.store().text, {}).checked() == age


@pytest.mark.parametrize(
    ("stored", "texts"),
    [
        ("6", "six | Six years old | seis años | six ans | sechs Jahre | шесть лет | ست سنوات | 6 yaşında | lat 6"),
        ("21", "twenty-one | veintiún años | vingt et un ans | einundzwanzig | vinte e um anos | واحد وعشرون عاماً"),
        ("97", "quatre-vingt-dix-sept ans | noventa y siete | девяносто семь"),
        ("13", "thirteen | ثلاثة عشر"),
        ("5/10", "between five and 10 | entre cinco y diez años | zwischen fünf und zehn | от пяти до десяти лет"),
        ("1", "a year and a half | año y medio | полтора года | سنة ونصف | 1 ano e 6 meses | سنة واحدة"),
        ("6m", "six-month-old | half a year | 6 aylık | 6 miesięcy"),
        ("6/12m", "6 months - 1 year"),
        ("20/29", "in his twenties"),
    ],
)
def test_an_age_is_read_in_words(stored, texts):
    assert {read_age(text).store().text for text in texts.split("|")} == {stored}


@pytest.mark.parametrize("text", ["five six", "two hundred", "5, 7", "5 and 7", "25 M", "between twenty and five"])
def test_two_ages_or_an_age_with_a_sex_is_not_one_age(text):
    with pytest.raises(BadValue):
        read_age(text)
