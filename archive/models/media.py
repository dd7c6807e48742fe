"""The files behind a portrait. Whether it is shown, and with what words, is a claim like any other."""

from django.db import models

from .columns import ID_LENGTH, KeyField, new_id
from .files import StoredFile
from .people import Victim


class PortraitImage(models.Model):
    id = KeyField(primary_key=True, max_length=ID_LENGTH, default=new_id, editable=False)
    victim = models.ForeignKey(Victim, models.CASCADE, related_name="images", db_index=False)
    # As it was given, with all its metadata. Never public. Its file name is not kept.
    original = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    extension = models.CharField(max_length=10)  # Of the original, from its contents.
    # Whether the family agrees to this picture, or None if nobody has said. How they said so is in the history.
    consent = models.BooleanField(null=True)

    class Meta:
        indexes = [models.Index(fields=["victim", "original"], name="portrait_image")]

    def __str__(self) -> str:
        return f"Image {self.pk}"


class PortraitSize(models.Model):
    """A JPEG made from the original, which holds its pixels and nothing else."""

    image = models.ForeignKey(PortraitImage, models.CASCADE, related_name="sizes", db_index=False)
    width = models.IntegerField()
    height = models.IntegerField()
    file = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["image", "width"], name="portrait_size_once")]
