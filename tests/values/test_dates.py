import pytest
from edtf import EDTFParseException, parse_edtf
from hypothesis import given, settings
from hypothesis import strategies as st

from archive.values.dates.edtf import day_number, days_in
from archive.values.errors import BadValue
from archive.values.types.dates import Date, Period


@pytest.mark.parametrize(
    ("edtf", "words", "earliest", "latest"),
    [
        ("1977-03-14", "14 March 1977", 19770314, 19770314),
        ("1977-03", "March 1977", 19770301, 19770331),
        ("1977", "1977", 19770101, 19771231),
        ("1977-03~", "about March 1977", 19770301, 19770331),
        ("1977?", "possibly 1977", 19770101, 19771231),
        ("1977-03-14%", "possibly about 14 March 1977", 19770314, 19770314),
        ("1976-02-XX", "February 1976", 19760201, 19760229),
        ("1977-XX-XX", "1977", 19770101, 19771231),
        ("197X", "the 1970s", 19700101, 19791231),
        ("190X", "between 1900 and 1909", 19000101, 19091231),
        ("19XX", "between 1900 and 1999", 19000101, 19991231),
        ("1976-09/1976-10", "between September 1976 and October 1976", 19760901, 19761031),
        ("1977/..", "1977 or later", 19770101, None),
        ("/1977-03", "March 1977 or earlier", None, 19770331),
        ("1977-03-14T23:20:30+04:30", "14 March 1977", 19770314, 19770314),
        ("-0043", "44 BCE", day_number(-43, 1, 1), day_number(-43, 12, 31)),
        # Spring in Santiago is September to November.
        ("1977-21", "spring 1977", 19770101, 19771231),
        ("1977-24", "winter 1977", 19770101, 19780331),
    ],
)
def test_a_date_is_said_in_words_and_has_bounds(edtf, words, earliest, latest):
    date = Date.parse(edtf)
    assert (date.words(), date.earliest, date.latest) == (words, earliest, latest)


def test_an_events_interval_runs_all_the_way_through():
    assert Period.parse("1973/1990").words() == "1973 to 1990"


def test_a_date_keeps_no_time_of_day():
    assert Date.parse("1977-03-14T23:20:30Z").edtf == "1977-03-14"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1977-02-29", "that month has 28 days"),
        ("1900-02-29", "that month has 28 days"),
        ("1977-04-00", "that month has 30 days"),
        ("1977-13", "12 months"),
        ("1978/1977", "ends before it begins"),
        *((text, "not an EDTF date") for text in ("", "77", "../..", "/", "19770314", "1977-3", "١٩٧٧", "1977\n")),
        *((text, "not an EDTF date") for text in ("197X-03", "1977-XX-14", "1977~-03", "[1977,1978]", "Y1977")),
    ],
)
def test_what_is_not_a_date_of_level_0_or_1_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadValue, match=cause):
        Date.parse(text)


@pytest.mark.parametrize(
    ("first", "second", "agree"),
    [
        ("1977", "1977-03", True),
        ("1977-03", "1977-04", False),
        ("1977-03~", "1977-04", True),
        ("1977-03~", "1977-05-02", False),
        ("1977-12-31~", "1978-01-01", True),
        ("1977?", "1978", False),
        ("../1977", "1950", True),
        ("1978/..", "1977", False),
    ],
)
def test_dates_agree_when_both_can_be_true(first, second, agree):
    assert Date.parse(first).agrees_with(Date.parse(second)) is agree
    assert Date.parse(second).agrees_with(Date.parse(first)) is agree


@st.composite
def plain_dates(draw, first=1, last=2999):
    year, month = draw(st.integers(first, last)), draw(st.integers(1, 12))
    parts = [f"{year:04}", f"{month:02}", f"{draw(st.integers(1, days_in(year, month))):02}"]
    return "-".join(parts[: draw(st.integers(1, 3))])


qualifiers = st.sampled_from(["", "?", "~", "%"])
unspecified = st.from_regex(r"[12][0-9]([0-9]X|XX|[0-9]{2}-(XX|XX-XX|0[1-9]-XX))", fullmatch=True)
intervals = st.builds(
    "{}{}/{}{}".format,
    plain_dates(1000, 1900),
    qualifiers,
    plain_dates(1901, 2100),
    qualifiers,
)
level_1 = st.one_of(
    st.builds("{}{}".format, plain_dates(), qualifiers),
    unspecified,
    intervals,
    st.builds("-{:04}".format, st.integers(1, 9999)),
    st.builds("Y{}{}".format, st.sampled_from(["", "-"]), st.integers(10_000, 10**9)),
)


def oracle_bounds(text):
    parsed = parse_edtf(text)
    return tuple(day_number(*bound[:3]) for bound in (parsed.lower_strict(), parsed.upper_strict()))


@settings(max_examples=200)
@given(level_1)
def test_our_bounds_are_those_of_the_edtf_package(text):
    assert Date.parse(text).bounds() == oracle_bounds(text)


@settings(max_examples=20)
@given(st.integers(1000, 2100), st.integers(21, 24))
def test_a_season_covers_the_northern_one_that_the_edtf_package_assumes(year, season):
    low, high = oracle_bounds(f"{year}-{season}")
    date = Date.parse(f"{year}-{season}")
    assert date.earliest <= low <= high <= date.latest


@settings(max_examples=30)
@given(plain_dates(), st.sampled_from(["{}/..", "{}/", "../{}", "/{}"]))
def test_an_open_interval_has_the_one_bound_that_the_edtf_package_gives_its_known_end(text, shape):
    low, high = oracle_bounds(text)
    assert Date.parse(shape.format(text)).bounds() == ((low, None) if shape[0] == "{" else (None, high))


@settings(max_examples=300)
@given(level_1, st.data())
def test_a_damaged_date_is_accepted_only_if_the_edtf_package_accepts_it_too(text, data):
    place = data.draw(st.integers(0, len(text)))
    text = (
        text[:place] + data.draw(st.sampled_from(["", *"0139X-/~?.TY"])) + text[place + data.draw(st.integers(0, 1)) :]
    )
    try:
        date = Date.parse(text)
    except BadValue:
        return
    try:
        parse_edtf(text)
    except EDTFParseException:
        pytest.fail(f"We read {text} as {date.words()}")
    assert None in date.bounds() or date.earliest <= date.latest
