"""Describing a source, and citing one: picked, created on the spot, or the moderator's own knowledge."""

from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from archive.admin.shared.inputs import errors_on, line, paragraph, tick
from archive.admin.shared.pickers import Picker, SourcePicker
from archive.admin.shared.title_checks import same_title
from archive.curation.sources.records import SourceDetails, add_source, personal_knowledge, web_address
from archive.models import Source, SourceKind, User
from archive.models.claims import LOCATOR_LIMIT, QUOTATION_LIMIT
from archive.values.dates.parser import read_date
from archive.values.facts import Citation, Statement
from archive.values.types.base import Value
from archive.values.types.dates import Date

_HOW = [("picked", _("A source already here")), ("new", _("A new source")), ("knew", _("I knew this person"))]


class DeskForm(forms.Form):
    """A form that knows who is filling it in, so that its pickers offer only what they may see."""

    def __init__(self, *arguments: Any, user: User, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.user = user
        self.add_inputs()
        for name, field in self.fields.items():
            if isinstance(field, Picker):
                field.offer(user, self[name].value())

    def add_inputs(self) -> None:
        """Add the inputs that depend on the archive."""


class SourceForm(DeskForm):
    title = line(_("Title"), _("If it has none, describe it: “Press cutting about the vigil”."), required=True)
    kind = forms.ChoiceField(label=_("Kind"), choices=SourceKind.choices, initial=SourceKind.NEWS, required=False)
    author = line(_("Author"), limit=300)
    publisher = line(_("Publisher"), limit=300)
    date = line(_("Date"), attrs={"data-understand": "date"})
    url = line(_("Web address"), limit=2000)
    confidential = tick(_("Confidential"), _("The public sees only its kind: “Testimony held by the archive”."))
    derives_from = SourcePicker(label=_("Copied from"), help_text=_("A reprint counts once, with its original."))
    source_note = paragraph(_("Private note"))

    @staticmethod
    def initial_of(source: Source) -> dict[str, Any]:
        columns = ("title", "kind", "author", "publisher", "url", "confidential")
        return {name: getattr(source, name) for name in columns} | {
            "date": Date.parse(source.date).to_inputs()[""] if source.date else "",
            "derives_from": source.derives_from_id,
            "source_note": source.note,
        }

    def describes_a_source(self) -> bool:
        return True

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.describes_a_source():
            with errors_on(self, "date"):
                data["date"] = read_date(data["date"]) if data.get("date") else None
            with errors_on(self, "url"):
                web_address(data.get("url", ""))
        return data

    def details(self) -> SourceDetails:
        data = self.cleaned_data
        return SourceDetails(
            **{name: data[name] for name in ("title", "author", "publisher", "date", "url", "confidential")},
            kind=data["kind"] or SourceKind.OTHER,
            derives_from_id=data["derives_from"] and data["derives_from"].id,
            note=data["source_note"],
        )


class CitingForm(SourceForm):
    """The part of a form that says where its facts come from."""

    how = forms.ChoiceField(
        label=_("How do you know?"),
        widget=forms.RadioSelect,
        choices=_HOW,
        error_messages={"required": _("Every fact needs a source. Say how you know.")},
    )
    source = SourcePicker(label=_("Source"))
    locator = line(_("Where in it"), _("A page, a paragraph, or a time such as 1:05."), limit=LOCATOR_LIMIT)
    quotation = paragraph(
        _("Its words"), _("A short quotation, which the public can read."), limit=QUOTATION_LIMIT, rows=2
    )
    attributed_to = line(_("Attributed to"), _("Public: “Her father”, “police”."), limit=LOCATOR_LIMIT)
    corrected: Statement | None = None

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["title"].required = False
        picker = self.fields["source"]
        self.initial.setdefault("how", "picked" if isinstance(picker, Picker) and picker.has_options else "new")

    def source_inputs(self) -> list[forms.BoundField]:
        return [self[name] for name in ("kind", "date", "author", "publisher", "url", "derives_from", "confidential")]

    def describes_a_source(self) -> bool:
        return self.cleaned_data.get("how") == "new"

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if data.get("how") == "picked" and not data.get("source") and "source" not in self.errors:
            self.add_error("source", _("Choose the source, or add a new one."))
        if self.describes_a_source() and not data.get("title") and "title" not in self.errors:
            self.add_error("title", _("Give the source a title, or describe it in a few words."))
        if self.describes_a_source() and (same := same_title(self, "title", SourcePicker())):
            data |= {"how": "picked", "source": same}
        return data

    def citation(self) -> Citation:
        """Creates the source if it is new. Call it in the transaction that saves the facts."""
        data = self.cleaned_data
        if data["how"] == "knew":
            # The form hides the other inputs, and whatever is left in them belongs to some other source.
            return Citation(personal_knowledge(self.user).id)
        if data["how"] == "same" and self.corrected:
            source_id = self.corrected.citation.source_id
        else:
            source_id = (data["source"] if data["how"] == "picked" else add_source(self.user, self.details())).id
        return Citation(source_id, data["locator"], data["quotation"], data["attributed_to"])

    def offer_same_source(self, corrected: Statement, source: Source | None) -> None:
        """For a correction. Nothing is chosen beforehand: a new value usually comes from another source."""
        self.initial["how"] = None
        if source and not source.retracted_at:
            self.corrected, how = corrected, self.fields["how"]
            assert isinstance(how, forms.ChoiceField)
            same = _("The same source, “%s”: it was entered wrongly") % source.title
            how.choices = [("same", same), *_HOW]


def carried_over(old: Statement, value: Value, new: Citation) -> Citation:
    """A correction's citation. This is not done in the form, where it would pass to another source unnoticed.

    The quotation is kept only with the same value: it is likely to hold the very thing that is being corrected.
    """
    was = old.citation
    if new.source_id != was.source_id:
        return new
    return replace(
        new,
        locator=new.locator or was.locator,
        quotation=new.quotation or (was.quotation if value.identity() == old.value.identity() else ""),
        attributed_to=new.attributed_to or was.attributed_to,
    )
