"""Which portraits may be shown. A child's needs consent, and whoever may have been under 18 counts as a child."""

from dataclasses import replace
from itertools import product

from archive.values.dates.edtf import number_of
from archive.values.facts import REVIEWED, ClaimState, Fact, Statement
from archive.values.types.ages import Age
from archive.values.types.dates import Date
from archive.values.types.portraits import ADULT, CHILD, Portrait

from .reasons import Reasons, Why
from .record_data import PersonData
from .unreviewed import Moments, came_later

# Dates are compared as YYYYMMDD.
_YEAR = 10_000
_CHILDHOOD = 18 * _YEAR
_ENDLESS = float("inf")


def _span(date: Date) -> tuple[float, float]:
    """The first and last day that it can mean. "About" and "possibly" reach a year further each way."""
    slack = _YEAR * any(point and (point.approximate or point.uncertain) for point in (date.start, date.end))
    return (
        -_ENDLESS if date.earliest is None else date.earliest - slack,
        _ENDLESS if date.latest is None else date.latest + slack,
    )


def _spans(statements: list[Statement], *fields: str) -> list[tuple[float, float]]:
    return [_span(each.value) for each in statements if each.field.key in fields and isinstance(each.value, Date)]


def _judge(statements: list[Statement], entered: int) -> str:
    ages = [each.value for each in statements if each.field.key == "age" and isinstance(each.value, Age)]
    births = _spans(statements, "born")
    ends = _spans(statements, "died", "disappeared") or _spans(statements, "detained")
    # The least and the most that each pair of dates leaves for their age.
    lives = [(end[0] - born[1], end[1] - born[0]) for born, end in product(births, ends)]
    if (
        any(age.agrees_with(Age(band="child")) for age in ages)
        or any(most < _CHILDHOOD for _least, most in lives)
        or any(entered - born[0] < _CHILDHOOD for born in births)
    ):
        return CHILD
    if ages:
        return ADULT  # A stated age settles what vague dates leave open.
    if lives:
        return CHILD if any(least < _CHILDHOOD for least, _most in lives) else ADULT
    return ""


def stage_of_life(person: PersonData) -> str:
    """CHILD, ADULT, or empty where the sources do not tell.

    Any source is enough to make someone a child, even one that is private, disputed or still waiting for review. Only
    reviewed ones make them an adult.
    """
    entered = number_of(person.entered_on)
    if _judge(person.statements, entered) == CHILD:
        return CHILD
    return _judge([each for each in person.statements if each.state in REVIEWED], entered)


def _withheld(person: PersonData, statement: Statement) -> Why | None:
    image_id = statement.value.store().text
    same = [
        (each, each.value.caption.shows)
        for each in person.statements
        if isinstance(each.value, Portrait) and each.value.image_id == image_id
    ]
    # An image that is not this person's own has no entry.
    if (consent := person.image_consents.get(image_id, False)) is False:
        return Why.PORTRAIT_REFUSED
    if any(each.state == ClaimState.DISPUTED for each, _shows in same):
        return Why.PORTRAIT_DISPUTED
    if consent:
        return None
    stage = stage_of_life(person)
    if stage == CHILD or any(shows == CHILD for _each, shows in same):
        return Why.PORTRAIT_OF_CHILD
    vouched = any(shows == ADULT and each.state in REVIEWED for each, shows in same)
    return None if stage == ADULT or vouched else Why.PORTRAIT_AGE_NOT_KNOWN


def without_withheld_portraits(person: PersonData, facts: list[Fact], moments: Moments, reasons: Reasons) -> list[Fact]:
    for fact in [each for each in facts if each.field.type == "portrait"]:
        known = [each for each in person.statements if not came_later(each, fact.statements, moments)]
        if why := _withheld(replace(person, statements=known), fact.statements[0]):
            facts = reasons.without(facts, [fact], why)
    return facts
