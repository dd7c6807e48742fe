"""Filters on any field of a person: reading one from an address, saying it in words, and asking the database."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.models import Claim, Event, Merge, Source
from archive.models.duplicates import group_of
from archive.values.errors import BadValue
from archive.values.facts import OPEN, ClaimState
from archive.values.fields import Field, Privacy
from archive.values.types.base import Value
from archive.values.words.text import fold, required

ANY_FIELD = "any"
TESTS = {
    "has": gettext_lazy("is given"),
    "lacks": gettext_lazy("is lacking"),
    "unknown": gettext_lazy("is said to be not known"),
    "is": gettext_lazy("is"),
    "contains": gettext_lazy("contains"),
    "between": gettext_lazy("is between"),
    "disputed": gettext_lazy("is disputed"),
    "one-source": gettext_lazy("rests on one source"),
}
_WITH_VALUE = ("is", "contains", "between")
_FOR_ANY_FIELD = ("disputed", "one-source")
_TO = "~~"  # Between the two ends of a range. No date or age holds it.


@dataclass(frozen=True, slots=True)
class Filter:
    """In an address it is `TEST:FIELD=TEXT`."""

    test: str
    key: str
    text: str = "1"

    @classmethod
    def typed(cls, key: str, test: str, text: str, last: str) -> "Filter":
        if test not in TESTS:
            raise BadValue(_("Choose what to ask of the field."))
        return cls(test, key, f"{text}{_TO}{last}" if test == "between" else text if test in _WITH_VALUE else "1")

    @property
    def parameter(self) -> str:
        return f"{self.test}:{self.key}"

    def field(self, fields: Mapping[str, Field]) -> Field | None:
        """None for any field."""
        if self.key == ANY_FIELD and self.key not in fields:
            if self.test not in _FOR_ANY_FIELD:
                raise BadValue(_("Choose a field for that. “Any fact” can be disputed, or rest on one source."))
            return None
        if self.key not in fields:
            raise BadValue(_("There is no field called “%s”.") % self.key)
        return fields[self.key]

    def words(self, fields: Mapping[str, Field]) -> str:
        label = fields[self.key].label if self.key in fields else _("Any fact") if self.key == ANY_FIELD else self.key
        if self.test != "between":
            return f"{label} {TESTS[self.test]} {self.text if self.test in _WITH_VALUE else ''}".strip()
        first, _to, last = self.text.partition(_TO)
        return f"{label} {TESTS[self.test]} " + _("%(first)s and %(last)s") % {
            "first": first or "…",
            "last": last or "…",
        }

    def matching(self, fields: Mapping[str, Field], unseen: Collection[str]) -> Q:
        """For labels. It raises BadValue for a filter that makes no sense."""
        field = self.field(fields)
        chosen = [field] if field else [each for each in fields.values() if each.privacy is not Privacy.NEVER]
        claims = _standing(chosen, unseen)
        given = claims.exclude(value="")
        match self.test:
            case "has":
                return _having(given)
            case "lacks":
                return ~_having(given)
            case "unknown":
                return _having(claims.filter(value="")) & ~_having(given)
            case "disputed":
                return _having(claims.filter(state=ClaimState.DISPUTED))
            case "one-source":
                return _on_one_source(given)
        assert field
        return _having(given.filter(self._of_value(field)))

    def _of_value(self, field: Field) -> Q:
        if self.test == "between":
            first, _to, last = self.text.partition(_TO)
            if not (first or last):
                raise BadValue(_("Give at least one end of the range."))
            return _within(field, *(_ordered(field, text) if text else None for text in (first, last)))
        text = required(self.text)
        if field.kind.REFERS_TO == "event":
            titled = Q(search_text=fold(text)) if self.test == "is" else Q(search_text__contains=fold(text))
            events = Event.objects.filter(titled | Q(id=text))
            return Q(linked_event__in=events.values("id"))
        if not field.kind.is_typed_in():
            return Q(value=text)
        if not field.kind.IS_CODED:
            return _in_any_case(text, whole=self.test == "is")
        if self.test == "contains":
            raise BadValue(_("“%s” is not made of words. Choose “is” or “is between”.") % field.label)
        value = field.kind.read(text)
        same = Q(value=value.store().text)
        return same if value.bounds() == (None, None) else same | _within(field, value, value)


def _ordered(field: Field, text: str) -> Value:
    if field.kind.bounds is Value.bounds or (value := field.kind.read(text)).bounds() == (None, None):
        raise BadValue(_("“%s” has no order, so nothing lies between two of its values.") % field.label)
    return value


def _within(field: Field, first: Value | None, last: Value | None) -> Q:
    """All that the value can mean lies in the range: "1977" is not between March and May 1977."""
    low, high = first.bounds()[0] if first else None, last.bounds()[1] if last else None
    if low is not None and high is not None and low > high:
        raise BadValue(_("Give the earlier or smaller “%s” first.") % field.label)
    return Q(*(each for each in (("lowest__gte", low), ("highest__lte", high)) if each[1] is not None))


def _in_any_case(text: str, *, whole: bool) -> Q:
    """SQLite knows the cases of ASCII alone, and PostgreSQL those of its locale. So other letters are spelled out."""
    if text.isascii():
        return Q(value__iexact=text) if whole else Q(value__icontains=text)

    def either(letter: str) -> str:
        cases = sorted({each for each in (letter, letter.lower(), letter.upper()) if len(each) == 1})
        return f"[{''.join(cases)}]" if letter.isalpha() else re.escape(letter)

    pattern = "".join(map(either, text))
    return Q(value__regex=f"^{pattern}$" if whole else pattern)


def _standing(fields: Collection[Field], unseen: Collection[str]) -> QuerySet[Claim]:
    """A filter must not tell what the person's own record keeps from this moderator."""
    keys = [each.key for each in fields]
    claims = Claim.objects.filter(field__in=keys, state__in=OPEN)
    if (retracted := Source.objects.exclude(retracted_at=None)).exists():
        claims = claims.exclude(source__in=retracted.values("id"))
    if not unseen:
        return claims
    hidden = Claim.objects.filter(field__in=keys, shown=False, victim__isnull=False).values_list("victim", flat=True)
    private = [each.key for each in fields if each.privacy is not Privacy.PUBLIC]
    # What a reviewer has kept private is private from every source, on each of the person's records.
    secret = Q(field__in=private) & ~Q(shown=True) | Q(victim__in=group_of(*hidden))
    return claims.exclude(Q(source__in=unseen) & secret)


def _having(claims: QuerySet[Claim]) -> Q:
    theirs = Exists(claims.filter(victim=OuterRef("victim")))
    if not Merge.objects.exists():
        return Q(theirs)
    return Q(theirs) | Q(victim__in=Merge.objects.filter(theirs).values("head"))


def _original() -> Any:
    """A claim's source or, if that is a reprint, the one that it came from."""
    paths = ["source"]
    while Source.objects.filter(**{f"{'derives_from__' * len(paths)}isnull": False}).exists():
        paths.append(f"{paths[-1]}__derives_from")
    return Coalesce(*reversed(paths)) if len(paths) > 1 else F("source")


def _on_one_source(claims: QuerySet[Claim]) -> Q:
    """Whether any one field of theirs does."""
    sources = Count(_original(), distinct=True)
    own = claims.filter(victim=OuterRef("victim")).values("field").annotate(sources=sources).filter(sources=1)
    if not Merge.objects.exists():
        return Q(Exists(own))
    heads = Merge.objects.values("head")
    joined = claims.filter(victim__in=Merge.objects.values("victim").union(heads))
    by_head = joined.annotate(head=Coalesce("victim__merge__head", "victim")).values("head", "field")
    merged = by_head.annotate(sources=sources).filter(sources=1).values_list("head", "field")
    return Q(Exists(own)) & ~Q(victim__in=heads) | Q(victim__in={head for head, _field in merged})
