"""The questions about accounts: passwords, codes, roles and invitations."""

from typing import Any

from django import forms
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.utils.functional import lazy
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from archive.admin.shared.inputs import line, tick
from archive.models import Role
from archive.values.types.base import Label

_USERNAME = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false"}
_ROLES = {
    Role.CONTRIBUTOR: _("Enters people, events and sources, for a reviewer to check."),
    Role.REVIEWER: _("Also accepts facts, publishes and withdraws."),
    Role.ADMINISTRATOR: _("Also looks after accounts and settings, and can erase."),
}
_explained = lazy(format_html, SafeString)


def your_password(label: Label = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "current-password"})
    return forms.CharField(label=label or _("Your password"), strip=False, widget=widget)


class FormWithPassword(forms.Form):
    """Passwords are never sent back to the browser, so a failed save must not claim that nothing was lost."""

    def full_clean(self) -> None:
        super().full_clean()
        if self.errors and not self.non_field_errors() and any(each.widget_type == "password" for each in self):
            self.add_error(None, _("Mend what is marked below, and type the password again."))


class SignInForm(FormWithPassword):
    username = UsernameField(
        label=_("Username"), max_length=150, widget=forms.TextInput({**_USERNAME, "autofocus": True})
    )
    password = your_password(_("Password"))


class CodeForm(forms.Form):
    code = line(
        _("Code"),
        _("The six digits that your authenticator app shows now, or one of your recovery codes."),
        limit=50,
        required=True,
        attrs={"autocomplete": "one-time-code", "autocapitalize": "none", "spellcheck": "false", "autofocus": True},
    )


class PasswordForm(forms.Form):
    password = your_password()


class AuthenticatorForm(FormWithPassword):
    code = line(
        _("The six digits that the app shows"),
        limit=50,
        required=True,
        attrs={"autocomplete": "one-time-code", "inputmode": "numeric"},
    )


class MoveAuthenticatorForm(AuthenticatorForm):
    password = your_password()


# Django's own Arabic lacks this message of its validator. Naming it here puts it in the desk's catalogue.
ngettext_lazy(
    "This password is too short. It must contain at least %d character.",
    "This password is too short. It must contain at least %d characters.",
)


class NewPasswordForm(FormWithPassword):
    password = forms.CharField(
        label=_("New password"),
        strip=False,
        max_length=1000,
        validators=[validate_password],
        help_text=_("At least 12 characters. A few unrelated words make a good one."),
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    again = forms.CharField(
        label=_("The password again"), strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def clean(self) -> dict[str, Any]:
        if "password" in self.cleaned_data and self.cleaned_data["password"] != self.cleaned_data.get("again"):
            self.add_error("again", _("The two passwords differ. Type them again."))
        return self.cleaned_data


class ChangePasswordForm(NewPasswordForm):
    old = your_password(_("Your password now"))
    field_order = ["old"]


class NewAccountForm(NewPasswordForm):
    name = line(_("Your name"), limit=150, required=True, attrs={"autocomplete": "name"})
    username = UsernameField(
        label=_("Username"),
        max_length=150,
        help_text=_("What you sign in with. No spaces."),
        validators=[UnicodeUsernameValidator(message=_("Use only letters, digits and . _ - + @, with no spaces."))],
        widget=forms.TextInput(_USERNAME),
    )
    field_order = ["name", "username"]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["password"].label = _("Password")


class AccessForm(forms.Form):
    role = forms.ChoiceField(
        label=_("Role"),
        choices=[
            (role.value, _explained('<span>{} <span class="help">{}</span></span>', role.label, what))
            for role, what in _ROLES.items()
        ],
        initial=Role.CONTRIBUTOR,
        widget=forms.RadioSelect,
    )
    sees_confidential = tick(
        _("May see confidential sources and family contacts"),
        _("No role includes this. Give it only to those who need it."),
    )


class InvitationForm(AccessForm):
    invitee = line(
        _("Who is it for?"), _("Their name, so that you can tell invitations apart."), limit=150, required=True
    )
    field_order = ["invitee"]


class SignInLinkForm(forms.Form):
    resets_authenticator = tick(
        _("They have also lost their authenticator app and recovery codes"),
        _("The link then turns their two-factor sign-in off, so that they can set it up again."),
    )
