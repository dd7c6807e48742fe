"""What a bulk edit will do, in numbers and with a few of its people, and what one that was made did."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.people.lists import Listed, listed
from archive.curation.bulk_edits.changes import Change, Edit, Effect, Operation, changes_for
from archive.curation.bulk_edits.edits import field_of
from archive.curation.people.standing_claims import leading, unseen_sources
from archive.curation.transactions import chunks
from archive.exporting.cells import names_referred_to
from archive.models import OwnField, PersonLabel, Selection, State, User
from archive.values.facts import Statement
from archive.values.spool import Spool
from archive.values.subjects import About
from archive.values.types.registry import restore

_EXAMPLES = 5  # Of each effect.
_WORDS = {
    Effect.GAINS: gettext_lazy("Will gain this fact"),
    Effect.AGREES: gettext_lazy("Have a value that agrees, and will gain this source for it"),
    Effect.CONFLICTS: gettext_lazy("Have another value. Both will stand, for a reviewer to choose between"),
    Effect.CORRECTED: gettext_lazy("Will be corrected"),
    Effect.REJECTED: gettext_lazy("Will have a value rejected"),
    Effect.ALREADY: gettext_lazy("Have this already, and will be left as they are"),
    Effect.NOTHING: gettext_lazy("Have no such value, and will be left as they are"),
    Effect.MEANWHILE: gettext_lazy("Were changed after you chose them, and will be left as they are"),
}


@dataclass(frozen=True, slots=True)
class Group:
    words: str
    count: int
    examples: list[tuple[Listed, str]]  # Each with what the field now says.


@dataclass(frozen=True, slots=True)
class Preview:
    sentence: str
    groups: list[Group]
    changed: int
    published: int  # Of those who are changed.


def in_words(edit: Edit) -> str:
    field = OwnField.registry().get(About.PERSON, edit.field)

    def said(stored: tuple[str, object] | None) -> str:
        value = restore(field.type, *stored)  # type: ignore[misc]
        return _now([Statement(0, field, value, edit.citation)])

    parts = {"field": field.label, "value": edit.value and said(edit.value), "only": edit.only and said(edit.only)}
    sentence = {
        Operation.SET: _("Set “%(field)s” to “%(value)s”"),
        Operation.CORRECT: _("Correct “%(field)s” to “%(value)s”"),
        Operation.REJECT: _("Reject “%(field)s”"),
    }[edit.operation]
    return (sentence + (_(", where it says “%(only)s”") if edit.only else "")) % parts


def _now(statements: list[Statement]) -> str:
    names = names_referred_to(statements)
    return " · ".join(names.get(each.value.store().text) or each.value.words() for each in leading(statements))


def preview_of(edit: Edit, selection: Selection, user: User) -> Preview:
    field, unseen = field_of(edit), unseen_sources(user)
    counts, examples, changed, published = Counter[Effect](), defaultdict[Effect, list[Change]](list), 0, 0
    # Ids are random, so the first of them are a fair sample.
    for ids in chunks(Spool(selection.people.order_by("victim").values_list("victim", flat=True).iterator())):
        changes = list(changes_for(edit, field, ids, unseen, selection.chosen_at))
        for change in changes:
            counts[change.effect] += 1
            if len(examples[change.effect]) < _EXAMPLES:
                examples[change.effect].append(change)
        changing = [each.person_id for each in changes if each.says or each.rejected]
        changed += len(changing)
        states = PersonLabel.objects.filter(victim__in=changing).values_list("state", flat=True)
        published += list(states).count(State.PUBLISHED)
    groups = []
    for effect in (each for each in Effect if counts[each]):
        before = {each.person_id: _now(list(each.before)) for each in examples[effect]}
        people = listed(PersonLabel.objects.filter(victim__in=before), _EXAMPLES)
        groups.append(Group(str(_WORDS[effect]), counts[effect], [(e, before[e.label.victim_id]) for e in people]))
    return Preview(in_words(edit), groups, changed, published)
