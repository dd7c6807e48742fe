"""Tell a record's history in sentences, with what stood before and after."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import get_language_bidi, gettext_lazy
from django.utils.translation import gettext as _

from archive.admin.people.cohort_labels import cohort_claims_in_words
from archive.admin.people.lists import label_name
from archive.admin.people.relative_labels import relatives_in_words
from archive.curation.bulk_edits.edits import reasons_of
from archive.models import (
    Ability,
    Action,
    Basis,
    Claim,
    Event,
    HistoryEntry,
    Import,
    PersonLabel,
    PlaceLabel,
    PlaceLink,
    Source,
    Tag,
    User,
    Wish,
)
from archive.public.build.record_data import statements_of
from archive.public.build.rules import may_show
from archive.values.facts import Statement

from .pickers import titles_of

_VERBS = {
    Action.ADDED: gettext_lazy("added this"),
    Action.EDITED: gettext_lazy("changed its details"),
    Action.PROPOSED: gettext_lazy("entered"),
    Action.ACCEPTED: gettext_lazy("accepted"),
    Action.DISPUTED: gettext_lazy("marked as disputed"),
    Action.REJECTED: gettext_lazy("rejected"),
    Action.SUPERSEDED: gettext_lazy("replaced"),
    Action.REOPENED: gettext_lazy("asked for a second look at"),
    Action.SHOWN: gettext_lazy("chose to show"),
    Action.HIDDEN: gettext_lazy("chose to keep private"),
    Action.QUOTATION_SHOWN: gettext_lazy("chose to show the quotation for"),
    Action.QUOTATION_HIDDEN: gettext_lazy("chose to keep private the quotation for"),
    Action.MOVED: gettext_lazy("moved up"),
    Action.LOOKALIKE_CLEARED: gettext_lazy("recorded that this is not the person whom they resemble"),
    Action.TAGGED: gettext_lazy("added a tag"),
    Action.UNTAGGED: gettext_lazy("removed a tag"),
    Action.NOTED: gettext_lazy("left a note"),
    Action.BASIS_RECORDED: gettext_lazy("recorded the basis for naming them"),
    Action.CONSENT_RECORDED: gettext_lazy("recorded their consent"),
    Action.CONSENT_ENDED: gettext_lazy("recorded that they no longer consent"),
    Action.PORTRAIT_CONSENT_RECORDED: gettext_lazy("recorded consent to showing"),
    Action.PORTRAIT_CONSENT_ENDED: gettext_lazy("recorded that there is no consent to showing"),
    Action.WAIT_PASSED: gettext_lazy("recorded that the waiting period has passed"),
    Action.HELD: gettext_lazy("placed a hold"),
    Action.HOLD_LIFTED: gettext_lazy("lifted a hold"),
    Action.PUBLISHED: gettext_lazy("published this"),
    Action.WITHDRAWN: gettext_lazy("withdrew this"),
    Action.RETRACTED: gettext_lazy("marked this as retracted"),
    Action.REINSTATED: gettext_lazy("marked this as standing again"),
    Action.COPY_CLEARED: gettext_lazy("let readers have the stored copy"),
    Action.COPY_KEPT_PRIVATE: gettext_lazy("made the stored copy private"),
    Action.TEXT_ADDED: gettext_lazy("added its text"),
    Action.FILE_ADDED: gettext_lazy("added a file"),
    Action.FILE_SET_ASIDE: gettext_lazy("set a file aside"),
    Action.FILE_BROUGHT_BACK: gettext_lazy("brought a file back"),
    Action.EXCERPT_CLEARED: gettext_lazy("cleared a recording for readers"),
    Action.EXCERPT_ENDED: gettext_lazy("took a recording down"),
    Action.EXCERPT_REWORDED: gettext_lazy("changed the transcript of a recording that is cleared for readers"),
    Action.CAPTURED: gettext_lazy("fetched a copy of its page"),
    Action.LINK_DIED: gettext_lazy("found that its link is dead"),
    Action.LINK_WORKS: gettext_lazy("found that its link works again"),
    Action.NAME_PROTECTED: gettext_lazy("protected a name"),
    Action.PROTECTION_ENDED: gettext_lazy("stopped protecting a name"),
    Action.MENTION_DECIDED: gettext_lazy("said who is meant by a name in its text"),
    Action.WORDING_LINKED: gettext_lazy("decided that a source means this place"),
    Action.WORDING_UNLINKED: gettext_lazy("decided that a source does not mean this place"),
    Action.SPOT_SHOWN: gettext_lazy("decided that the exact spot is public"),
    Action.SPOT_ROUNDED: gettext_lazy("decided that readers have the spot only to about a kilometre"),
    Action.PLACE_SETTLED: gettext_lazy("compared this with the places that it resembles"),
    Action.PAGE_WRITTEN: gettext_lazy("wrote a version of this"),
    Action.PAGE_PUBLISHED: gettext_lazy("published this"),
    Action.PAGE_CHANGE_REJECTED: gettext_lazy("rejected a version of this"),
    Action.PAGE_WITHDRAWN: gettext_lazy("withdrew this"),
    Action.TOLL_CHOSEN: gettext_lazy("chose which count leads"),
    Action.ATTRIBUTION_CHANGED: gettext_lazy("decided whether its page says who is held responsible"),
    Action.CORRECTION_PUBLISHED: gettext_lazy("published a correction"),
    Action.CORRECTION_REMOVED: gettext_lazy("took a correction down"),
    Action.CONTACT_ADDED: gettext_lazy("recorded a family contact"),
    Action.CONTACT_CHANGED: gettext_lazy("changed a family contact’s details"),
    Action.CONTACT_CONFIRMED: gettext_lazy("confirmed a family contact"),
    Action.CONTACT_REJECTED: gettext_lazy("rejected someone who said they were family"),
    Action.LINK_MADE: gettext_lazy("made a private link for a family contact"),
    Action.LINK_RENEWED: gettext_lazy("renewed a family contact’s private link"),
    Action.LINK_REVOKED: gettext_lazy("ended a family contact’s private link"),
    Action.WISHED: gettext_lazy("stated the family’s wishes"),
    Action.WISH_GRANTED: gettext_lazy("granted a wish"),
    Action.WISH_DECLINED: gettext_lazy("declined a wish"),
    Action.LETTER_DECIDED: gettext_lazy("dealt with a letter"),
    Action.LETTERS_CLOSED: gettext_lazy("closed letters"),
    Action.LETTERS_OPENED: gettext_lazy("opened letters again"),
    Action.MERGED: gettext_lazy("merged another record into this one"),
    Action.UNMERGED: gettext_lazy("undid a merge"),
    Action.PAIR_DIFFERENT: gettext_lazy("decided that this is not the same person as another"),
    Action.PAIR_UNSURE: gettext_lazy("was unsure whether this is the same person as another"),
    Action.IMPORTED: gettext_lazy("imported this list"),
    Action.IMPORT_UNDONE: gettext_lazy("undid an import"),
    Action.EDITED_IN_BULK: gettext_lazy("changed this record together with others"),
    Action.RESTORED: gettext_lazy("let stand again"),
    Action.EXPORTED: gettext_lazy("made a case file"),
    Action.QUESTION_ASKED: gettext_lazy("asked a question"),
    Action.QUESTION_CLOSED: gettext_lazy("closed a question"),
    Action.QUESTION_REOPENED: gettext_lazy("opened a question again"),
}
_COLUMNS = {
    "title": gettext_lazy("Title"),
    "kind": gettext_lazy("Kind"),
    "author": gettext_lazy("Author"),
    "publisher": gettext_lazy("Publisher"),
    "date": gettext_lazy("Date"),
    "url": gettext_lazy("Web address"),
    "confidential": gettext_lazy("Confidential"),
    "note": gettext_lazy("Private note"),
    "parent_id": gettext_lazy("Part of"),
    "derives_from_id": gettext_lazy("Copied from"),
}


def _column_label(name: str) -> str:
    """A version has its language after its column: "title (es)"."""
    column, space, language = name.partition(" ")
    return f"{_COLUMNS.get(column, column)}{space}{language}"


@dataclass(frozen=True, slots=True)
class Change:
    label: str
    after: str
    before: str | None = None


@dataclass(frozen=True, slots=True)
class Told:
    at: datetime.datetime
    sentence: str
    changes: list[Change]
    reason: str

    def in_short(self) -> str:
        arrow = " ← " if get_language_bidi() else " → "
        changes = "; ".join(
            f"{each.label}: {each.before[:80] + arrow if each.before else ''}{each.after[:80]}"
            for each in self.changes[:3]
        )
        return f"{self.sentence} ({changes})." if changes else f"{self.sentence}."


def is_secret(statement: Statement, source_visible: bool) -> bool:
    """What a confidential source says, and the public will not read, is as confidential as the source."""
    return not source_visible and not may_show(statement)


class _Names:
    """The words for the ids that some entries hold, looked up together, and only as far as the user may see."""

    def __init__(self, entries: list[HistoryEntry], user: User) -> None:
        details = [each.detail for each in entries if each.detail]
        ids = {id_ for detail in details for id_ in (*detail.get("claims", ()), detail.get("by")) if id_}
        self.statements = {each.id: each for _, each in statements_of(Claim.objects.filter(id__in=ids))}
        cited = {each.citation.source_id for each in self.statements.values()}
        self.visible = set(Source.all_visible_to(user).filter(id__in=cited).values_list("id", flat=True))
        self.unseen_reasons = reasons_of(Import.objects.exclude(source__in=Source.all_visible_to(user)))
        linked = {
            value
            for detail in details
            for column, values in detail.get("changes", {}).items()
            for value in values
            if column.endswith("_id") and value
        }
        self.titles = dict(Event.objects.filter(id__in=linked).values_list("id", "title"))
        self.titles |= dict(Source.all_visible_to(user).filter(id__in=linked).values_list("id", "title"))
        self.titles |= titles_of(self.statements.values())
        self.places: dict[str, str] = {}
        if named := {id_ for detail in details for id_ in (*detail.get("wordings", ()), detail.get("place")) if id_}:
            links = PlaceLink.objects.filter(key__in=named, source__in=Source.all_visible_to(user))
            self.places |= links.values_list("key", "wording")
            self.places |= PlaceLabel.objects.filter(place__in=named).values_list("place", "title")
        tags = Tag.objects.filter(id__in=[detail["tag"] for detail in details if "tag" in detail])
        wished = [id_ for detail in details for id_ in detail.get("wishes", ())]
        self.wishes = Wish.objects.in_bulk(wished if user.may(Ability.SEE_CONFIDENTIAL) else ())
        self.tags = dict(tags.values_list("id", "name"))
        self.relatives = relatives_in_words(self.statements.values())
        self.relatives |= cohort_claims_in_words(self.statements.values(), user)
        others = PersonLabel.objects.filter(victim__in=[detail["person"] for detail in details if "person" in detail])
        self.people = {each.victim_id: label_name(each) for each in others}

    def value(self, statement: Statement) -> str:
        if is_secret(statement, statement.citation.source_id in self.visible):
            return _("Private, and from a confidential source")
        words = self.relatives.get(statement.id) or statement.value.words()
        return self.titles.get(words, words) if statement.field.kind.REFERS_TO else words

    def reason(self, entry: HistoryEntry) -> str:
        """One that rests on a confidential source may well say who that is, or what they told."""
        detail = entry.detail or {}
        successor, claims = self.statements.get(detail.get("by", 0)), map(self.statements.get, detail.get("claims", ()))
        if (
            entry.reason in self.unseen_reasons
            or (successor and successor.citation.source_id not in self.visible)
            or any(each and is_secret(each, each.citation.source_id in self.visible) for each in claims)
        ):
            return ""
        return entry.reason and _(entry.reason)  # An import's own reasons are stored in English.

    def column(self, name: str, value: object) -> str:
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        if value and name.endswith("_id"):
            return self.titles.get(str(value), _("A confidential source"))
        return str(value) if value else _("nothing")

    def changes(self, entry: HistoryEntry) -> list[Change]:
        detail = entry.detail or {}
        claims = [self.statements[id_] for id_ in detail.get("claims", ()) if id_ in self.statements]
        if successor := self.statements.get(detail.get("by", 0)):
            return [Change(str(each.field.label), self.value(successor), self.value(each)) for each in claims]
        changes = [Change(str(each.field.label), self.value(each)) for each in claims]
        for name, (before, after) in detail.get("changes", {}).items():
            changes.append(Change(_column_label(name), self.column(name, after), self.column(name, before)))
        for wish in filter(None, map(self.wishes.get, detail.get("wishes", ()))):
            changes.append(Change(wish.label, wish.name or self.column("", wish.show)))
        if "on" in detail:
            changes.append(Change("", self.column("", detail["on"])))
        if "basis" in detail:
            changes.append(Change("", str(Basis(detail["basis"]).label)))
        if detail.get("tag") in self.tags:
            changes.append(Change(_("Tag"), self.tags[detail["tag"]]))
        if "person" in detail:
            changes.append(
                Change(_("The other record"), self.people.get(detail["person"], _("one that is no longer here")))
            )
        wordings = dict.fromkeys(self.places[key] for key in detail.get("wordings", ()) if key in self.places)
        changes += [Change(_("Wording"), each) for each in wordings]
        if detail.get("place") in self.places:
            changes.append(Change(_("The other record"), self.places[detail["place"]]))
        if "import" in detail:
            changes.append(Change(_("Import"), str(detail["import"])))
        return changes


def told(entries: Iterable[HistoryEntry], user: User) -> list[Told]:
    entries = list(entries)
    names = _Names(entries, user)
    actors = User.objects.in_bulk({each.actor_id for each in entries})

    def who(entry: HistoryEntry) -> str:
        return _("A family contact") if (entry.detail or {}).get("by_link") else str(actors[entry.actor_id])

    return [
        Told(
            each.at,
            f"{who(each)} {_VERBS.get(Action(each.action), each.action.replace('-', ' '))}",
            names.changes(each),
            names.reason(each),
        )
        for each in entries
    ]
