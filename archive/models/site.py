"""What the archive is called, the rules that its administrators have chosen, and the fields that they have added."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from archive.db.bulk import select
from archive.values.fields import Field, Privacy, Registry

from .columns import KeyField, one_of, versions_column

LONGEST_WAIT = 3650
FIRST_OFFERED = "en, es, ar"


class ArchiveSettings(models.Model):
    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(_("name of the memorial"), max_length=120, default="Memorial")
    introduction = models.TextField(_("introduction"), max_length=2000, blank=True)
    method = models.TextField(_("how you work"), max_length=20_000, blank=True)
    inclusion_rule = models.TextField(_("who is remembered here"), max_length=5000, blank=True)
    support = models.TextField(_("where to find support"), max_length=5000, blank=True)
    contact = models.CharField(_("how to reach the moderators"), max_length=300, blank=True)
    licence = models.CharField(_("licence"), max_length=20, blank=True)  # A key of LICENCES.
    terms = models.TextField(_("terms of reuse"), max_length=2000, blank=True)
    accent = models.CharField(_("accent colour"), max_length=7, blank=True)  # #rrggbb
    logo = models.ForeignKey("archive.StoredFile", models.PROTECT, null=True, blank=True, related_name="+")
    languages = models.CharField(_("languages"), max_length=200, default="en")  # Codes, with commas between.
    # Those of the site's own languages that readers can choose from, likewise.
    offered_languages = KeyField(max_length=200, default=FIRST_OFFERED, db_default=FIRST_OFFERED)
    versions = versions_column()
    # A key of OCCASIONS, and the keys of the fields that forms do not ask about, with spaces between.
    occasion = KeyField(max_length=20, blank=True, db_default="", default="")
    hidden_fields = KeyField(max_length=1000, blank=True, db_default="", default="")
    waiting_days = models.PositiveSmallIntegerField(_("waiting period, in days"), default=14)
    second_review = models.BooleanField(_("every fact needs a second person's review"), default=False)
    two_factor_required = models.BooleanField(_("everyone must use two-factor sign-in"), default=False)
    letters_closed = models.BooleanField(default=False)
    folded_words = models.TextField(_("words that fold a letter away"), max_length=20_000, blank=True)
    sender_days = models.PositiveSmallIntegerField(_("days for which a sender’s details are kept"), default=90)
    notices_to = models.CharField(_("who is told of new letters by mail"), max_length=1000, blank=True)
    # The public half of the age key with which backups are encrypted.
    backup_key = KeyField(max_length=100, blank=True, editable=False)
    # True for the example, whose every page says so.
    invented = models.BooleanField(default=False, editable=False)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(id=1), name="one_settings_row"),
            models.CheckConstraint(condition=models.Q(waiting_days__lte=LONGEST_WAIT), name="wait_within_ten_years"),
        ]

    @classmethod
    def load(cls) -> "ArchiveSettings":
        return cls.objects.first() or cls()


OWN_TYPES = {"line": _("A few words"), "paragraph": _("A paragraph"), "date": _("A date")}


class OwnField(models.Model):
    """A field that an archive adds for its people: a regiment, a ship, a grave plot."""

    key = models.SlugField(max_length=40, unique=True)
    label = models.CharField(_("label"), max_length=80)
    versions = versions_column()
    type = models.CharField(_("what it holds"), max_length=20, choices=OWN_TYPES, default="line")
    many = models.BooleanField(_("a person can have several"), default=False)
    public = models.BooleanField(_("shown on public pages"), default=False)

    class Meta:
        constraints = [one_of("type", OWN_TYPES, "own_field_type_known")]

    @classmethod
    def registry(cls) -> Registry:
        """Every field of this archive."""
        rows = sorted(select(cls, "id", "key", "label", "type", "many", "public"))
        return Registry(
            Field(key, label, kind, bool(many), Privacy.PUBLIC if public else Privacy.PRIVATE, own=True)
            for _id, key, label, kind, many, public in rows
        )
