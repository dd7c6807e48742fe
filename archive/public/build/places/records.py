"""A pure function from a place's data to its public document."""

from dataclasses import replace

from archive.public.build.mentions.redaction import withhold
from archive.public.build.reasons import Built, Reasons, Why
from archive.public.build.record_data import PlaceData, Surroundings
from archive.public.build.records import allowed_facts, copy_corrections, copy_fact, last_reviewed
from archive.public.build.rules import may_show, private_quotations, why_no_page
from archive.public.documents import PlaceDocument
from archive.values.facts import REVIEWED, Fact, Statement
from archive.values.subjects import About
from archive.values.types.coordinates import Coordinates
from archive.values.types.places import PlaceName, Within

from .reach import wording_key


def build_place(place: PlaceData, around: Surroundings) -> Built[PlaceDocument] | None:
    return None if why_no_page(place) else describe_place(place, around)


def describe_place(place: PlaceData, around: Surroundings) -> Built[PlaceDocument]:
    """What the place's record would hold if it were shown."""
    reasons = Reasons()
    reasons.left_out |= _not_to_show(place, around)
    kept = replace(place, statements=[each for each in place.statements if each.id not in reasons.left_out])
    facts = [_as_precise_as_allowed(fact, place) for fact in allowed_facts(kept, around, About.PLACE, reasons)]
    facts.sort(key=lambda fact: not isinstance(fact.value, PlaceName) or 0.5 * fact.value.is_former)
    quotations = private_quotations(place, facts, around.moments)
    # The passage that gives the coordinates gives them in full.
    rounded = (fact for fact in facts if isinstance(fact.value, Coordinates) and not fact.value.exact)
    quotations |= {each.citation.quotation: Why.TELLS_MORE for fact in rounded for each in fact.statements}
    document = PlaceDocument(
        id=place.id,
        facts=tuple(copy_fact(fact, around, quotations, reasons) for fact in facts),
        around=place.around,
        corrections=copy_corrections(place, facts, reasons),
        in_downloads=place.reach.in_downloads or place.stands_alone,
        reviewed=last_reviewed(facts),
    )
    return withhold(Built(document, facts, reasons, reading=around.names.place(document)), place)


def _not_to_show(place: PlaceData, around: Surroundings) -> dict[int, Why]:
    reviewed = [each for each in place.statements if each.state in REVIEWED and may_show(each)]

    def source_of(statement: Statement) -> str:
        return around.confidential.get(statement.citation.source_id, statement.citation.source_id)

    def is_backed(statement: Statement) -> bool:
        return not place.reach.sources or place.reach.stands_on(source_of(statement))

    def may_lead(name: Statement) -> bool:
        """A wording that was only linked here can be the address of someone who is not public."""
        known = {wording_key(listed[0].value.store().text), *place.reach.wordings}
        is_public = wording_key(name.value.store().text) in known or source_of(name) in place.reach.sources_of_events
        return is_public and is_backed(name)

    names = [each for each in reviewed if isinstance(each.value, PlaceName)]
    listed = [each for each in names if isinstance(each.value, PlaceName) and each.value.listed]
    # One wording names it until a moderator does. The others are slips of spelling, or say more than a name.
    leading = None if len(listed) < len(names) else next(filter(may_lead, listed), next(iter(listed), None))
    found = {each.id: Why.ANOTHER_NAME_LEADS for each in listed if each is not leading}
    for each in reviewed:
        if isinstance(each.value, Within) and not place.around:
            found[each.id] = Why.PLACE_NOT_PUBLIC
        elif isinstance(each.value, Coordinates):
            if place.reach.shown and not (place.reach.on_maps or place.stands_alone):
                found[each.id] = Why.ONLY_THE_LIVING
            elif each.value.listed and not is_backed(each):
                found[each.id] = Why.NOBODY_FROM_THAT_LIST
    return found


def _as_precise_as_allowed(fact: Fact, place: PlaceData) -> Fact:
    if not isinstance(fact.value, Coordinates):
        return fact
    for each in fact.statements:
        if each.id == place.exact_claim and isinstance(each.value, Coordinates):
            return replace(fact, value=replace(each.value, exact=True))
    # A locator can be the address of a map, with the spot in it.
    unplaced = (replace(each, citation=replace(each.citation, locator="")) for each in fact.statements)
    return replace(fact, statements=tuple(unplaced))
