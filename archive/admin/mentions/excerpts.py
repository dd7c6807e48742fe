"""A name in its passage, with where that stands, for a moderator who must say who is meant."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from archive.admin.people.lists import Listed
from archive.admin.views import address
from archive.curation.erasure.name_traces import Naming, record_of
from archive.models import (
    Ability,
    ArchiveSettings,
    Claim,
    Event,
    FamilyContact,
    HistoryEntry,
    Letter,
    Mention,
    OwnField,
    PageVersion,
    PersonLabel,
    PlaceLabel,
    Source,
    SourcePage,
    SourceText,
    Tag,
    User,
)
from archive.models.mentions import SITE
from archive.values.subjects import About

_AROUND = 300
_PARTS = {
    "page": gettext_lazy("A page or a notice"),
    "quotation": gettext_lazy("A quotation"),
    "locator": gettext_lazy("Where in a source"),
    "attributed_to": gettext_lazy("Whose words"),
    "title": gettext_lazy("Its title"),
    "author": gettext_lazy("Its author"),
    "publisher": gettext_lazy("Its publisher"),
    "url": gettext_lazy("Its web address"),
    "tag": gettext_lazy("A tag"),
    "label": gettext_lazy("Label"),
    "correction": gettext_lazy("A correction"),
}
_ROWS = {
    PageVersion: gettext_lazy("A page or a notice"),
    SourceText: gettext_lazy("Its stored text"),
    SourcePage: gettext_lazy("A page that is being read"),
    Source: gettext_lazy("Its details"),
    Event: gettext_lazy("Its title"),
    HistoryEntry: gettext_lazy("A note, or the history"),
    FamilyContact: gettext_lazy("A family contact"),
    Tag: gettext_lazy("A tag"),
}


@dataclass(frozen=True, slots=True)
class Excerpt:
    before: str = ""
    name: str = ""  # Empty where the user may not read it.
    after: str = ""
    what: str = ""
    record: str = ""
    url: str = ""
    attached: bool = False  # It is a letter with an attachment.


def _cut(text: str, start: int, end: int) -> tuple[str, str, str]:
    before, after = text[max(0, start - _AROUND) : start], text[end : end + _AROUND]
    return "…" * (start > _AROUND) + before, text[start:end], after + "…" * (end + _AROUND < len(text))


def _records(ids: Sequence[str], user: User) -> dict[str, tuple[str, str]]:
    """By id: what each is called, and its address at the desk."""
    found = {
        SITE: (
            _("The settings and the memorial’s own pages"),
            address("settings") if user.may(Ability.ADMINISTER) else "",
        )
    }
    for each in map(Listed, PersonLabel.objects.filter(victim__in=ids).select_related("event")):
        found[each.label.victim_id] = each.with_details, address("person", each.label.victim_id)
    for kind, rows in (("event", Event.objects.all()), ("source", Source.all_visible_to(user))):
        found |= {id_: (title, address(kind, id_)) for id_, title in rows.filter(id__in=ids).values_list("id", "title")}
    places = PlaceLabel.objects.filter(place__in=ids).values_list("place", "title")
    return found | {id_: (title, address("place", id_)) for id_, title in places}


def _field_label(kind: str, key: str) -> str:
    if kind == SITE:
        return str(ArchiveSettings._meta.get_field(key).verbose_name).capitalize()  # type: ignore[union-attr]
    return str(OwnField.registry().of(About(kind))[key].label)


def excerpt_of_mention(mentions: Sequence[Mention], user: User) -> dict[str, Excerpt]:
    """By the id of each. Their texts are all meant for the public, so any reviewer may read them."""
    records = _records([each.record_id for each in mentions], user)
    fields = {(each.kind, each.field) for each in mentions if each.part not in _PARTS}
    labels = {each: _field_label(*each) for each in fields}
    return {
        each.id: Excerpt(
            *_cut(each.text, each.start, each.end),
            str(_PARTS.get(each.part) or labels[each.kind, each.field]),
            *records.get(each.record_id, ("", "")),
        )
        for each in mentions
    }


def excerpt_of_naming(naming: Naming, user: User) -> Excerpt:
    row = naming.row
    if not naming.visible_to(user):
        return Excerpt(what=_("A confidential text. Someone who may see confidential sources must answer for it."))
    record, url = _records([naming.record_id], user).get(naming.record_id, ("", ""))
    what = str(_ROWS.get(type(row), ""))
    if isinstance(row, Claim):
        what = str(_PARTS["quotation"]) if row.quotation == naming.text else _field_label(record_of(row)[0], row.field)
    if isinstance(row, Letter):
        record, url = _("Letter %d") % row.pk, address("letter", row.pk)
        what = "" if row.text == naming.text else _("Its sender")
    attached = isinstance(row, Letter) and bool(row.file_id) and row.text == naming.text
    return Excerpt(
        *_cut(naming.text, naming.start, naming.end),
        what,
        record or _("An import or the like") * (not what),
        url,
        attached,
    )
