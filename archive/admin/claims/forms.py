"""Forms that enter facts with their source: one fact, a whole person, or a whole event."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django import forms
from django.forms import BoundField
from django.utils.translation import gettext_lazy as _
from django.utils.translation import override

from archive.admin.shared.inputs import errors_on, line, paragraph, reason, tick
from archive.admin.shared.pickers import EventPicker
from archive.admin.shared.title_checks import same_title
from archive.admin.sources.forms import CitingForm
from archive.curation.claims.proposals import Says
from archive.curation.site.hidden_fields import hidden_fields
from archive.models import Event, OwnField
from archive.values.consistency import impossibility
from archive.values.facts import Citation
from archive.values.fields import BUILT_IN, DEATH_FIELDS, Field
from archive.values.subjects import About
from archive.values.types.base import Label, Value
from archive.values.types.choices import DIED

from .value_inputs import inputs_for, read_value


def input_name(slot: str, part: str = "") -> str:
    """The name of an input. The prefix keeps facts apart from the source's inputs."""
    return "-".join(filter(None, ("fact", slot.replace(".", "-"), part)))


def names_to_protect(label: Label = "", **options: Any) -> forms.CharField:
    return paragraph(
        label or _("Are there names to protect?"),
        _(
            "A perpetrator, someone wrongly accused, a living witness. One on each line, with other spellings on lines "
            "of their own. They will appear in nothing public about this event."
        ),
        **options,
    )


class FactsForm(CitingForm):
    """Each slot takes one value of one field."""

    def __init__(self, *arguments: Any, slots: dict[str, Field], **options: Any) -> None:
        self.slots = slots
        self.values: dict[str, Value] = {}
        self._parts: dict[str, list[str]] = {}
        super().__init__(*arguments, **options)

    def add_inputs(self) -> None:
        for slot, field in self.slots.items():
            inputs = inputs_for(field)
            self._parts[slot] = list(inputs)
            self.fields.update({input_name(slot, part): each for part, each in inputs.items()})

    def inputs(self, slots: Iterable[str], *, optional: bool = False) -> list[BoundField]:
        return [
            self[input_name(slot, each.part)]
            for slot in slots
            for each in self.slots[slot].kind.inputs(self.slots[slot].key)
            if optional or not each.optional
        ]

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        for slot, field in self.slots.items():
            names = {part: input_name(slot, part) for part in self._parts[slot]}
            if data.get(names[""]) and not any(name in self.errors for name in names.values()):
                with errors_on(self, names[""]):
                    self.values[slot] = read_value(field, {part: data[name] for part, name in names.items()})
        return data

    def claims(self, citation: Citation) -> list[Says]:
        return [
            Says(self.slots[slot].key, value, self.cite(slot, citation), self._wording(slot, value))
            for slot, value in self.values.items()
        ]

    def cite(self, slot: str, citation: Citation) -> Citation:
        return citation

    def _wording(self, slot: str, value: Value) -> str:
        typed = self.cleaned_data[input_name(slot)]
        with override("en"):  # What is stored must not depend on the desk's language.
            return typed if self.slots[slot].kind.IS_PARSED and typed != value.words() else ""


class OneFactForm(FactsForm):
    inferred = tick(_("Inferred"), _("The source implies this, and does not say it outright."))

    def __init__(self, *arguments: Any, field: Field, correcting: bool = False, **options: Any) -> None:
        super().__init__(*arguments, slots={"value": field}, **options)
        self.fields[input_name("value")].required = True
        self.fields[input_name("value")].widget.attrs["autofocus"] = not self.is_bound
        if correcting:
            self.fields["reason"] = reason(_("Why is it being corrected?"))

    def value_inputs(self) -> list[BoundField]:
        return self.inputs(["value"], optional=True)

    def cite(self, slot: str, citation: Citation) -> Citation:
        return replace(citation, inferred=self.cleaned_data["inferred"])


class PersonForm(FactsForm):
    """A person with any of their facts, an event and a source."""

    FIRST = ("name", "outcome", "age", "born", "died")

    name_inferred = tick(_("The name is inferred"), _("Say, a surname known only from a parent’s."))
    speaker = line(_("Whose words"), _("As the public will read it: “Her father”."), limit=300)
    event_how = forms.ChoiceField(
        label=_("Event"),
        widget=forms.RadioSelect,
        required=False,
        choices=[("picked", _("An event already here")), ("new", _("A new event")), ("", _("No event"))],
    )
    event = EventPicker(label=_("Which event"))
    event_title = line(
        _("What is the event called?"), _("In plain words: “The fire at the harbour school”."), limit=300
    )
    protect = names_to_protect(rows=2)
    # The answer to "is this someone who is already here?": their id, or "nobody".
    same_as = forms.CharField(required=False, max_length=20)
    same_event: Event | None = None  # What was typed as a new event turned out to be this one.

    def __init__(self, *arguments: Any, needs_name: bool = True, **options: Any) -> None:
        fields, hidden = dict(OwnField.registry().of(About.PERSON)), hidden_fields()
        slots = {
            key: field
            for key, field in fields.items()
            if key not in ("event", "ref", "count", *hidden) and field.kind.is_typed_in()
        }
        slots["other-name"] = replace(fields["name"], label=_("Another name or spelling"))
        super().__init__(*arguments, slots=slots, **options)
        self.fields[input_name("name")].required = needs_name
        self.fields[input_name("name")].widget.attrs["autofocus"] = needs_name and not self.is_bound
        self.fields[input_name("other-name", "kind")].label = _("Kind of the other name")
        self.fields[input_name("other-name", "language")].label = _("Language of the other name")
        picker = self.fields["event"]
        has_events = needs_name and isinstance(picker, EventPicker) and picker.has_options
        self.initial.setdefault("event_how", "picked" if has_events else "")

    def first_inputs(self) -> list[BoundField]:
        return self.inputs(self.FIRST)

    def name_inputs(self) -> list[BoundField]:
        other = [self[input_name("other-name", part)] for part in ("", "kind", "language")]
        return [*self.inputs(["name"], optional=True)[1:], self["name_inferred"], *other]

    def more_inputs(self) -> list[BoundField]:
        inputs = self.inputs(slot for slot in self.slots if slot not in (*self.FIRST, "other-name"))
        inputs.insert(inputs.index(self[input_name("tribute")]) + 1, self["speaker"])
        return inputs

    def name_inputs_used(self) -> bool:
        return any(each.value() not in (None, "", False, "full") for each in self.name_inputs())

    def more_inputs_used(self) -> bool:
        return any(each.value() for each in self.more_inputs())

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if data.get("event_how") == "picked" and not data.get("event") and "event" not in self.errors:
            self.add_error("event", _("Choose the event, or say that there is none."))
        if data.get("event_how") == "new" and not data.get("event_title") and "event_title" not in self.errors:
            self.add_error("event_title", _("Give the event a title."))
        if data.get("event_how") == "new":
            self.same_event = same_title(self, "event_title", EventPicker())
        gives_a_death = any(slot in self.values and self.values[slot].store().text for slot in DEATH_FIELDS)
        if gives_a_death and self.values.setdefault("outcome", DIED) != DIED:
            self.add_error(
                input_name("outcome"),
                _("A date or place of death is recorded only for someone who died. Change one or the other."),
            )
        if problem := impossibility(
            (self.slots[slot].key, value) for slot, value in self.values.items() if slot != "age"
        ):
            self.add_error(input_name("born"), problem)
        if not self.values and not self.errors and not data.get("event_how"):
            self.add_error(None, _("Fill in at least one fact."))
        return data

    def cite(self, slot: str, citation: Citation) -> Citation:
        if slot == "note":
            return replace(citation, quotation="")
        if slot == "tribute":
            return replace(citation, quotation="", attributed_to=self.cleaned_data["speaker"] or citation.attributed_to)
        return replace(citation, inferred=True) if slot == "name" and self.cleaned_data["name_inferred"] else citation


class EventForm(FactsForm):
    """A new event. It needs a source only if any facts are given."""

    event_title = line(
        _("What is the event called?"), _("In plain words: “The fire at the harbour school”."), limit=300, required=True
    )
    protect = names_to_protect(rows=2)
    parent = EventPicker(label=_("Part of"), help_text=_("A larger event, such as a war, if there is one."))
    same_event: Event | None = None  # It turned out to be this one, which is here already.

    def __init__(self, *arguments: Any, **options: Any) -> None:
        slots = {key: BUILT_IN.get(About.EVENT, key) for key in ("date", "place", "account", "toll")}
        super().__init__(*arguments, slots=slots, **options)

    def value_inputs(self) -> list[BoundField]:
        return self.inputs(self.slots)

    def clean(self) -> dict[str, Any]:
        if not any(self.cleaned_data.get(input_name(slot)) for slot in self.slots) and not self.cleaned_data.get(
            "title"
        ):
            self.cleaned_data["how"] = ""
        self.same_event = same_title(self, "event_title", EventPicker())
        return super().clean()
