"""The inputs for each type of value, and reading a value back from them. Forms are built from the field registry."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from archive.admin.shared.inputs import line, paragraph, tick
from archive.admin.shared.pickers import EventPicker
from archive.values.dates.age_parser import read_age
from archive.values.dates.parser import AmbiguousDate, read_date
from archive.values.errors import BadValue
from archive.values.fields import VALUE_TYPES, Field, Privacy
from archive.values.types.base import NOT_KNOWN, WITHHELD, Absent, Value
from archive.values.types.choices import Choice, Label
from archive.values.types.counts import GroupAge, Toll, read_count
from archive.values.types.dates import Date, Period
from archive.values.types.names import NAME_KINDS, Name
from archive.values.types.texts import EventLink, Line, Moment

_ABSENT = {"not known": NOT_KNOWN, "unknown": NOT_KNOWN, "withheld": WITHHELD}
_HELP: dict[str, Label] = {
    "name": _("As the source writes it, or “not known”."),
    "date": _("14 March 1977, or about 1977…"),
    "period": _("11 November 1994, or 1973 to 1990. Leave it out if no source gives it."),
    "age": _("33, 9 months, about 25, child…"),
}
_LATE_DAY, _MONTH = r"\b(?P<day>29|3\d)(?:st|nd|rd|th)?\b", r"(?P<month>[^\W\d]{3,})"
_LATE_DAYS = (re.compile(rf"{_LATE_DAY}\.? (?:of |de )?{_MONTH}"), re.compile(rf"{_MONTH}\.? (?:the )?{_LATE_DAY}"))


def _understood(type_name: str) -> dict[str, str]:
    """Has the page say, as it is typed, how the text was understood."""
    return {"data-understand": type_name}


def _language() -> forms.CharField:
    return line(_("Language"), _("A code such as en, es or ar."), limit=20, attrs={"list": "languages"})


def inputs_for(field: Field) -> dict[str, forms.Field]:
    """The main input has the key "", and any others the name of the part that they give."""
    label, kind = field.label, VALUE_TYPES[field.type]
    note = {Privacy.PRIVATE: _("Private, unless a reviewer chooses to show it."), Privacy.NEVER: _("Never public.")}
    help_text: Label = note.get(field.privacy) or _HELP.get(field.type, "")
    if issubclass(kind, Choice):
        return {"": forms.ChoiceField(label=label, required=False, choices=[("", ""), *kind.LABELS.items()])}
    if kind is EventLink:
        outside = tick(
            _("The event’s leading count leaves this person out"),
            _("Say, a relative who died elsewhere. Naming them then does not lower the number who are not named."),
        )
        return {"": EventPicker(label=label)} | ({"outside_toll": outside} if field.key == "event" else {})
    if kind is Name:
        return {
            "": line(label, help_text),
            "kind": forms.ChoiceField(label=_("Kind of name"), required=False, choices=list(NAME_KINDS.items())),
            "sort_form": line(_("Listed under"), _("For example “Valderrey, Ines”. Otherwise, its first word.")),
            "pronunciation": line(_("Pronounced")),
            "language": _language(),
        }
    scope = line(_("Who is counted"), _("It follows the number on the page: “people who died in the hall”."))
    if kind is Toll:
        as_of = line(_("As of"), _("If the figure has a date."), attrs=_understood("date"))
        return {"": line(label, _("26, 26 to 28, or at least 26.")), "scope": scope, "as_of": as_of}
    if kind is GroupAge:
        whose = line(_("Whose ages"), _("For example “The children”."))
        return {"": line(label, _("6 to 7, for example."), attrs=_understood("age")), "scope": whose}
    if kind is Moment:
        when = line(_("When"), _("A date, or the source’s own words: “Friday evening”."), attrs=_understood("moment"))
        return {
            "": line(_("What was done"), _("A vigil, a service, a memorial.")),
            "when": when,
            "language": _language(),
        }
    if field.type == "paragraph":
        runs_on = tick(_("Go on in the same paragraph"), _("For a sentence with another source than the one before."))
        told = {"runs_on": runs_on} if field.key in ("story", "account") else {}
        kept = _("Line breaks are kept, and a blank line begins a new paragraph.")
        return {"": paragraph(label, help_text or kept, rows=6 if told else 3), "language": _language(), **told}
    return {"": line(label, help_text, attrs=_understood(field.type) if field.type in _HELP else {})}


def read_when(text: str) -> Period | None:
    """A timeline entry's date, or None where its words are all the date there is."""
    try:
        return Period.parse(read_date(text).edtf)
    except BadValue as refusal:
        figures_alone = any(map(str.isdigit, text)) and not any(map(str.isalpha, text))
        # "November 12" is no more than a day, but "3 November 94" is a whole date that cannot be read for sure.
        if figures_alone or (isinstance(refusal, AmbiguousDate) and len(re.findall(r"\d+", text)) > 1):
            raise
    if _names_an_impossible_day(text):
        raise BadValue(_("“%s” is not a possible date.") % text)
    return None


def _names_an_impossible_day(text: str) -> bool:
    """Such as "31 November", with or without a year or other words."""
    year = next(iter(re.findall(r"\b\d{4}\b", text)), "2000")
    pairs = [found for pattern in _LATE_DAYS for found in pattern.finditer(text)]
    return any(
        _is_date(f"1 {each['month']} {year}") > _is_date(f"{each['day']} {each['month']} {year}") for each in pairs
    )


def _is_date(text: str) -> bool:
    try:
        read_date(text)
    except BadValue:
        return False
    return True


def read_value(field: Field, parts: Mapping[str, Any]) -> Value:
    """The value that the inputs give, fit to be kept, or BadValue."""
    text, kind = parts[""], VALUE_TYPES[field.type]
    details = {key: value for key, value in parts.items() if key and value}
    value: Value
    if kind is EventLink:
        value = EventLink(text.id, bool(parts.get("outside_toll")))
    elif text.lower().rstrip(".") in _ABSENT:
        value = _ABSENT[text.lower().rstrip(".")]
    elif kind is Toll:
        value = Toll(*read_count(text), parts["scope"], read_date(parts["as_of"]) if parts["as_of"] else None)
    elif kind is GroupAge:
        value = GroupAge(read_age(text), parts["scope"])
    elif kind is Moment:
        date = read_when(parts["when"]) if parts["when"] else None
        value = Moment(text, date, "" if date else parts["when"], parts["language"])
    elif issubclass(kind, Name | Line):
        value = kind(text, **details)
    else:
        value = field.read(text)
    return field.check(value, timezone.now().date())


def typed_out(value: Value) -> dict[str, Any]:
    """What to put in the inputs so that they give this value."""
    text, detail = value.store()
    if isinstance(value, Toll):
        return {"": value.figure(), "scope": value.scope, "as_of": _date_text(value.as_of)}
    if isinstance(value, GroupAge):
        return {"": value.age.words(), "scope": value.scope}
    if isinstance(value, Moment):
        return {"": text, "when": _date_text(value.date) or value.when, "language": value.language}
    if isinstance(value, Date):
        return {"": _date_text(value)}
    return {"": text if isinstance(value, Choice) else value.words(), **({} if isinstance(value, Absent) else detail)}


def _date_text(date: Date | None) -> str:
    """In words, unless the words would be read back as something else. One that was converted is given as Gregorian."""
    if date is None:
        return ""
    date = replace(date, calendar="", written="")
    try:
        return date.words() if read_date(date.words()).identity() == date.identity() else date.edtf
    except BadValue:
        return date.edtf
