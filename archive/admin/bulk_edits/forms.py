"""The form of a bulk edit: the value, which values it applies to, one source and one reason."""

from dataclasses import replace
from typing import Any

from django.forms import BoundField
from django.utils.translation import gettext as _

from archive.admin.claims.forms import FactsForm, input_name
from archive.admin.shared.inputs import reason, tick
from archive.admin.shared.pickers import SourcePicker
from archive.curation.bulk_edits.changes import Edit, Operation
from archive.values.facts import Citation
from archive.values.fields import Field


class EditForm(FactsForm):
    def __init__(self, *arguments: Any, operation: Operation, field: Field, **options: Any) -> None:
        self.operation, self.target = operation, field
        slots = {} if operation == Operation.REJECT else {"value": field}
        if operation != Operation.SET:
            slots["only"] = replace(field, label=_("Only where it now says"))
        super().__init__(*arguments, slots=slots, **options)
        if "value" in slots:
            self.fields[input_name("value")].required = True
        if "only" in slots:
            only = self.fields[input_name("only")]
            only.required = operation == Operation.CORRECT and field.many
            only.help_text = "" if only.required else _("Leave it empty for whatever it says.")
            only.label = slots["only"].label

    def add_inputs(self) -> None:
        super().add_inputs()
        self.fields["reason"] = reason()
        if self.operation != Operation.SET:
            self.fields["only_source"] = SourcePicker(label=_("Only what this source says"))
        if self.operation != Operation.REJECT:
            self.fields["inferred"] = tick(_("Inferred"), _("The source implies this, and does not say it outright."))

    def value_inputs(self) -> list[BoundField]:
        return self.inputs(["value"] if "value" in self.slots else [], optional=True)

    def narrowing_inputs(self) -> list[BoundField]:
        return [*self.inputs(["only"]), self["only_source"]] if "only" in self.slots else []

    def edit(self, citation: Citation) -> Edit:
        data, value, only = self.cleaned_data, self.values.get("value"), self.values.get("only")
        return Edit(
            self.operation,
            self.target.key,
            replace(citation, inferred=bool(data.get("inferred"))),
            data["reason"],
            value.store() if value else None,
            self._wording("value", value) if value else "",
            only.store() if only else None,
            data["only_source"].id if data.get("only_source") else "",
        )
