"""Read a column of ages."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from django.utils.translation import gettext as _

from archive.importing.mapping.headers import age_unit_of
from archive.values.dates.age_parser import read_age_in_any_language
from archive.values.errors import BadValue
from archive.values.fields import Field
from archive.values.types.base import NOT_KNOWN, Value

from .base import ColumnReader, as_number
from .samples import is_age, is_rising, share


class AgeReader(ColumnReader):
    TYPE = "age"

    @classmethod
    def guess(cls, header: str, sample: Sequence[str]) -> str | None:
        ages = not header and share(sample, is_age) > 0.9 and not is_rising(sample)
        return "age" if ages and share(sample, lambda text: not text.isdecimal() or int(text) > 9) > 0.5 else None

    def parts(self, text: str) -> list[str]:
        return [as_number(text)]

    def value(self, field: Field, text: str) -> Value:
        if re.fullmatch(r"[-−]1([.,]0+)?", text):
            return NOT_KNOWN
        if text in self._codes:
            raise BadValue(
                _("Many are aged %s and none near it, so it may stand for “not known”. Say what it means.") % text
            )
        unit = "" if any(map(str.isalpha, text)) else age_unit_of(f"{self.feed.name} {self.feed.unit}")
        return read_age_in_any_language(f"{text} {unit}".strip())

    @cached_property
    def _codes(self) -> set[str]:
        """Databases often fill an unknown age with 0 or 99."""
        ages = Counter(int(text) for text in map(as_number, self.feed.texts) if text.isdecimal() and len(text) < 4)
        return {
            str(code)
            for code in (0, 99)
            if ages[code] >= 5 and len(ages) >= 10 and not any(0 < abs(age - code) < 8 for age in ages)
        }
