"""Work out what each row adds to the archive: a whole person, or whatever its source has not said of them before."""

from collections import defaultdict
from collections.abc import Mapping as Lookup
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.utils.translation import gettext as _

from archive.curation.importing import Entry
from archive.curation.recording import Says
from archive.models import Claim, TaggedVictim
from archive.public.building.dossiers import statements_of
from archive.values.base import Absent
from archive.values.names import Name
from archive.values.settling import OPEN, Citation, Statement, contradict
from archive.values.texts import EventLink

from .editions import Listed, Matching


@dataclass(frozen=True, slots=True)
class Known:
    """The ids that claims are made of. In a preview, whatever does not exist yet has none."""

    source: str
    events: Lookup[str, str]  # By title.
    further_sources: Lookup[str, str]  # By address.


def event_titles(listed: Sequence[Listed]) -> set[str]:
    return {value.words() for each in listed for value in each.person.values("event")}


def urls(listed: Sequence[Listed]) -> set[str]:
    return {url for each in listed for url in each.person.urls}


def is_as_before(listed: Listed, matching: Matching) -> bool:
    old = matching.earlier.get(matching.found.get(listed.place, ""))
    return bool(old and old.intact and old.digest == listed.digest and old.ref.partition("\n")[0] == listed.person.ref)


def entries_for(listed: Sequence[Listed], matching: Matching, known: Known) -> list[Entry]:
    unchanged = {each.place for each in listed if is_as_before(each, matching)}
    compared = [
        matching.found[each.place] for each in listed if each.place in matching.found and each.place not in unchanged
    ]
    before: dict[str, list[Statement]] = defaultdict(list)
    for id_, statement in statements_of(Claim.objects.filter(victim__in=compared).order_by("id")):
        before[id_].append(statement)
    tagged = set(TaggedVictim.objects.filter(content_object__in=compared).values_list("content_object", "tag__name"))
    entries = []
    for each in listed:
        victim = matching.found.get(each.place)
        says, tags = ([], []) if each.place in unchanged else (_says(each, known), list(each.person.tags))
        if victim:
            says = _news(says, before[victim])
            tags = [tag for tag in tags if (victim, tag) not in tagged]
        entries.append(Entry(each.row.number, each.part, each.person.ref, each.digest, victim, says, tags))
    return entries


@lru_cache(maxsize=1024)
def _link(event_id: str) -> EventLink:
    """Claims that share one object have it checked once."""
    return EventLink(event_id)


def _says(listed: Listed, known: Known) -> list[Says]:
    cited, said = Citation(known.source, listed.row.locator), listed.person.said
    says = [
        Says(
            each.field,
            _link(known.events.get(each.value.event_id, each.value.event_id))
            if isinstance(each.value, EventLink)
            else each.value,
            Citation(known.source, listed.row.locator, inferred=True) if each.inferred else cited,
            each.wording,
        )
        for each in (said if len({each.field for each in said}) == len(said) else dict.fromkeys(said))
    ]
    # All we know of a further source is that the list gives it for this person.
    for url in listed.person.urls if says[0].field == "name" else ():
        locator = f"row {listed.row.number} of the list that cites this"
        says.append(Says("name", says[0].value, Citation(known.further_sources.get(url, url), locator, inferred=True)))
    return says


def _news(says: list[Says], before: list[Statement]) -> list[Says]:
    """What a reviewer has rejected or replaced is not proposed again."""
    said_before = {(each.citation.source_id, each.field.key, each.value.identity()) for each in before}
    said_now = {(each.citation.source_id, each.field, each.value.identity()) for each in says}
    dropped = [
        each
        for each in before
        if each.state in OPEN and (each.citation.source_id, each.field.key, each.value.identity()) not in said_now
    ]
    news = []
    for new in says:
        if (new.citation.source_id, new.field, new.value.identity()) in said_before:
            continue
        if old := next((each for each in reversed(dropped) if _corrects(new, each)), None):
            dropped.remove(old)
            new = Says(
                new.field, new.value, new.citation, new.wording, old.id, _("A later reading of the list says this.")
            )
        news.append(new)
    return news


def _corrects(new: Says, old: Statement) -> bool:
    if old.field.key != new.field or old.citation.source_id != new.citation.source_id or isinstance(new.value, Absent):
        return False
    if isinstance(new.value, Name) and isinstance(old.value, Name):
        return new.value.kind == old.value.kind and _is_latin(new.value) == _is_latin(old.value)
    return not old.field.many and contradict(Statement(0, old.field, new.value, new.citation), old)


def _is_latin(name: Name) -> bool:
    return next(filter(str.isalpha, name.text)) < "\u0250"
