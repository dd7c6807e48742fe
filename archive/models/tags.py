"""Tags group people and events. A tag is private until a reviewer makes it public."""

from django.db import models
from taggit.models import ItemBase, TagBase


class Tag(TagBase):  # type: ignore[misc]
    public = models.BooleanField(default=False)

    def slugify(self, tag: str, i: int | None = None) -> str:
        # Leaves room for the number that tells two slugs apart.
        return str(super().slugify(tag[:20], i))

    def __str__(self) -> str:
        return f"Tag {self.pk}"


class TaggedVictim(ItemBase):  # type: ignore[misc]
    tag = models.ForeignKey(Tag, models.CASCADE, related_name="tagged_victims")
    content_object = models.ForeignKey("archive.Victim", models.CASCADE, db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["content_object", "tag"], name="victim_tagged_once")]


class TaggedEvent(ItemBase):  # type: ignore[misc]
    tag = models.ForeignKey(Tag, models.CASCADE, related_name="tagged_events")
    content_object = models.ForeignKey("archive.Event", models.CASCADE, db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["content_object", "tag"], name="event_tagged_once")]
