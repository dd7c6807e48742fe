"""Read a name as lists write it: surname first, with titles, brackets and nicknames, in capitals, or in parts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from django.utils.translation import gettext as _

from . import name_words as words
from .base import NOT_KNOWN, WITHHELD, Absent
from .description_reading import NO_DESCRIPTION, Description, are_initials, describe, placeholder
from .errors import BadValue
from .kin_reading import is_a_family, is_by_a_relative
from .name_casing import recased
from .name_habits import BRACKETS, GAP, NameHabits, capitals_first, script_of
from .names import NAME_LIMIT, Name
from .phrases import bare
from .placeholder_reading import UNKNOWN_WORDS, absence, is_blank
from .wording import tidy

_QUOTED = re.compile(r"""(?<!\w)(?:["“„«]([^"“”„«»]+)["”“»]|['‘]([^'‘’\s][^'‘’]*)['’])(?!\w)""")
_MARKERS = rf"(?:(?P<birth>{words.BIRTH_MARKERS})|(?P<married>{words.MARRIED_MARKERS})|{words.ALIAS_MARKERS})"
# A second marker ends the first one's name: "née Oster épouse Quillon".
_MARKED = re.compile(rf"(?:^|,? ){_MARKERS} (?P<name>.+?)(?=,? (?:{words.BIRTH_MARKERS}|{words.MARRIED_MARKERS}) |$)")
# "Y", "e" and "i" also join surnames, but not as the second of four words.
_TWO_PEOPLE = re.compile(r" (?:et|und|и|та|oraz|ve) | \+ |^[^ ,]+ [yei] [^ ,]+ [^,]+$")
# The number of a line, or of a footnote.
_NUMBERING = re.compile(r"^\d{1,5}[.)] (?=[^\W\d_])| ?\[\d+\]")
_IN_NO_NAME = re.compile(r"[\d@=<>{}|;\u2600-\u27bf\U0001f000-\U0001faff]|://| & | and ")
_SECOND = re.compile(r"\b2(?:nd |/)")
_FILLER = re.compile(r" (?:0|\.+|_+|\\|--+)(?= )")
_QUERIED = re.compile(r"^\?+,? |,? \?+$")  # "Oster, ?"
_SIMPLE = re.compile(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*")
_TITLE_STARTS = {title.split()[0] for title in words.TITLES | words.RANKS | words.ONLY_WITH_A_STOP}
_SURNAME_FIRST_SCRIPT = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]+")


@dataclass(slots=True)
class NameCell:
    """A cell taken apart. Where the surname cannot be told, `given` holds the whole name."""

    given: str = ""
    family: str = ""
    absent: Absent | None = None
    description: Description = NO_DESCRIPTION
    others: list[Name] = field(default_factory=list)
    own_name: bool = False  # `given` is a married woman's whole name, and `family` only her husband's.
    # Why words that are no mere placeholder were not taken for a name.
    stands_for: Literal["", "relative", "family"] = ""

    def names(self) -> list[Name]:
        """The leading name first."""
        if not (self.given or self.family or self.others):
            return []
        if self.own_name:
            lead = Name(recased(self.given), sort_form=f"{recased(self.family)}, {recased(self.given)}")
        elif _SURNAME_FIRST_SCRIPT.fullmatch(self.family + self.given):
            lead = Name(self.family + self.given)
        else:
            given = recased(self.given)
            lead = Name.from_parts(given, family := recased(self.family, begins_name=not given))
            before, _space, suffix = given.rpartition(" ")
            if before and family and _is_suffix(suffix):
                lead = replace(lead, text=f"{before} {family} {suffix}")
        return [name.checked() for name in ([lead] if lead.text else []) + self.others]


def read_name(text: str, habits: NameHabits) -> NameCell:
    """A cell that holds a whole name."""
    lines = [line.split() for line in text.replace(" / ", "\n").splitlines()]
    if len(lines) > 1 and all(len(line) > 1 and line[0][0].isalpha() for line in lines):
        if len(lines) == 2 and script_of(lines[0][0]) != script_of(lines[1][0]):
            cell, second = (read_name(" ".join(line), habits) for line in lines)
            return replace(cell, others=cell.others + second.names())
        if "\n" in text and lines[0][-1] == lines[1][-1]:  # Relatives, one to a line.
            raise BadValue(_("“%s” does not look like one person's name.") % tidy(text))
    text = tidy(GAP.sub(", ", text, count=1) if habits.gap and "," not in text else text, NAME_LIMIT)
    text = _NUMBERING.sub("", re.sub(r" ?\(\d\)", "", text) if habits.numbered else text)
    if unnamed := _by_kinship(text):
        return unnamed
    if _SIMPLE.fullmatch(text) and not _MARKED.search(text):
        cell, rest, asides = NameCell(), text, list[str]()
    else:
        cell, rest, asides = _without_asides(text)
    if is_blank(rest) and not asides:
        cell.absent = None if cell.others else NOT_KNOWN
    elif found := placeholder(rest):
        cell.absent = found[0]
        if cell.description == NO_DESCRIPTION:
            cell.description = found[1]
    else:
        _split(cell, rest, habits)
        _take_title(cell, asides, habits)
        _drop_unknown_words(cell, text)
        if not cell.family and bare(cell.given) in {"", *words.WIVES_TITLES}:
            raise BadValue(_("“%s” does not look like one person's name.") % text)
    return cell


def _by_kinship(text: str) -> NameCell | None:
    words_alone = BRACKETS.sub("", text).strip()
    if is_by_a_relative(words_alone) and "," not in words_alone.partition(" ")[0]:
        return NameCell(absent=NOT_KNOWN, stands_for="relative")
    return NameCell(absent=NOT_KNOWN, stands_for="family") if is_a_family(words_alone) else None


def read_name_part(text: str, *, given: bool) -> NameCell:
    """A cell that holds only given names, or only a surname. Either way the words are left in `given`."""
    if unnamed := _by_kinship(text := tidy(text, NAME_LIMIT)):
        return unnamed
    cell, rest, asides = _without_asides(text)
    if not are_initials(rest) and (absent := absence(rest) or (NOT_KNOWN if bare(rest) in words.NO_NAME else None)):
        cell.absent = absent
    elif not is_blank(rest) and rest != "0":
        _check_is_a_name(rest)
        cell.given = _without_title(rest, part=True)[1] if given else rest
    # "Ana (Anita)" gives another form of the part, and not another whole name.
    if asides and cell.given:
        cell.given += "".join(f" ({aside})" for aside in asides)
    return cell


def joined(given: Sequence[NameCell], family: Sequence[NameCell]) -> NameCell:
    """One name from the cells of its parts."""
    parts = [*given, *family]
    if unnamed := next((part for part in parts if part.stands_for), None):
        return unnamed
    cell = NameCell(
        " ".join(recased(part.given) for part in given if part.given),
        " ".join(recased(part.given, begins_name=False) for part in family if part.given),
        description=next((part.description for part in parts if part.description != NO_DESCRIPTION), NO_DESCRIPTION),
        others=[name for part in parts for name in part.others],
    )
    absences = [part.absent for part in parts if part.absent]
    whole = f"{cell.given} {cell.family}".strip()
    if not whole or bare(whole) in words.NO_NAME or (absences and placeholder(whole.lower())):
        cell.given, cell.family, cell.absent = "", "", WITHHELD if WITHHELD in absences else NOT_KNOWN
    return cell


def _without_asides(text: str) -> tuple[NameCell, str, list[str]]:
    """Takes out brackets, quotations and descriptions. Also returns the brackets that hold some other name."""
    cell, asides = NameCell(), []

    def other(name: str, kind: str) -> str:
        if any(map(str.isalpha, name)) and not absence(name):
            cell.others.append(Name(recased(name.strip(" ,")), kind))
        return " "

    def nickname(match: re.Match[str]) -> str:
        return other(match[1] or match[2], "nickname")

    def marked(match: re.Match[str]) -> str:
        kind = "birth" if match["birth"] else "married" if match["married"] else "nickname"
        return other(_QUOTED.sub(lambda m: m[1] or m[2], match["name"]), kind)

    def bracket(match: re.Match[str]) -> str:
        inside = match[1].strip()
        if absence(inside) and inside == text[1:-1]:
            return inside
        # A relative is no form of this person's name, and may be living.
        if is_by_a_relative(inside):
            return " "
        if re.match(_MARKED.pattern, inside, re.IGNORECASE):
            return re.sub(_MARKED.pattern, marked, inside, flags=re.IGNORECASE)
        if inside == "?" or not words.WEIGHTY_REMARKS.isdisjoint(bare(inside).split()):
            raise BadValue(_("The remark in “%s” needs a moderator's eye.") % text)
        if description := describe(inside):
            cell.description = description
        # Words in lower case are a remark, which stays in the private wording.
        elif (inside := tidy(_QUOTED.sub(nickname, inside))) and inside[0].isalpha() and not inside.islower():
            asides.extend([] if re.search(r"\d", inside) or absence(inside) else [inside])
        return " "

    rest = BRACKETS.sub(bracket, text.replace(" (a) ", " alias "))
    before, _comma, after = rest.rpartition(", ")
    rest = before if before and is_by_a_relative(after.strip()) and " " in before else rest
    rest = re.sub(rf' (?:{words.ALIAS_MARKERS}) (?=["“„«])', " ", rest)
    if not _QUOTED.fullmatch(rest.strip()):
        rest = _QUOTED.sub(nickname, rest)
    rest = _MARKED.sub(marked, tidy(rest).strip('"“”'))
    # "Ana Ruiz, woman, 34"
    for gap in re.finditer(r"[,;،] ?| - | (?=aged \d)", rest):
        after = rest[gap.end() :]
        if (after[:1].islower() or re.match(r"[\d±~]|\w+, ?\d+$", after)) and _describes(after):
            cell.description, rest = describe(after) or NO_DESCRIPTION, rest[: gap.start()]
            break
    return cell, re.sub(r" ,", ",", rest).strip(" ,"), asides


def _describes(text: str) -> bool:
    return all(describe(piece) or piece.strip() in "MFW" for piece in text.split(","))


def _is_suffix(text: str) -> bool:
    return bare(text) in words.SUFFIXES and bare(text) not in ("jun", "sen", "md", "neto")


def _check_is_a_name(text: str) -> None:
    is_prose = not text.islower() and sum(len(word) > 3 and word.islower() for word in text.split()) > 2
    if is_prose or _IN_NO_NAME.search(_SECOND.sub("", text) if "2" in text else text):
        raise BadValue(_("“%s” does not look like one person's name.") % text)


def _split(cell: NameCell, text: str, habits: NameHabits) -> None:
    # Registers fill the place of a middle name that they lack.
    text = _FILLER.sub("", text)
    text = text.strip("*†‡✝ ")  # Marks for footnotes.
    _check_is_a_name(text)
    if _TWO_PEOPLE.search(text):
        raise BadValue(_("“%s” does not look like one person's name.") % text)
    text = _QUERIED.sub("", text) if "?" in text and len(text.split()) == 2 else text
    pieces = [piece.strip() for piece in text.replace("،", ",").split(",") if piece.strip()]
    if len(pieces) > 1 and bare(pieces[-1]) in words.SUFFIXES and (len(pieces) > 2 or " " in pieces[0]):
        pieces[-2:] = [f"{pieces[-2]} {pieces[-1]}"]
    if len(pieces) == 2 and not habits.as_written:
        surname_first = (
            habits.comma or habits.gap or habits.first_word or min(len(each.split()) for each in pieces) == 1
        )
        if not surname_first or (pieces[1].islower() and not pieces[0].islower()):
            raise BadValue(_("In “%s” it is not clear what follows the comma.") % text)
        cell.family, cell.given = pieces
    elif len(pieces) > 2 and not habits.as_written:
        raise BadValue(_("“%s” does not look like one person's name.") % text)
    elif habits.capitals and (found := capitals_first(text)):
        cell.family, cell.given = found
    elif habits.first_word and " " in text:
        cell.family, _space, cell.given = text.partition(" ")
    elif (found := capitals_first(" ".join(reversed(text.split())))) and len(found[0]) > 3:  # Jean DUPONT
        cell.family, cell.given = (" ".join(reversed(part.split())) for part in found)
    else:
        cell.given = ", ".join(pieces)


def _without_title(text: str, *, part: bool) -> tuple[str, str]:
    """The titles that the text begins with, and the rest. A married woman's title is left where it is."""
    parts, taken = text.split(), 0
    if not parts or bare(parts[0]).partition(" ")[0] not in _TITLE_STARTS:
        return "", text
    while True:
        for length in (3, 2, 1):
            title, left = bare(" ".join(parts[taken : taken + length])), len(parts) - taken - length
            stop = left >= 0 and parts[taken + length - 1].endswith(".")
            # "M.S. Rao" has initials.
            known = title in words.TITLES and not re.search(r"\w\.\w", parts[taken] if left >= 0 else "")
            if (
                left >= 0
                and title not in words.WIVES_TITLES
                and (left or part)
                and (
                    (known and (left or stop or len(title) < 4))
                    or (title in words.RANKS and (stop or left >= 2 - part))
                    or (title in words.ONLY_WITH_A_STOP and stop)
                )
            ):
                taken += length
                break
        else:
            return " ".join(parts[:taken]), " ".join(parts[taken:])


def _take_title(cell: NameCell, asides: list[str], habits: NameHabits) -> None:
    wife = asides and any(f"{bare(cell.given)} ".startswith(f"{title} ") for title in words.WIVES_TITLES)
    if wife and (" " in asides[0] or (habits.wives and cell.family)):
        cell.others.insert(0, Name(NameCell(cell.given, cell.family).names()[0].text, "married"))
        cell.given = asides.pop(0)
        cell.own_name = " " in cell.given and bool(cell.family)
        return
    cell.given = _without_title(cell.given, part=bool(cell.family))[1]
    if asides and (not cell.given or (habits.gap and not cell.family)):
        cell.family, cell.given = cell.family or cell.given, asides.pop(0)
    if asides:
        shown = NameCell(cell.given, cell.family).names()[0].text
        cell.others.append(Name(shown + "".join(f" ({recased(aside)})" for aside in asides), "as-printed"))


def _drop_unknown_words(cell: NameCell, text: str) -> None:
    """ "Ahmed Unknown" is known by one name. "Unknown, perhaps Ahmed" is for a moderator."""
    given, family = (
        [word for word in part.split() if bare(word) not in UNKNOWN_WORDS] for part in (cell.given, cell.family)
    )
    if len(given) + len(family) == len(f"{cell.given} {cell.family}".split()):
        return
    leads = bare(text).split()[0] in UNKNOWN_WORDS and not (cell.family and not family and len(given) == 1)
    if leads or any(word.islower() or bare(word) in words.DESCRIPTIONS for word in (given + family)[:1]):
        raise BadValue(_("“%s” is partly a name and partly a word for “not known”.") % text)
    cell.given, cell.family = " ".join(given), " ".join(family)
