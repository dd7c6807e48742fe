"""Work out what each row adds: a whole person, or how it differs from what its list last said of them."""

from collections.abc import Hashable, Sequence
from collections.abc import Mapping as Lookup
from dataclasses import dataclass, field, replace
from functools import lru_cache

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from rapidfuzz import fuzz

from archive.curation.claims.proposals import Says
from archive.curation.imports.batches import Entry, Problem, past_the_gate
from archive.curation.imports.review_undo import taken_back
from archive.curation.people.tags import tag_called
from archive.importing.columns import names
from archive.importing.mapping.layout import DATE_PARTS, Layout
from archive.importing.mapping.place_keys import place_key
from archive.importing.rows.people import problem_in
from archive.models import Ability, Action, Claim, HistoryEntry, Tag, TaggedVictim, User
from archive.models.imports import Kind
from archive.public.build.record_data import statements_of
from archive.values.facts import OPEN, REVIEWED, Citation, ClaimState, Statement, confirms, contradict
from archive.values.types.base import Absent, Value
from archive.values.types.cohorts import Cohort
from archive.values.types.events import EventLink
from archive.values.types.names import Name
from archive.values.types.texts import Line
from archive.values.types.wordings import Where

from .cohort_ids import CohortIds
from .earlier import last_words
from .matches import Listed, Matching


@dataclass(frozen=True, slots=True)
class Known:
    """The ids that claims are made of. In a preview, whatever does not exist yet has none."""

    source: str
    events: Lookup[str, str]  # By title.
    further_sources: Lookup[str, str]  # By address.
    cohorts: CohortIds

    def with_ids(self, value: Value) -> Value:
        if isinstance(value, EventLink):
            return _link(self.events.get(value.event_id, value.event_id))
        return self.cohorts.of(value) if isinstance(value, Cohort) else value


@dataclass(frozen=True, slots=True)
class Terms:
    """Who imports, and what the list can speak of."""

    reviews: bool
    columns: Lookup[str, str]  # By field. That a row is silent means something only in these.

    @classmethod
    def of(cls, user: User, layout: Layout) -> "Terms":
        return cls(user.may(Ability.REVIEW), {field_of(key): column for column, key in reversed(layout.pairs())})


def field_of(key: str) -> str:
    """The field that a column's key feeds."""
    if place := place_key(key):
        return place.field
    whole, _dot, part = key.rpartition(".")
    return "name" if key in names.KEYS else whole if whole and part in DATE_PARTS else key


@dataclass(slots=True)
class _Record:
    """What the archive holds of someone of an earlier edition, but for what an undo took back."""

    statements: list[Statement] = field(default_factory=list)
    imported: list[Statement] = field(default_factory=list)
    tags: set[str] = field(default_factory=set)  # In lower case, with those that a moderator has taken off.


def event_titles(listed: Sequence[Listed]) -> set[str]:
    return {value.words() for each in listed for value in each.person.values("event")}


def urls(listed: Sequence[Listed]) -> set[str]:
    return {url for each in listed for url in each.person.urls}


def _records(ids: Sequence[str]) -> dict[str, _Record]:
    if not (records := {id_: _Record() for id_ in ids}):
        return {}
    claims, undone = Claim.objects.filter(victim__in=ids), taken_back(ids)
    imported = {id_ for id_, kind in claims.values_list("id", "batch__kind") if kind == Kind.LIST}
    for id_, statement in statements_of(claims.order_by("id")):
        if statement.id not in undone:
            records[id_].statements.append(statement)
            records[id_].imported += [statement] * (statement.id in imported)
    untagged = HistoryEntry.objects.filter(victim__in=ids, action=Action.UNTAGGED).values_list("victim", "detail")
    links = [(id_, detail["tag"]) for id_, detail in untagged if detail and "import" not in detail]
    links += TaggedVictim.objects.filter(content_object__in=ids).values_list("content_object", "tag")
    names = dict(Tag.objects.filter(id__in={tag for _id, tag in links}).values_list("id", "name"))
    for id_, tag in links:
        records[id_].tags.add(names.get(tag, "").lower())
    return records


def entries_for(listed: Sequence[Listed], matching: Matching, known: Known, terms: Terms) -> list[Entry]:
    changed = [each for each in listed if each.place in matching.found and not matching.is_as_before(each)]
    records = _records([matching.found[each.place] for each in changed])
    tags = set() if terms.reviews else {tag for each in changed for tag in each.person.tags}
    public = {name for name in tags if (tag := tag_called(name)) and tag.public}
    guarded = past_the_gate(list(records)) if public else set()
    entries = []
    for each in listed:
        victim = matching.found.get(each.place)
        whole = ([], []) if victim else (_says(each, known), list(each.person.tags))
        entry = Entry(each.row.number, each.part, each.person.ref, each.digest, victim, *whole)
        if victim and (record := records.get(victim)):
            # A running count says where a row stands, and nothing of its person.
            says = [said for said in _says(each, known) if said.field != "ref" or not matching.renumbered]
            news, remarks = _compare(each.row.number, says, record, known.source, terms)
            added = list({tag.lower(): tag for tag in each.person.tags if tag.lower() not in record.tags}.values())
            barred = [tag for tag in added if tag in public and victim in guarded]
            message = _("Only a reviewer can give a published person a public tag. Ask one to import this file again.")
            remarks += [problem_in(each.row.number, terms.columns.get("tags", ""), tag, message) for tag in barred]
            allowed = [tag for tag in added if tag not in barred]
            entry = replace(entry, says=news, tags=allowed, remarks=remarks, whole=not barred)
        entries.append(entry)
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
            known.with_ids(each.value),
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


def _compare(
    row: int, says: list[Says], record: _Record, source: str, terms: Terms
) -> tuple[list[Says], list[Problem]]:
    """What is to be proposed, and remarks on what can be neither proposed nor passed over in silence."""
    own = [each for each in record.statements if each.citation.source_id == source]
    last = last_words([each for each in record.imported if each.citation.source_id == source])
    # The next correction corrects one that still waits, and not what that was to correct.
    waiting = {each.corrects for each in record.imported if each.state in OPEN}
    said_now = {(each.field, _identity(each.value)) for each in says}
    standing = [each for each in own if each.state in OPEN and each.id not in waiting]
    dropped = [each for each in standing if (each.field.key, _identity(each.value)) not in said_now]
    news, remarks = [], []
    for new in says:
        same = [each for each in record.statements if _is_said(new, each)]
        if any(each in last or each.citation.source_id != source for each in same):
            continue  # The list said this last time too, whatever a reviewer has made of it.
        old = max(
            (each for each in reversed(dropped) if _corrects(new, each, last)),
            key=lambda each: fuzz.ratio(each.value.words(), new.value.words()) if each.field.many else 0,
            default=None,
        )
        if not old and any(each in standing for each in same):
            continue
        # What was rejected comes back only as a correction of something reviewed, which nobody accepts in bulk.
        if same and same[-1].state == ClaimState.REJECTED and not (old and old.state in REVIEWED):
            message = _("The list gives this again. A reviewer rejected it before, so it was not proposed.")
            words = new.wording if isinstance(new.value, Cohort) else new.value.words()
            remarks.append(problem_in(row, terms.columns.get(new.field, ""), words, message))
        elif old:
            dropped.remove(old)
            news.append(replace(new, corrects=old.id, reason=gettext_noop("A later reading of the list says this.")))
        else:
            news.append(new)
    given = {each.field for each in says if not isinstance(each.value, Absent)}
    for old in dropped:
        key = old.field.key
        if old not in last or key not in terms.columns or key in ("ref", "note") or isinstance(old.value, Absent):
            continue
        if old.field.many or key not in given:
            message = _("The list no longer gives this (%s). It stays on their record until a reviewer rejects it.")
            words = "" if isinstance(old.value, EventLink | Cohort) else old.value.words()
            remarks.append(problem_in(row, terms.columns[key], words, message % old.field.label))
    return news, remarks


def _identity(value: Value) -> Hashable:
    """A list that gives a place other coordinates has said something new."""
    return (value.identity(), value.spot) if isinstance(value, Where) else value.identity()


def _is_said(new: Says, old: Statement) -> bool:
    return (new.citation.source_id, new.field, _identity(new.value)) == (
        old.citation.source_id,
        old.field.key,
        _identity(old.value),
    )


def _corrects(new: Says, old: Statement, last: Sequence[Statement]) -> bool:
    if old.field.key != new.field or old.citation.source_id != new.citation.source_id or isinstance(new.value, Absent):
        return False
    if isinstance(new.value, Name) and isinstance(old.value, Name):
        return new.value.kind == old.value.kind and _is_latin(new.value) == _is_latin(old.value)
    if isinstance(new.value, Where) and new.value.identity() == old.value.identity():
        return True
    if old.field.many:
        return old in last and new.field not in ("note", "ref") and isinstance(old.value, Line | Cohort)
    statement = Statement(0, old.field, new.value, new.citation)
    # To go from "March 1977" to "1977" is to take the month back.
    return contradict(statement, old) or (old in last and confirms(old, statement))


def _is_latin(name: Name) -> bool:
    return next(filter(str.isalpha, name.text)) < "\u0250"
