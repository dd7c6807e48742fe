"""Cut a written date into tokens."""

import re
import unicodedata
from collections import ChainMap
from collections.abc import Mapping
from functools import cache

from archive.values.words.lexicon import meanings, words
from archive.values.words.number_words import with_han_in_digits
from archive.values.words.phrases import UNSPACED, WORD, bare, parted, pattern_of, plain

from .calendars import with_eras_counted, with_hebrew_in_digits
from .vocabulary import Token, calendar_vocabulary, common_vocabulary, local_vocabulary

_LONGEST_PHRASE = 12  # Pieces.
_MARKS = {
    "~": Token("about"),
    "±": Token("about"),
    "≈": Token("about"),
    "?": Token("possibly"),
    "<": Token("before"),
    ">": Token("after"),
    "&": Token("and"),
    "†": Token("label", "died"),
    "✝": Token("label", "died"),
    "*": Token("label", "born"),
    "⌚": Token("time"),
}
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(?:winter|invierno|hiver|inverno|зима|зимои) (?:de )?(?=\d{4}[/-](?:\d\d){1,2}\b)", ""),
        (r"(?<=\d{4}) ?\[\d{1,3}\]$", ""),  # A footnote.
        (r"\b(?:[12] ?[a-z]{0,2}\.?|primera|segunda|first|second) (?:quinc(?:ena)?|half)\b", "mid"),
        (
            r"\b(\d\d[1-9]0)(?:'?s|er(?: jahre)?|-?(?:е|х)|年代|년대)\b|\b(?:annees|anos|decada de) (\d\d[1-9]0)$",
            r"\1\2§",
        ),
        (r"(?<![\d])(\d{1,2})(?:st|nd|rd|th|er|ro|ero|o|°|-?го|-е)(?![^\W\d_])", r"\1"),
        (r"\b(\d\d[1-9])[?x_]$", r"\g<1>0§"),
        # One end of a range left open.
        (r"(?<=\d{4}) ?- ?\??$", " or later"),
        (r"^\?? ?- ?(?=\d{4}$)", "before "),
        # A day or a month left open.
        (r"(?<![^\s./-])(?:\?\?|xx|хх|__|(?<!-)--|\?)(?=[./-][\d?xх_-])|(?<=\d[./-])(?:\?\?|xx)(?!\w)", "00"),
        # In East Asia a wavy line joins a range, and the day has a unit that is also the word for Sunday.
        (r"(?<=[年月日년월일]) ?[~〜] ?(?=\d)", " to "),
        (r"(?<=\d) ?[日일](?![曜요])|(?<=^\w\w)[日일](?=[: ]*\d{4})(?<![曜요期].)", " "),
    )
]
_PIECES = re.compile(rf"\d+§?|{WORD.pattern}|[^\s]")
_IN_FIGURES = re.compile(r"\d{1,4}(?:[./-]\d{1,4}){2}|\d{4}")


@cache
def _time_of_day() -> re.Pattern[str]:
    at, hour, minute, half = (pattern_of(words("time", key)) for key in ("at", "hour", "minute", "half_of_day"))
    lead = rf"(?:(?<=[\d.)]) ?[-@] |,? ?)(?:{at}\.? )?(?:{half}\.? ?)?(?<![\d:./-])"
    after = rf" ?(?:{half}|{hour})\.?"
    zone = r"(?: ?(?:z|utc|gmt|bst|[ecmp][sd]t|ces?t)\b)?(?: ?[+-]\d\d(?::?\d\d)?$)?"
    clock = r"(?:[01]?\d|2[0-4])"
    dated = r"(?:(?<=[./ -]\d{4})|(?<=[./ -]\d{4}\.)|(?<=\d[./-]\d\d))"
    return re.compile(
        rf"(?:(?<=\d)t|{lead}|(?<=\d{{4}}\.)(?= ))\d{{1,2}}[:h]\d\d(?!\d)(?::\d\d(?:[.,]\d+)?)?(?:{after})?{zone}"
        rf"|{lead}{clock}(?:\.[0-5]\d)?{after}(?: ?[0-5]?\d ?{minute}\.?| [0-5]\d$)?{zone}"
        # With nothing to mark it as a time, it must end the cell, and follow a whole date.
        rf"|{dated}(?:,? (?:{at}\.? )?{clock}(?:[.,][0-5]\d){{1,2}}"
        rf"|,? {at}\.? {clock}|,? (?:{at}\.? )?[0-2]\d[0-5]\d ?{hour}\.?)$"
    )


@cache
def _calendar_sign() -> re.Pattern[str]:
    """These are also initials and words, so they count only where they stand alone beside a date."""
    signs = pattern_of(list(meanings("calendar_sign")))
    before_the_date = r"[.) ]*(?=\d{4})|(?<=\.\w)\. (?=\d)"
    return re.compile(rf"(?<=[\d (,.])({signs})[.) ]*$|^\(?({signs})(?:{before_the_date})")


def token_of(word: str) -> Token | None:
    return common_vocabulary().get(bare(word))


def _vocabulary(text: str, language: str, calendar: str) -> Mapping[str, Token]:
    # Nisan is also April in Turkish.
    calendar = calendar or ("hebrew" if re.search(r"(?<!\d)5\d{3}(?!\d)", text) else "")
    if not language and not calendar:
        return common_vocabulary()
    return ChainMap(calendar_vocabulary(calendar), local_vocabulary(language) if language else {}, common_vocabulary())


def _rewritten(text: str) -> tuple[str, list[Token]]:
    """The text in the forms that tokens are cut from, and the calendars that were taken out of it."""
    text, era = " ".join(plain(text).split()), ""
    if not text.isascii() or re.match(r"[a-z][. ]*\d", text):
        text, era = with_eras_counted(with_hebrew_in_digits(with_han_in_digits(text)))
    text = _time_of_day().sub(" ⌚ ", text).strip()
    found = [Token("calendar", era)] if era else []
    if sign := _calendar_sign().search(text):
        found.append(Token("calendar", meanings("calendar_sign")[bare(sign[1] or sign[2])]))
        text = text[: sign.start()] + text[sign.end() :]
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text, found


def tokens_of(text: str, language: str = "", calendar: str = "") -> list[Token] | None:
    """None if the text holds a word that is no part of a date."""
    text, named = (plain(text), []) if _IN_FIGURES.fullmatch(text) else _rewritten(text)
    vocabulary = _vocabulary(text, language, calendar) if WORD.search(text) else {}
    pieces = _PIECES.findall(text)
    if not text.isascii():
        pieces = [
            each for piece in pieces for each in (parted(piece, vocabulary) if UNSPACED.match(piece) else [piece])
        ]
    tokens, at = list[Token](), 0
    while at < len(pieces):
        piece, length = pieces[at], 1
        if vocabulary and piece[0].isalnum() and (found := _phrase_at(pieces, at, vocabulary)):
            token, length = found
            # Arabic often gives a month both its names.
            if token.kind == "month" and tokens[-2:] == [token, Token("mark", "/")]:
                del tokens[-2:]
            tokens.append(token)
        elif piece[0].isdecimal():
            tokens.append(Token("decade", piece[:-1]) if piece[-1] == "§" else Token("number", piece))
        elif piece in "./-\\":
            tokens.append(Token("mark", piece.replace("\\", "/")))
        elif piece in _MARKS:
            tokens.append(_MARKS[piece])
        elif piece not in ",:()[]'\"" and not _is_a_stop(piece):
            return None
        at += length
    # "Mar" is also Tuesday in Spanish and French.
    dated = sum(each.kind in ("number", "month") for each in tokens)
    if dated == 4 and pieces[0] == "mar" and not any(each.kind in ("to", "or", "and") for each in tokens):
        after = [each for each in tokens[1:] if each != Token("mark", ".")]
        if after[0].kind == "number" and (after[1].kind in ("month", "filler") or after[1] == after[-2] != after[-1]):
            tokens[0] = Token("weekday", "1")
    return tokens + named


def _is_a_stop(piece: str) -> bool:
    """Another script's comma or the like."""
    return len(piece) == 1 and not piece.isascii() and unicodedata.category(piece) == "Po"


def _phrase_at(pieces: list[str], at: int, vocabulary: Mapping[str, Token]) -> tuple[Token, int] | None:
    """The longest known phrase that begins here, and how many pieces it takes. It may hold a number: "tháng 6"."""
    found, said = None, list[str]()
    for length, piece in enumerate(pieces[at : at + _LONGEST_PHRASE], start=1):
        if piece[0].isalnum() and not (piece[0].isdecimal() and len(piece) > 2):
            said.append(piece.removeprefix("0"))
            if token := vocabulary.get(" ".join(said)):
                found = token, length
        elif piece not in ".'-" and not _is_a_stop(piece):
            break
    return found
