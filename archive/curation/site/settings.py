"""Change the archive's settings, and the fields of its own."""

import re
from collections.abc import Mapping

from anyascii import anyascii
from django.utils.translation import gettext as _

from archive.curation.column_edits import apply
from archive.curation.transactions import writing
from archive.models import Ability, Action, ArchiveSettings, Claim, OwnField, Role, State, User, Victim
from archive.models.duplicates import with_heads
from archive.values.errors import Refused
from archive.values.fields import BUILT_IN, LIST_KEYS
from archive.values.site_languages import spoken_among
from archive.values.subjects import About
from archive.values.words.text import language_tag, required


def has_two_reviewers() -> bool:
    return User.objects.people().filter(is_active=True).exclude(role=Role.CONTRIBUTOR).count() > 1


def _languages(settings: ArchiveSettings, values: Mapping[str, object]) -> dict[str, str]:
    """A language that the archive takes up is offered to readers too. With none chosen, it offers all of its own."""
    written, offered = (
        [language_tag(code) for code in str(values.get(key, getattr(settings, key))).replace(",", " ").split()]
        for key in ("languages", "offered_languages")
    )
    before = spoken_among(settings.languages.split(", "))
    new = (code for code in spoken_among(written) if code not in before)
    if not (offered := spoken_among([*(offered or written), *new])):
        raise Refused(_("Choose at least one language for readers."))
    return {"languages": ", ".join(dict.fromkeys(written)), "offered_languages": ", ".join(offered)}


def change_settings(user: User, values: Mapping[str, object]) -> None:
    """`values` has the names of ArchiveSettings' columns as keys. Those left out stay as they are."""
    with writing(user, Ability.ADMINISTER) as write:
        settings = ArchiveSettings.load()
        if changes := apply(settings, {**values, **_languages(settings, values)}):
            # The Operator may prepare an archive before anyone has an account.
            if changes.get("second_review") == (False, True) and not (user.is_operator or has_two_reviewers()):
                raise Refused(_("Second review needs two reviewers, and there is only one. Invite another first."))
            write.log(Action.SETTINGS_CHANGED, detail={"changes": changes})
            write.change_public_settings()


def add_own_field(user: User, label: str, type_name: str = "line", *, many: bool = False) -> OwnField:
    """The field's key, which imports and the API use, comes from its label and never changes. It starts private."""
    label = required(label, 80)
    key = re.sub("[^a-z0-9]+", "_", anyascii(label).lower()).strip("_")[:40]
    with writing(user, Ability.ADMINISTER) as write:
        reserved = any(key in BUILT_IN.of(about) for about in (About.PERSON, About.EVENT)) or key in LIST_KEYS
        if not key or reserved or OwnField.objects.filter(key=key).exists():
            raise Refused(_("There is already a field called “%s”. Choose another label.") % label)
        field = OwnField()
        apply(field, {"key": key, "label": label, "type": type_name, "many": many})
        write.log(Action.FIELD_CHANGED, detail={"field": key})
    return field


def change_own_field(user: User, key: str, *, label: str, public: bool) -> None:
    with writing(user, Ability.REVIEW) as write:
        if changes := apply(OwnField.objects.get(key=key), {"label": required(label, 80), "public": public}):
            write.log(Action.FIELD_CHANGED, detail={"field": key, "changes": changes})
            write.change_public_settings()  # A download has a column for it, even if nobody has the field.
            having = Claim.objects.filter(field=key).values("victim")
            write.rebuild_people(Victim.objects.filter(with_heads(having), state=State.PUBLISHED))
