"""Fields that an archive adds for its people: a regiment, a ship, a grave plot."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from archive.values.fields import Field, Privacy, Registry

from .columns import one_of

OWN_TYPES = {"line": _("A few words"), "paragraph": _("A paragraph"), "date": _("A date")}


class OwnField(models.Model):
    key = models.SlugField(max_length=40, unique=True)
    label = models.CharField(_("label"), max_length=80)
    type = models.CharField(_("what it holds"), max_length=20, choices=OWN_TYPES, default="line")
    many = models.BooleanField(_("a person can have several"), default=False)
    public = models.BooleanField(_("shown on public pages"), default=False)

    class Meta:
        constraints = [one_of("type", OWN_TYPES, "own_field_type_known")]

    @classmethod
    def registry(cls) -> Registry:
        """Every field of this archive."""
        return Registry(
            Field(own.key, own.label, own.type, own.many, Privacy.PUBLIC if own.public else Privacy.PRIVATE, own=True)
            for own in cls.objects.order_by("id")
        )
