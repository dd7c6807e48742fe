"""The index by which the desk searches inside sources, and the suggestions that a moderator has turned down."""

from django.db import models

from .accounts import User
from .columns import ID_LENGTH, KeyField
from .mentions import DIGEST_LENGTH
from .name_index.tables import Sound, Word
from .people import Victim
from .sources import Source


class SearchedText(models.Model):
    """A `SourceText` whose words are in the index. It has no constraint, so that it outlasts a deleted text for long
    enough to have those words counted out."""

    text_id = models.BigIntegerField(primary_key=True)
    source_id = KeyField(max_length=ID_LENGTH, db_index=True)
    digest = KeyField(max_length=DIGEST_LENGTH)

    is_derived = True


class TextSound(Sound):
    """Its `people` are texts."""


class TextWord(Word):
    """Its `place` is 0 if it has no capital anywhere in the text, and so is no part of a name."""

    pk = models.CompositePrimaryKey("word", "text")
    text = models.ForeignKey(SearchedText, models.DO_NOTHING, related_name="+", db_constraint=False)
    blocks = models.TextField()  # Where it stands: see `matching.passages.words_by_block`.
    sounds = TextSound


class DismissedSource(models.Model):
    """A moderator has looked, and the source does not speak of this person."""

    victim = models.ForeignKey(Victim, models.CASCADE, related_name="+", db_index=False)
    source = models.ForeignKey(Source, models.CASCADE, related_name="+")
    dismissed_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["victim", "source"], name="dismissed_once")]
