"""Ask before making an event or a source with the title of one that is here already."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.utils.translation import gettext as _

from archive.values.words.text import fold

from .pickers import Picker

if TYPE_CHECKING:
    from archive.admin.sources.forms import DeskForm

ANOTHER = "another"
_MOST_OFFERED = 8


def same_title(form: "DeskForm", title_input: str, picker: Picker) -> Any | None:
    """The one that the moderator has said is meant, if any. Until they answer, the form gains a question and waits."""
    if not (title := fold(form.cleaned_data.get(title_input, ""))):
        return None
    alike = picker.records(form.user).filter(search_text__startswith=title).order_by("-entered_at", "id")
    if not (found := [each for each in alike.iterator() if fold(each.title) == title][:_MOST_OFFERED]):
        return None
    choices = [
        (each.id, _("Use the one that is here: %s") % label)
        for each, label in zip(found, picker.labels(found), strict=True)
    ]
    question = f"same_{picker.kind}"
    form.fields[question] = forms.ChoiceField(
        label=_("This title is here already. Is it the same one?"),
        choices=[*choices, (ANOTHER, _("No: this is another with the same title"))],
        widget=forms.RadioSelect,
    )
    form.order_fields(_with_after(list(form.fields), question, title_input))
    if (answer := form.data.get(question)) != ANOTHER and answer not in dict(choices):
        form.add_error(question, _("Choose one, and save again."))
    return next((each for each in found if each.id == answer), None)


def _with_after(names: list[str], moved: str, after: str) -> list[str]:
    names.remove(moved)
    names.insert(names.index(after) + 1, moved)
    return names
