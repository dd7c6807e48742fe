"""The parameters that narrow and order a list of people, for pages, the API and the downloads alike."""

import re
from collections.abc import Mapping
from urllib.parse import urlencode

from django.http import HttpRequest

from archive.public import read
from archive.values.errors import BadValue
from archive.values.groups import AGE_GROUPS, group_key, own_key
from archive.values.types.choices import Outcome
from archive.values.types.dates import Date
from memorial.pages.responses import PublicRequest

# What each takes, for a program that gives it something else.
FILTERS = {
    "event": "the id of an event",
    "year": "a year, such as 1977",
    "years": "the first and last of some years, such as 1973/1976, or 1973/.. for that year and later",
    "place": "the id or the name of a place",
    "outcome": f"one of {', '.join(Outcome.LABELS)}",
    "age": f"one of {', '.join(AGE_GROUPS)}",
    "tag": "the name of a tag",
    "day": "a month and a day, such as 09-11",
    "incident": "the id of an incident",
    "household": "the id of a household",
}
# An own field with one of these keys is asked for as own.KEY, as any may be.
_TAKEN = frozenset({*FILTERS, "from", "to", "order", "q", "page", "limit", "offset", "after"})
_LONGEST = 200
_EVER = 10**12
_YEAR = r"-?[0-9]{1,12}"
_YEARS = re.compile(rf"(?:({_YEAR})|\.\.)?/(?:({_YEAR})|\.\.)?")
_DAY = re.compile(r"(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])")


def own_parameter(key: str) -> str:
    return f"own.{key}" if key in _TAKEN else key


def own_parameters(site: read.Site) -> dict[str, str]:
    """Each spelling, with the key of its field."""
    return {name: key for key in read.own_filter_keys(site) for name in (own_parameter(key), f"own.{key}")}


def given(request: HttpRequest, name: str) -> str:
    return request.GET.get(name, "").replace("\x00", "").strip()[:_LONGEST]


def _years(text: str) -> tuple[int, int] | None:
    found = _YEARS.fullmatch(text if "/" in text else re.sub(rf"^({_YEAR})(?:[-–]([0-9]+))?$", _both_ends, text))
    if not found or not any(found.groups()):
        return None
    first, last = sorted((int(found[1] or -_EVER), int(found[2] or _EVER)))
    return first, last


def _both_ends(found: re.Match[str]) -> str:
    return f"{found[1]}/{found[2] or found[1]}"


def _own(key: str, text: str, kind: str) -> str:
    """A date may be given in words, or as its key."""
    try:
        return own_key(key, Date.read(text).edtf if kind == "date" and re.search(r"[^\W\dxX]", text) else text)
    except BadValue:
        return own_key(key, text)


def _shown(kind: str, cohort_id: str, *, for_downloads: bool) -> bool:
    return len(read.cohort_as_it_is(kind, cohort_id, for_downloads=for_downloads).people) > 1


def people_asked(request: PublicRequest, *, for_downloads: bool = False) -> read.People:
    """Everyone, narrowed by FILTERS and the archive's own fields. A senseless value narrows nothing."""
    if not request.GET:
        return read.People(for_downloads=for_downloads)
    asked, site = {name: given(request, name) if name in request.GET else "" for name in FILTERS}, request.site
    # An incident with no title is listed among the events, so it can be asked for as one.
    if (
        asked["event"]
        and not read.is_event(asked["event"], site)
        and _shown("incident", asked["event"], for_downloads=for_downloads)
    ):
        asked["incident"], asked["event"] = asked["event"], ""
    for kind in ("incident", "household"):
        if asked[kind] and not _shown(kind, asked[kind], for_downloads=for_downloads):
            asked[kind] = "-"
    kinds = read.own_filter_keys(site)
    own = {key: text for name, key in own_parameters(site).items() if (text := given(request, name))}
    return read.People(
        event=asked["event"][:20],
        year=int(asked["year"]) if re.fullmatch(_YEAR, asked["year"]) else None,
        # A form has an input for each end.
        years=_years(asked["years"] or f"{given(request, 'from')}/{given(request, 'to')}"),
        outcome=asked["outcome"] if asked["outcome"] in Outcome.LABELS else "",
        place=read.place_filter(asked["place"], site),
        own=tuple(_own(key, text, kinds[key]) for key, text in own.items()),
        age=asked["age"] if asked["age"] in AGE_GROUPS else "",
        tag=group_key(asked["tag"]),
        anniversary=int(asked["day"].replace("-", "")) if _DAY.fullmatch(asked["day"]) else None,
        incident=asked["incident"],
        household=asked["household"],
        for_downloads=for_downloads,
    )


def order_asked(request: HttpRequest) -> str:
    return order if (order := given(request, "order")) in read.ORDERS else ""


def ends_of(years: tuple[int, int] | None) -> tuple[str, str]:
    """Empty where it is open."""
    first, last = ("" if abs(each) == _EVER else str(each) for each in years or (_EVER, _EVER))
    return first, last


def parameters_of(people: read.People) -> dict[str, str]:
    """What `people_asked` would read as these people, for links to further pages."""
    day = people.anniversary
    found = {
        "event": people.event,
        "year": "" if people.year is None else str(people.year),
        "years": "/".join(each or ".." for each in ends_of(people.years)) if people.years else "",
        "place": ", ".join(each.text for each in people.place),
        "outcome": people.outcome,
        "age": people.age,
        "tag": people.tag,
        **{own_parameter(key): text or "-" for key, _colon, text in (each.partition(":") for each in people.own)},
        "day": f"{day // 100:02}-{day % 100:02}" if day else "",
        "incident": people.incident,
        "household": people.household,
    }
    return {name: value for name, value in found.items() if value}


def query_of(people: read.People, order: str = "") -> str:
    found: Mapping[str, str] = parameters_of(people) | ({"order": order} if order else {})
    return f"?{urlencode(found)}" if found else ""
