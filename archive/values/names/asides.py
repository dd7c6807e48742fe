"""A name's cell taken apart: the name, and the other names, descriptions and remarks that stand beside it."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

from django.utils.translation import gettext as _

from archive.values.errors import BadValue
from archive.values.types.base import Absent
from archive.values.types.names import Name
from archive.values.words.lexicon import spellings, words
from archive.values.words.phrases import UNSPACED, bare, holds
from archive.values.words.placeholders import absence
from archive.values.words.text import tidy

from .descriptions import NO_DESCRIPTION, Description, describe
from .habits import BRACKETS
from .kinship import is_by_a_relative, is_kinship
from .letter_case import recased
from .titles import is_suffix, is_title_after

_QUOTED = re.compile(r"""(?<!\w)(?:["“„«]([^"“”„«»]+)["”“»]|['‘]([^'‘’\s][^'‘’]*)['’])(?!\w)""")
_SIMPLE = re.compile(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*")
_KINDS = {"birth_marker": "birth", "married_marker": "married", "alias_marker": "nickname"}


@dataclass(slots=True)
class NameCell:
    """Where the surname cannot be told, `given` holds the whole name."""

    given: str = ""
    family: str = ""
    absent: Absent | None = None
    description: Description = NO_DESCRIPTION
    others: list[Name] = field(default_factory=list)
    own_name: bool = False  # `given` is a married woman's whole name, and `family` only her husband's.
    # Why words that are no mere placeholder were not taken for a name.
    stands_for: Literal["", "relative", "family"] = ""
    family_first: bool = False
    letters: str = ""  # Honours, which follow the whole name.
    unread: list[str] = field(default_factory=list)  # Remarks, of which nothing was made.
    titled: bool = False  # A title was left out.

    def names(self) -> list[Name]:
        """The leading name first."""
        if not (self.given or self.family or self.others):
            return []
        given = recased(self.given, part="given" if self.family and not self.own_name else "")
        family = recased(self.family, begins_name=not given or self.family_first or self.own_name, part="family")
        if self.own_name:
            lead = Name(given, sort_form=f"{family}, {given}")
        elif not UNSPACED.sub("", family + given) and not re.search("[\u0e00-\u0e7f]", given):
            lead = Name(family + given)
        else:
            lead = Name.from_parts(given, family)
            before, _space, suffix = given.rpartition(" ")
            if self.family_first:
                lead = replace(lead, text=f"{family} {given}".strip())
            elif before and family and is_suffix(suffix) and bare(suffix) not in ("jun", "sen", "md", "neto"):
                lead = replace(lead, text=f"{before} {family} {suffix}")
        if self.letters:
            lead = replace(lead, text=f"{lead.text} {self.letters}")
        return [name.checked() for name in ([lead] if lead.text else []) + self.others]


def _markers(*keys: str) -> str:
    return "|".join(re.escape(each) for key in keys for each in spellings("name", key))


@cache
def _marked(flags: int = 0) -> re.Pattern[str]:
    """A second marker ends the first one's name: "née Oster épouse Quillon"."""
    kinds = "|".join(f"(?P<{kind}>{_markers(key)})" for key, kind in _KINDS.items())
    return re.compile(rf"(?:^|,? )(?:{kinds}) (?P<name>.+?)(?=,? (?:{_markers(*list(_KINDS)[:2])}) |$)", flags)


@cache
def _before_a_nickname() -> re.Pattern[str]:
    return re.compile(rf' (?:{_markers("alias_marker")}) (?=["“„«])')


@cache
def _marker_words() -> frozenset[str]:
    return frozenset(each.split()[0] for key in _KINDS for each in spellings("name", key))


def without_asides(text: str) -> tuple[NameCell, str, list[str]]:
    """Takes out brackets, quotations and descriptions. Also returns the brackets that hold some other name."""
    cell, asides = NameCell(), list[str]()
    if _SIMPLE.fullmatch(text) and _marker_words().isdisjoint(text.split()):
        return cell, text, asides

    def other(name: str, kind: str) -> str:
        if any(map(str.isalpha, name)) and not absence(name):
            cell.others.append(Name(recased(name.strip(" ,")), kind))
        return " "

    def nickname(match: re.Match[str]) -> str:
        return other(match[1] or match[2], "nickname")

    def marked(match: re.Match[str]) -> str:
        kind = next(kind for kind in _KINDS.values() if match[kind])
        if re.search(r"\d", match["name"]):  # "born 1950"
            cell.unread.append(match[0].strip(" ,"))
            return " "
        return other(_QUOTED.sub(lambda m: m[1] or m[2], match["name"]), kind)

    def bracket(match: re.Match[str]) -> str:
        inside = match[1].strip()
        if absence(inside) and inside == text[1:-1]:
            return inside
        # A relative is no form of this person's name, and may be living.
        if is_by_a_relative(inside):
            cell.unread.append(inside)
        elif _marked(re.IGNORECASE).match(inside):
            return _marked(re.IGNORECASE).sub(marked, inside)
        elif inside == "?" or holds(inside, words("name", "weighty")):
            raise BadValue(_("The remark in “%s” needs a moderator's eye.") % text)
        elif is_title_after(inside) or bare(inside) in words("name", "title"):
            cell.titled = True
        elif description := describe(inside):
            cell.description = description
        elif any(map(str.isalnum, inside := tidy(_QUOTED.sub(nickname, inside)))) and not absence(inside):
            (cell.unread if _is_a_remark(inside) else asides).append(inside)
        return " "

    rest = BRACKETS.sub(bracket, text.replace(" (a) ", " alias "))
    before, _comma, after = rest.rpartition(", ")
    if before and is_by_a_relative(after.strip()) and " " in before:
        rest = before
        cell.unread.append(after.strip())
    rest = _before_a_nickname().sub(" ", rest)
    if not _QUOTED.fullmatch(rest.strip()):
        rest = _QUOTED.sub(nickname, rest)
    rest = _marked().sub(marked, tidy(rest).strip('"“”'))
    # "Ana Ruiz, woman, 34"
    for gap in re.finditer(r"[,;،] ?| - | (?=aged \d)", rest):
        after = rest[gap.end() :]
        if (after[:1].islower() or re.match(r"[\d±~]|\w+, ?\d+$", after)) and _describes(after):
            cell.description, rest = describe(after) or NO_DESCRIPTION, rest[: gap.start()]
            break
    cell.unread += cell.description.unread
    return cell, re.sub(r" ,", ",", rest).strip(" ,"), asides


def _is_a_remark(text: str) -> bool:
    is_wordy = not text[0].isalpha() or text.islower() or bool(re.search(r"\d", text))
    return is_wordy or is_kinship(text) or holds(text, words("after_date", "remark"))


def _describes(text: str) -> bool:
    return all(describe(piece) or piece.strip() in "MFW" for piece in text.split(","))
