"""The shape of a name index: one row for each folded word of each person's names."""

from collections.abc import Sequence
from typing import Any

from django.db import models

from archive.values.wording import WORD_LIMIT

from .columns import KeyField

MOST_SEARCH_WORDS = 12


class Word(models.Model):
    is_derived = True

    word = KeyField(max_length=WORD_LIMIT)

    class Meta:
        abstract = True

    @classmethod
    def having(cls, words: Sequence[str], *, whole: bool = False) -> models.Q:
        """Matches people who have a word that begins with (or, if `whole`, is) each of these."""
        rows: models.QuerySet[Any] = cls._default_manager.values("person")  # type: ignore[misc]
        condition = models.Q() if words else models.Q(pk__in=[])
        for word in words[:MOST_SEARCH_WORDS]:
            found = rows.filter(word=word) if whole else rows.filter(word__gte=word, word__lt=word + "\U0010ffff")
            condition &= models.Q(pk__in=found)
        return condition
