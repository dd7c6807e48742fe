"""Recognise a column of names. `names.NameColumns` reads all of a row's name columns together."""

import re
from collections.abc import Sequence

from archive.importing.mapping.headers import NAME_KEYS, name_part_of
from archive.values.names.titles import is_suffix
from archive.values.words.phrases import bare

from .base import ColumnReader
from .samples import is_name, share

_ADDRESS = re.compile(r"\w+://|www\.|urn:|wd:")


class NameReader(ColumnReader):
    KEYS = NAME_KEYS

    @classmethod
    def confirm(cls, key: str, header: str, sample: Sequence[str]) -> str | None:
        if sample and share(sample, _ADDRESS.match) > 0.8:
            return "url" if sample[0].startswith("http") else None
        if name_part_of(header) == "suffix" and share(sample, is_suffix) < 0.5:
            return None
        if sample and share(sample, lambda text: text.removesuffix(".0").isdecimal()) > 0.8:
            return "count" if key == "name" else None  # "Nombre" is a number in French.
        return key

    @classmethod
    def guess(cls, header: str, sample: Sequence[str]) -> str | None:
        names = len(bare(header).split()) <= 1 and share(sample, is_name) > 0.8
        return "name" if names and len(set(sample)) > 0.8 * len(sample) else None
