"""Shapes that a column of dates can have: whole lives, a label in each cell, and a spreadsheet's damage."""

import re

from archive.importing.mapping.headers import DATE_FIELDS, key_of
from archive.values.dates.leftovers import labels_in, puts_in_doubt
from archive.values.dates.tokens import token_of, tokens_of

_IN_FIGURES = re.compile(r"(\d\d?)[./-](\d\d?)[./-]\d{4}")
_LABEL = re.compile(r"([^\d:：]{1,40})[:：]\s*(?=.*\d)")


def shared_label(texts: list[str]) -> str:
    """Words that we do not know, which stand with a colon before every date of a column."""
    labels = {found[1] if (found := _LABEL.match(text)) else "" for text in texts if re.search(r"\d", text)}
    label = labels.pop() if len(labels) == 1 else ""
    is_unknown = label and tokens_of(label) is None and key_of(label) is None
    kinds = {token.kind for word in label.split() if (token := token_of(word))}
    qualifies = not kinds.isdisjoint(("about", "possibly", "before", "after", "until"))
    return label if is_unknown and not qualifies and not puts_in_doubt(label.title()) else ""


def without_label(text: str, shared: str) -> str:
    """A label that names a field, in any language that headers are read in, is put in the form that dates have."""
    if found := _LABEL.match(text):
        if found[1] == shared:
            return " ".join([*labels_in(shared.lower()), text[found.end() :]])
        if (key := key_of(found[1])) in DATE_FIELDS and tokens_of(found[1]) is None:
            return f"{key} {text[found.end() :]}"
    return text


def ends_of_life(text: str) -> tuple[str, str] | None:
    """The birth and the death in a cell such as "1901-1944" or "* 3.4.1901 † 5.6.1944"."""
    for gap in (r"\s*[†✝]\s*", r"\s+[-–—]\s+|\s*[–—]\s*", r"(?<=\d{4})\s*-\s*|(?<=\?)-|^-"):
        ends = re.split(gap, text.strip("() "))
        if len(ends) == 2 and all(re.search(r"\d{4}", end) or not re.search(r"\d", end) for end in ends):
            return ends[0].strip(" ,-–—"), ends[1]
    return None


def were_swapped(texts: list[str]) -> bool:
    """A spreadsheet set to the other order converts, wrongly, the days up to the 12th, and leaves the rest as text."""
    converted = [int(text[8:]) for text in texts if re.fullmatch(r"\d{4}-\d\d-\d\d", text)]
    left = [max(int(found[1]), int(found[2])) for text in texts if (found := _IN_FIGURES.fullmatch(text))]
    return len(converted) >= 3 and len(left) >= 3 and 1 < max(converted) <= 12 < min(left)
