"""Bring people's names in the index up to date, and say which public records must then be read again."""

from collections.abc import Collection, Sequence

from archive.matching.mentions.bearers import HIDDEN, NameState
from archive.matching.mentions.shapes import shape_of
from archive.matching.mentions.words import anchor_of
from archive.models import IndexedText, State
from archive.public.build.order import in_order
from archive.public.build.protected_names import ProtectedNames
from archive.public.build.reasons import Reasons
from archive.public.build.record_data import PersonData
from archive.public.build.rules import Obstacle, may_show, obstacles
from archive.public.build.wishes import as_wished
from archive.values.facts import REVIEWED, settle
from archive.values.subjects import About

from .discretion import holders_quoting
from .known_names import NameRow, Names, name_rows, names_of, replace_rows, rows_of, states_when_shown
from .lookup import protected_by_anchor
from .text_index import Holder, NameKey, holders_asking_about, holders_of

_TAKEN_DOWN = {Obstacle.HELD, Obstacle.OBJECTION, Obstacle.NO_CONSENT}


def _states(person: PersonData, names: Names) -> dict[str, NameState]:
    found = obstacles(person) if person.state != State.DRAFT or person.held or person.refused else []
    if person.state == State.PUBLISHED and not found:
        claims = [each for each in person.statements if each.field.key == "name"]
        shown = [each for each in claims if each.state in REVIEWED and may_show(each)]
        if person.refused:
            shown = [fact.statements[0] for fact in as_wished(person, in_order(settle(shown), About.PERSON), Reasons())]
        return states_when_shown(names, {each.value.store().text for each in shown})
    reasons = _TAKEN_DOWN - ({Obstacle.NO_CONSENT} if person.state == State.DRAFT else set())
    if person.state == State.WITHDRAWN or not reasons.isdisjoint(found):
        return dict.fromkeys(names, NameState.TAKEN_DOWN)
    # Someone whose page has lost its name or its source is as little to be named as a draft.
    return dict.fromkeys(names, NameState.DRAFT)


def index_names(people: Sequence[PersonData]) -> set[Holder]:
    """Do this before their pages are built. Returns the records on whose texts the change may bear."""
    named = [(each, names := names_of(each), _states(each, names)) for each in people]
    gone, come = replace_rows([each.id for each in people], rows_of(named))
    # A name that is not hidden, or was there before, matters only where some name is in question already.
    staying = {(row.victim, row.spelling) for row in come}
    quiet = {row for row in come if row.state not in HIDDEN}
    quiet |= {row for row in gone if (row.victim, row.spelling) in staying}
    loud = (gone | come) - quiet
    return _naming(loud) | _naming(quiet, in_question=True) | _tied_to(gone | come)


def holders_of_person(ids: Collection[str]) -> set[Holder]:
    """For someone who is about to be deleted."""
    rows = set(name_rows(victim=ids))
    return _naming(rows) | _tied_to(rows)


def _naming(rows: set[NameRow], *, in_question: bool = False) -> set[Holder]:
    keys = {NameKey(row.anchor, frozenset(row.other_anchors.split()), row.state != NameState.DRAFT) for row in rows}
    if shown := [row for row in rows if row.state == NameState.SHOWN]:
        protected = protected_by_anchor(ProtectedNames().every)
        anchors = {anchor_of(part) for row in shown for part in shape_of(row.spelling).parts} if protected else ()
        keys.update(key for anchor in anchors for key, _name in protected.get(anchor, ()) if not key.others)
    return holders_of(keys, in_question=in_question)


def _tied_to(rows: set[NameRow]) -> set[Holder]:
    """One word can name some people, and their passages matter, in the records that are tied to them."""
    if not (tied := [row for row in rows if row.state == NameState.TAKEN_DOWN or row.unquoted]):
        return set()
    people, ties = {row.victim for row in tied}, {tie for row in tied for tie in row.ties.split()}
    holders = set(IndexedText.objects.filter(record_id__in=list(ties)).values_list("kind", "record_id"))
    return holders | holders_asking_about(people) | holders_quoting(people, any_source=any(e.unquoted for e in tied))
