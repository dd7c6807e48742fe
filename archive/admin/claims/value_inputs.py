"""Make the form fields that a type of value asks for, and read a value back from them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django import forms
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _

from archive.admin.shared.inputs import line, paragraph, tick
from archive.admin.shared.pickers import EventPicker, PlacePicker
from archive.values.errors import BadValue
from archive.values.fields import Field, Privacy
from archive.values.types.base import NOT_KNOWN, WITHHELD, Input, Value

_ABSENT = {"not known": NOT_KNOWN, "unknown": NOT_KNOWN, "withheld": WITHHELD}
# As the desk writes them in its other languages. They mean the same at any desk.
_ABSENT |= dict.fromkeys(("no se sabe", "desconocido", "desconocida", "غير معروف", "غير معروفة"), NOT_KNOWN)
_ABSENT |= dict.fromkeys(("reservado", "محجوب"), WITHHELD)
_NOTES = {Privacy.PRIVATE: _("Private, unless a reviewer chooses to show it."), Privacy.NEVER: _("Never public.")}


def inputs_for(field: Field) -> dict[str, forms.Field]:
    """The main input has the key "", and any others the name of the part that they give."""
    main, *others = field.kind.inputs(field.key)
    main = main._replace(label=main.label or field.label, hint=_NOTES.get(field.privacy) or main.hint)
    return {each.part: form_field(each) for each in (main, *others)}


def form_field(wanted: Input) -> forms.Field:
    label, hint = wanted.label, wanted.hint
    match wanted.widget:
        case "choice":
            return forms.ChoiceField(label=label, help_text=hint, required=False, choices=wanted.choices)
        case "event":
            return EventPicker(label=label)
        case "place":
            return PlacePicker(label=label)
        case "tick":
            return tick(label, hint)
        case "language":
            return line(label, hint, limit=20, attrs={"list": "languages"})
        case "paragraph" | "long paragraph":
            return paragraph(label, hint, rows=3 if wanted.widget == "paragraph" else 6)
    return line(label, hint, attrs={"data-understand": wanted.read_as} if wanted.read_as else {})


def read_value(field: Field, parts: Mapping[str, Any]) -> Value:
    """The value that the inputs give, fit to be kept, or BadValue."""
    absent = isinstance(parts[""], str) and _ABSENT.get(parts[""].lower().rstrip("."))
    return field.check(absent or field.kind.from_inputs(parts), timezone.now().date())


def typed_as(field: Field, value: Value) -> dict[str, Any]:
    """What to put in the inputs. In the desk's language, unless that would be read back as something else."""
    with translation.override("en"):
        english = value.to_inputs()
    if (own := value.to_inputs()) != english:
        with suppress(BadValue):
            if read_value(field, own).store() == read_value(field, english).store():
                return own
    return english
