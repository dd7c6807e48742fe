"""Plain inputs that the desk's forms share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from archive.values.errors import BadValue
from archive.values.types.base import Label
from archive.values.words.text import LINE_LIMIT, PARAGRAPH_LIMIT


class Private(forms.CharField):
    """Words for other moderators, on which no public page depends."""


def line(label: Label, help_text: Label = "", *, limit: int = LINE_LIMIT, **options: Any) -> forms.CharField:
    """The limit is checked on saving, not by the browser, which would cut pasted text short without a word."""
    attributes = {"dir": "auto", "autocomplete": "off", **options.pop("attrs", {})}
    widget = (
        forms.Textarea({**attributes, "rows": options.pop("rows")})
        if "rows" in options
        else forms.TextInput(attributes)
    )
    field: forms.CharField = options.pop("kind", forms.CharField)(
        label=label, help_text=help_text, max_length=limit, widget=widget, **{"required": False, **options}
    )
    field.widget.attrs.pop("maxlength")
    return field


def paragraph(label: Label, help_text: Label = "", **options: Any) -> forms.CharField:
    return line(label, help_text, **{"limit": PARAGRAPH_LIMIT, "rows": 3, **options})


def tick(label: Label, help_text: Label = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


def reason(label: Label = "", *, required: bool = True) -> forms.CharField:
    help_text = _("Kept in the history for other moderators. Never public.")
    return paragraph(label or _("Why?"), help_text, required=required, rows=2, kind=Private)


@contextmanager
def errors_on(form: forms.BaseForm, name: str) -> Iterator[None]:
    """Show a value's refusal beside the input that it came from."""
    try:
        yield
    except BadValue as refusal:
        form.add_error(name, str(refusal))


def form_of(**fields: forms.Field) -> Callable[..., forms.Form]:
    """A form class for a small question."""
    return type("QuestionForm", (forms.Form,), fields)
