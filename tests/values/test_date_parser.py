import contextlib
import datetime

import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from archive.values.dates.parser import AmbiguousDate, Habits, read_date, read_date_and_place
from archive.values.errors import BadValue
from archive.values.types.base import NOT_KNOWN
from archive.values.types.dates import Date, Period

DAYS = st.dates(datetime.date(1600, 1, 1), datetime.date(2025, 12, 31))

WRITTEN = {
    "1977-03-14": """14 March 1977 | March 14th, 1977 | the 14th of March, 1977 | 14-Mar-1977 | 14/03/1977 | 3/14/1977
        | 14.03.1977 | 14. 3. 1977 | 14/3-1977 | 1977/03/14 | 19770314 | 14.III.1977 | 14MAR1977 | 1977 March 14
        | Monday, 14 March 1977 | 14 March 1977 (Mon) | died 14 March 1977 | † 14.3.1977 | Date: 14/03/1977
        | 1977-03-14 00:00:00 | 1977-03-14T23:30:00.000-05:00 | 3/14/1977 2:30 PM | 14 March 1977 at 14:30
        | 14 de marzo de 1977 | le 14 mars 1977 | am 14. März 1977 | 14 de março de 1977 | 14 марта 1977 г.
        | 14.03.1977г. | ١٤ مارس ١٩٧٧ | 14 آذار 1977 م | ١٤/٠٣/١٩٧٧ | 1977年3月14日 | 14 marca 1977""",
    "1977-03-01": "1º de marzo de 1977 | 1er mars 1977 | 1st March 1977 | mar. 1 mars 1977 | Mar 1 1977 | Mar. 1, 1977",
    "1977-12-05": "5 كانون الأول 1977 | 5 ديسمبر/كانون الأول 1977 | 5 déc. 1977 | 05-DIC-1977",
    "1977-03": """March 1977 | 03/1977 | 3.1977 | MAR/1977 | 1977/03 | 00/03/1977 | ??.03.1977 | 1977-03-00
        | mid-March 1977 | fines/03/1977 | 2ª quinc/03/1977 | Anfang März 1977
        | в марте 1977 года | marzo del año 1977""",
    "1977": "1977 | AÑO/1977 | late 1977 | med-fines/1977 | xx/xx/1977 | in 1977 | عام 1977 | 1977 г.",
    "1977~": "about 1977 | c. 1977 | ca.1977 | ~1977 | hacia 1977 | vers 1977 | um 1977 | около 1977 | 1977 (approx.)",
    "1976": "a fines de 1976",
    "1977?": "1977? | 1977 (?) | probably 1977 | vermutlich 1977",
    "197X": "the 1970s | 1970's | late 1970s | 197? | années 1970 | 1970er",
    "1977-22": "summer 1977 | verano de 1977 | été 1977",
    "../1980-05": "before May 1980 | antes de mayo de 1980 | avant mai 1980 | до мая 1980 | May 1980 or earlier",
    "1980/..": "after 1980 | 1980-? | nach 1980 | après 1980 | 1980 or later | بعد 1980",
    "1977-03-14/1977-03-15": """14-15/03/1977 | 14 or 15 March 1977 | March 14-15, 1977 | 14–15 March 1977
        | del 14 al 15 de marzo de 1977 | entre le 14 et le 15 mars 1977 | 14./15.03.1977 | 14/03/1977 - 15/03/1977
        | 1977-03-14 to 1977-03-15 | 15 or 14 March 1977 | 14/15 March 1977""",
    "1976-07-31/1976-08-04": "31/07-04/08/1976 | 31 July to 4 August 1976 | Jul 31 - Aug 4, 1976",
    "1976-09/1976-10": "SEP-OCT/1976 | September or October 1976 | Sep/Oct 1976 | 09-10/1976",
    "1974-12/1975-01": "DIC/1974-ENE/1975 | Dec 1974 – Jan 1975",
    "1977/1978": "1977-78 | 1977/78 | 1977-1978 | AÑOS/1977-78 | 1977 or 1978 | zwischen 1977 und 1978",
}


@pytest.mark.parametrize(
    ("text", "edtf"), [(text.strip(), edtf) for edtf, texts in WRITTEN.items() for text in texts.split("|")]
)
def test_a_date_is_read_as_it_is_written(text, edtf):
    assert read_date(text).edtf == edtf


@pytest.mark.parametrize("text", ["03/04/1977", "3.4.1977", "14/03/77", "Mar 03", "1921-22"])
def test_a_date_that_can_mean_two_things_is_not_guessed(text):
    with pytest.raises(AmbiguousDate):
        read_date(text)


@pytest.mark.parametrize(
    "text",
    [
        *("31/02/1977", "1977-02-30", "13/13/1977", "14 March", "197", "soon", "", "1978 to 1976", "14/22/1977"),
        *("Tuesday 14 March 1977", "14 March 1977 or the day after", "2013 EC", "listopada 1991", "not 1977"),
    ],
)
def test_what_is_no_date_or_no_possible_date_is_refused(text):
    with pytest.raises(BadValue):
        read_date(text)


def test_a_stated_order_is_never_silently_reversed():
    assert read_date("03/04/1977", "mdy").edtf == "1977-03-04"
    with pytest.raises(BadValue):
        read_date("14/03/1977", "mdy")


@pytest.mark.parametrize(
    ("text", "edtf", "place"),
    [
        ("26/12/1976   PUERTO ALTO  COSTA", "1976-12-26", "PUERTO ALTO  COSTA"),
        ("AÑO/1976   MAR DEL SUR", "1976", "MAR DEL SUR"),
        ("26/12/1976   25 DE MAYO", "1976-12-26", "25 DE MAYO"),
        ("26/12/1976   A. KORN  SAN VICENTE", "1976-12-26", "A. KORN  SAN VICENTE"),
        ("26/12/1976   11ª SECCION", "1976-12-26", "11ª SECCION"),
        ("14 March 1977, La Ribera", "1977-03-14", "La Ribera"),
        ("14 March 1977 in Harbourside", "1977-03-14", "Harbourside"),
        ("14.03.1977 Neustadt am See", "1977-03-14", "Neustadt am See"),
        ("March 1977 (Harbourside)", "1977-03", "Harbourside"),
        ("14 марта 1977 г., Заречье", "1977-03-14", "Заречье"),
        ("14  March  1977", "1977-03-14", ""),
    ],
)
def test_a_place_can_follow_a_date(text, edtf, place):
    cell = read_date_and_place(text, Habits("dmy"))
    assert (cell.date.edtf, cell.place) == (edtf, place)


def test_a_place_can_follow_word_that_the_date_is_not_known():
    cell = read_date_and_place("sin datos fecha   PUERTO ALTO", Habits())
    assert (cell.date, cell.place) == (NOT_KNOWN, "PUERTO ALTO")


@pytest.mark.parametrize(
    "text",
    [
        "1977, or the next year",
        "1977 (registered 1980)",
        "1977   Or Soon After",
        "1977 (not sure)",
        "1977 (Declared Dead)",
        "1977 Für tot erklärt",
        "1948.11.13 (음력)",
        "14 March 1977 (lunar calendar)",
    ],
)
def test_words_that_may_qualify_a_date_are_not_taken_for_a_place(text):
    with pytest.raises(BadValue):
        read_date_and_place(text, Habits())


@given(
    DAYS,
    st.sampled_from(["en", "en_GB", "es", "fr", "de", "pt", "ru", "ar", "ar_SY"]),
    st.sampled_from(["long", "full"]),
)
def test_any_day_written_out_in_any_of_the_languages_reads_back(day, language, length):
    assert read_date(format_date(day, length, language)).edtf == day.isoformat()


@given(DAYS, st.sampled_from("./-"), st.sampled_from(["dmy", "mdy"]))
def test_any_day_in_figures_reads_back_or_is_asked_about(day, mark, order):
    text = mark.join(map(str, (day.day, day.month, day.year) if order == "dmy" else (day.month, day.day, day.year)))
    assert read_date(text, order).edtf == day.isoformat()
    with contextlib.suppress(AmbiguousDate):
        assert read_date(text).edtf == day.isoformat()


@st.composite
def points(draw, years):
    year = draw(years)
    rest = draw(st.sampled_from(["", "-03", "-03-04", "-12-31", "-21", "-24"]))
    return f"{year:0{4 + (year < 0)}}{rest}{draw(st.sampled_from(['', '~', '?', '%']))}"


EARLY, LATE = points(st.integers(-900, 1500)), points(st.integers(1600, 2020))


@given(
    st.one_of(
        EARLY,
        LATE,
        st.tuples(EARLY | st.just(".."), LATE).map("/".join),
        LATE.map(lambda point: f"{point}/.."),
        st.sampled_from(["197X", "197X~", "190X", "19XX", "19XX?", "047X", "Y-12000"]),
    ),
    st.sampled_from([Date, Period]),
)
def test_whatever_the_archive_writes_of_a_date_reads_back(edtf, kind):
    date = kind.parse(edtf)
    assert read_date(date.words()).bounds() == date.bounds()
    if "X" not in edtf:
        assert read_date(date.words()).identity() == date.identity()


WORDS = "0 1 00 14 31 77 1977 9999 19770 ١٤ ² March mar X de or to about before between BCE Monday 1970s"
PIECES = [
    *WORDS.split(),
    *"./-?, (",
]


@given(st.one_of(st.text(max_size=30), st.lists(st.sampled_from([*PIECES, " ", " ", "  "]), max_size=12).map("".join)))
def test_no_text_does_worse_than_be_refused(text):
    with contextlib.suppress(BadValue):
        cell = read_date_and_place(text, Habits(full_years={77: 1977, 0: 2000}))
        assert not isinstance(cell.date, Date) or Date.parse(cell.date.edtf) == cell.date
