"""Read a name as lists write it: surname first, with titles, brackets and nicknames, in capitals, or in parts."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from django.utils.translation import gettext as _

from archive.values.errors import BadValue
from archive.values.types.base import NOT_KNOWN, WITHHELD
from archive.values.types.names import NAME_LIMIT, Name
from archive.values.words.lexicon import meanings, spellings, words
from archive.values.words.phrases import UNSPACED, bare
from archive.values.words.placeholders import absence, is_blank
from archive.values.words.text import tidy

from .asides import NameCell, without_asides
from .descriptions import NO_DESCRIPTION, is_about_naming, placeholder
from .habits import BRACKETS, GAP, NameHabits, capitals_first, is_a_sentence, script_of
from .kinship import is_a_family, is_by_a_relative
from .letter_case import recased
from .titles import (
    are_honours,
    are_initials,
    are_letters,
    are_particles,
    is_one_surname,
    is_suffix,
    without_title,
    without_title_after,
)

__all__ = ["NameCell", "joined", "read_name", "read_name_part"]

# The number of a line, or of a footnote.
_NUMBERING = re.compile(r"^\d{1,5}[.)] (?=[^\W\d_])| ?\[\d+\]")
_IN_NO_NAME = re.compile(r"[\d@=<>{}|;\u2600-\u27bf\U0001f000-\U0001faff]|://| & | and |\*|\]\(")
_FOOTNOTE_MARKS = "*†‡✝ "
_SECOND = re.compile(r"\b2(?:nd |/)")
_FILLER = re.compile(r" (?:0|\*|\.+|_+|\\|--+)(?= )")
_QUERIED = re.compile(r"^\?+,? |,? \?+$")  # "Oster, ?"


def _not_one_name(text: str) -> BadValue:
    return BadValue(_("“%s” does not look like one person's name.") % text)


def read_name(text: str, habits: NameHabits) -> NameCell:
    """A cell that holds a whole name."""
    first, _break, later = text.partition("\n")
    if later.islower() and " " in first.strip() and not first.islower() and not are_particles(later):
        text = f"{first} ({later})"  # A remark under the name.
    lines = [line.split() for line in text.replace(" / ", "\n").splitlines()]
    if len(lines) > 1 and all(len(line) > 1 and line[0][0].isalpha() for line in lines):
        if len(lines) == 2 and script_of(lines[0][0]) != script_of(lines[1][0]):
            cell, second = (read_name(" ".join(line), habits) for line in lines)
            return replace(cell, others=cell.others + second.names())
        if "\n" in text and lines[0][-1] == lines[1][-1]:  # Relatives, one to a line.
            raise _not_one_name(tidy(text))
    text = tidy(GAP.sub(", ", text, count=1) if habits.gap and "," not in text else text, NAME_LIMIT)
    text = _NUMBERING.sub("", re.sub(r" ?\(\d\)", "", text) if habits.numbered else text)
    if unnamed := _by_kinship(text):
        return unnamed
    cell, rest, asides = without_asides(text)
    if is_blank(rest) and not asides:
        cell.absent = None if cell.others else NOT_KNOWN
    elif found := placeholder(rest):
        cell.absent, cell.unread = found[0], cell.unread + asides
        if cell.description == NO_DESCRIPTION:
            cell.description = found[1]
    else:
        if habits.name_words and is_a_sentence(rest) and habits.name_words.isdisjoint(rest.lower().split()):
            raise BadValue(_("“%s” is written like a remark, and not like the list's names.") % rest)
        cell.family_first = habits.family_first
        _split(cell, _untitled(cell, rest, without_title_after(rest)), habits)
        _take_title(cell, asides, habits)
        _drop_unknown_words(cell, text)
        if not cell.family and (not (name := bare(cell.given)) or name in words("name", "wife_title")):
            raise _not_one_name(text)
        title, _space, last = cell.given.rpartition(" ")
        if (
            not cell.family
            and bare(last) in words("name", "none")
            and bare(title) in {"", *words("name", "wife_title")}
        ):
            cell.given, cell.absent = "", NOT_KNOWN  # Mr X
    return cell


def _untitled(cell: NameCell, text: str, without: str) -> str:
    cell.titled |= without != text
    return without


def _by_kinship(text: str) -> NameCell | None:
    words_alone = BRACKETS.sub("", text).strip()
    if is_by_a_relative(words_alone.partition(",")[0]):
        return NameCell(absent=NOT_KNOWN, stands_for="relative")
    return NameCell(absent=NOT_KNOWN, stands_for="family") if is_a_family(words_alone) else None


@cache
def _relatives() -> frozenset[str]:
    return frozenset(map(str.lower, spellings("name", "relative")))


def read_name_part(text: str, *, given: bool) -> NameCell:
    """A cell that holds only given names, or only a surname. Either way the words are left in `given`."""
    if unnamed := _by_kinship(text := tidy(text, NAME_LIMIT)):
        return unnamed
    if given and text.lower() in _relatives():
        return NameCell(absent=NOT_KNOWN, stands_for="relative")
    cell, rest, asides = without_asides(text)
    rest = rest.strip(_FOOTNOTE_MARKS)
    if are_initials(rest):
        cell.given = rest
    elif absent := absence(rest) or (NOT_KNOWN if bare(rest) in words("name", "none") else None):
        cell.absent = absent
    elif is_about_naming(rest) and (found := placeholder(rest)):
        cell.absent = found[0]
    elif not is_blank(rest) and rest != "0":
        _check_is_a_name(rest)
        without = without_title_after(rest)
        cell.given = _untitled(cell, rest, without_title(without, part=True) if given else without)
    # "Ana (Anita)" gives another form of the part, and not another whole name.
    if cell.given:
        cell.given += "".join(f" ({aside})" for aside in asides)
    else:
        cell.unread += asides
    return cell


def joined(given: Sequence[NameCell], family: Sequence[NameCell], *, family_first: bool = False) -> NameCell:
    """One name from the cells of its parts."""
    parts = [*given, *family]
    if unnamed := next((part for part in parts if part.stands_for), None):
        return unnamed
    has_family = any(part.given for part in family)
    cell = NameCell(
        " ".join(recased(part.given, part="given" if has_family else "") for part in given if part.given),
        " ".join(recased(part.given, begins_name=family_first, part="family") for part in family if part.given),
        description=next((part.description for part in parts if part.description != NO_DESCRIPTION), NO_DESCRIPTION),
        others=[name for part in parts for name in part.others],
        family_first=family_first or any(part.family_first for part in parts),
        letters=" ".join(part.letters for part in parts if part.letters),
    )
    absences = [part.absent for part in parts if part.absent]
    whole = f"{cell.given} {cell.family}".strip()
    says_none = bare(whole) in words("name", "none") or (
        len(whole) > 6 and is_about_naming(whole) and placeholder(whole)
    )
    if not whole or says_none or (absences and not are_initials(whole) and placeholder(whole.lower())):
        cell.given, cell.family, cell.absent = "", "", WITHHELD if WITHHELD in absences else NOT_KNOWN
    return cell


@cache
def _things() -> tuple[frozenset[str], re.Pattern[str]]:
    """Words, and what is looked for within a text: phrases, and words of scripts without spaces."""
    written = [each.casefold() for each in spellings("name", "thing")]
    return frozenset(written), re.compile("|".join(each for each in written if " " in each or UNSPACED.match(each)))


def _is_a_thing(text: str) -> bool:
    """Accents count, since Schüle is a surname."""
    things, within = _things()
    is_a_word = not things.isdisjoint(text.replace(".", "").replace(",", " ").split())
    return is_a_word or (not text.isascii() and bool(within.search(text)))


def _check_is_a_name(text: str) -> None:
    is_prose = not text.islower() and sum(len(word) > 3 and word.islower() for word in text.split()) > 2
    if _is_a_thing(text.casefold()):
        raise BadValue(_("“%s” looks like a business or a place, and not a person.") % text)
    if is_prose or _IN_NO_NAME.search(_SECOND.sub("", text) if "2" in text else text):
        raise _not_one_name(text)
    if is_about_naming(text, beyond_unknown=True):
        raise BadValue(_("“%s” is partly a name and partly a word for “not known”.") % text)


@cache
def _two_people() -> re.Pattern[str]:
    """ "Y", "e" and "i" also join surnames, but not as the second of four words."""
    return re.compile(rf" (?:{'|'.join(spellings('name', 'and'))}) | \+ |^[^ ,]+ [yei] [^ ,]+ [^,]+$")


def _split(cell: NameCell, text: str, habits: NameHabits) -> None:
    # Registers fill the place of a middle name that they lack.
    text = _FILLER.sub("", text).strip(_FOOTNOTE_MARKS)
    text = _without_letters(cell, text, habits)
    _check_is_a_name(text)
    if _two_people().search(text):
        raise _not_one_name(text)
    text = _QUERIED.sub("", text) if "?" in text and len(text.split()) == 2 else text
    pieces = [piece.strip() for piece in re.split("[,،，、]", text) if piece.strip()]
    if len(pieces) > 1 and is_suffix(pieces[-1]) and (len(pieces) > 2 or " " in pieces[0]):
        pieces[-2:] = [f"{pieces[-2]} {pieces[-1]}"]
    if len(pieces) == 2 and not habits.as_written:
        surname_first = habits.comma or habits.gap or habits.first_word or is_one_surname(pieces[0])
        # Among names that have no comma, "Mara Oster, Nurse" is not Nurse Mara Oster.
        surname_first |= " " not in pieces[1] and not habits.no_comma
        two_people = all(UNSPACED.match(each) and len(each) > 2 for each in pieces) and "、" in text
        if not surname_first or two_people or (pieces[1].islower() and not pieces[0].islower()):
            raise BadValue(_("In “%s” it is not clear what follows the comma.") % text)
        cell.family, cell.given = pieces
    elif len(pieces) > 2 and not habits.as_written:
        raise _not_one_name(text)
    elif (habits.capitals or habits.family_first) and (found := capitals_first(text)):
        cell.family, cell.given = found
    elif habits.first_word and " " in text and not UNSPACED.match(text):
        cell.family, _space, cell.given = _untitled(cell, text, without_title(text, part=False)).partition(" ")
    elif (found := capitals_first(" ".join(reversed(text.split())))) and len(found[0]) > 3:  # Jean DUPONT
        cell.family, cell.given = (" ".join(reversed(part.split())) for part in found)
        cell.family_first = False
    else:
        cell.given = ", ".join(pieces)


def _without_letters(cell: NameCell, text: str, habits: NameHabits) -> str:
    """Honours after a whole name. After a surname alone, the same letters are initials."""
    if not text[-1:].isupper() and not text.endswith((".", "c", "r")):  # MSc, and Bar.
        return text
    pieces, letters = text.split(","), list[str]()
    while len(pieces) > 1 and are_letters(last := pieces[-1].strip()) and not is_suffix(last):
        is_plain = are_honours(last) and "." not in last
        # In a list in capitals, a given name has the same shape.
        if pieces[0].isupper() and not are_honours(last):
            break
        if len(pieces) == 2 and (is_one_surname(pieces[0]) or habits.comma or habits.first_word):
            break
        if len(pieces) == 2 and not (is_plain or habits.no_comma or habits.as_written):
            raise BadValue(_("In “%s” the letters could be initials or honours.") % text)
        letters.insert(0, pieces.pop().strip())
    rest = ",".join(pieces).split(" ")
    # With no comma, only known honours are told from a surname in capitals, and only after two other words.
    while len(rest) > 2 and are_honours(rest[-1]) and "." not in rest[-1] and not rest[-2].endswith(","):
        if rest[-1] in ("BA", "MA") or (len(pieces) > 1 and text.isupper()):  # These are also names.
            break
        letters.insert(0, rest.pop())
    cell.letters = " ".join(letters)
    return " ".join(rest)


def _take_title(cell: NameCell, asides: list[str], habits: NameHabits) -> None:
    wife = asides and any(f"{bare(cell.given)} ".startswith(f"{title} ") for title in words("name", "wife_title"))
    if wife and (" " in asides[0] or (habits.wives and cell.family)):
        cell.others.insert(0, Name(NameCell(cell.given, cell.family).names()[0].text, "married"))
        cell.given = asides.pop(0)
        cell.own_name = " " in cell.given and bool(cell.family)
        cell.unread += asides
        return
    cell.given = _untitled(cell, cell.given, without_title(cell.given, part=bool(cell.family)))
    if asides and (not cell.given or (habits.gap and not cell.family)):
        cell.family, cell.given = cell.family or cell.given, asides.pop(0)
    if asides and not cell.family and UNSPACED.match(cell.given):
        cell.others += [Name(recased(aside)) for aside in asides if _respells(aside, cell.given)]
        cell.unread += [aside for aside in asides if not _respells(aside, cell.given)]
    elif asides:
        shown = replace(cell, others=[]).names()[0].text
        cell.others.append(Name(shown + "".join(f" ({recased(aside)})" for aside in asides), "as-printed"))


def _respells(aside: str, name: str) -> bool:
    """Whether it is an East Asian name again in another script, as in 김태솔(金泰率), and not a place or a remark."""
    if (scripts := {script_of(aside), script_of(name)}) == {"HANGUL", "CJK"}:
        return len(aside.replace(" ", "")) == len(name.replace(" ", ""))
    return len(scripts) > 1 and len(aside) > 3 and (" " in aside or bool(UNSPACED.match(aside)))


def _drop_unknown_words(cell: NameCell, text: str) -> None:
    """ "Ahmed Unknown" is known by one name. "Unknown, perhaps Ahmed" is for a moderator."""
    unknown = words("absent", "unknown")
    if unknown.isdisjoint(bare(text).split()):
        return
    given, family = ([word for word in part.split() if bare(word) not in unknown] for part in (cell.given, cell.family))
    if len(given) + len(family) == len(f"{cell.given} {cell.family}".split()):
        return
    leads = bare(text).split()[0] in unknown and not (cell.family and not family and len(given) == 1)
    leads |= bare(" ".join(given + family)) in words("header", "name", "given", "family")
    if leads or any(word.islower() or bare(word) in meanings("person") for word in (given + family)[:1]):
        raise BadValue(_("“%s” is partly a name and partly a word for “not known”.") % text)
    cell.given, cell.family = " ".join(given), " ".join(family)
