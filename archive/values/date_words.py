"""Cut a written date into tokens. Months and weekdays come from CLDR; the other word lists are model-made."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from babel import Locale

from .phrases import bare, phrases, plain, vocabulary

_LANGUAGES = (
    "en",
    "es",
    "fr",
    "de",
    "pt",
    "ru",
    "ar",
    "en_GB",
    "es_PE",
    "de_AT",
    "ar_SY",
    "ar_DZ",
    "ar_MA",
    "it",
    "nl",
)
# Of these, only whole names are read: their short forms are too often another language's words.
_MORE_LANGUAGES = ("ca", "cs", "da", "el", "fi", "he", "hr", "hu", "id", "nb", "pl", "ro", "sr", "sv", "tr", "uk", "bg")
_LONGEST_PHRASE = 4


class Token(NamedTuple):
    kind: str
    text: str = ""  # A number's digits, a mark, or which month, weekday, season or label it is.


_KINDS = {
    "about": """
        about, around, circa, approximately, approximate, approx, ca, c, abt, est, estimated, on or about, aprox,
        aproximadamente, hacia, alrededor de, cerca de, vers, environ, um, etwa, ungefähr, gegen, por volta de,
        около, ок, примерно, приблизительно, حوالي, نحو, تقريبا, roughly, estimate, ok, około, verso,
        intorno al, omstreeks, близько, oko, kolem, yaklaşık, civarı, civarında
    """,
    "possibly": """
        possibly, probably, perhaps, presumably, presumed, unconfirmed, uncertain, probable, probablemente,
        posiblemente, probablement, peut-être, vermutlich, wahrscheinlich, provavelmente, possivelmente, вероятно,
        возможно, предположительно, ربما, unsure, maybe, likely, prawdopodobnie, ймовірно, muhtemelen
    """,
    "before": """before, bef, by, on or before, prior to, no later than, antes de, antes del, antes do, avant, vor,
        spätestens, ранее, не позднее, не позже, قبل, przed, prima del""",
    "after": """
        after, aft, since, on or after, no earlier than, después de, después del, a partir de, après, depuis, nach,
        seit, ab, frühestens, depois de, após, после, позднее, не ранее, بعد, منذ, po, dopo il, після
    """,
    "or-earlier": "or earlier, or before, o antes, ou avant, oder früher, ou antes, или ранее, или раньше, أو قبل",
    "or-later": "or later, or after, o después, ou après, oder später, ou depois, или позже, или позднее, أو بعد",
    "between": "between, bet, entre, zwischen, между, بين, ما بين, między, pomiędzy, tra, між",
    "from": "from, desde, с, من",
    "until": "until, till, hasta, jusqu'au, jusqu'à, jusqu'en, bis, até, до, حتى",
    "to": "to, through, al, a, au, ao, по, إلى, auf, zum, na, на",
    "and": "and, y, et, und, e, и, و",
    "or": "or, o, u, ou, oder, или, либо, أو, lub, albo, veya, або",
    # Part of a month or a year is read as the whole of it: wider than what was said, and so never false.
    "part": """
        early, mid, late, beginning, start, middle, end, princ, principios, comienzos, inicios, med, mediados,
        fines, finales, fin, début, mi, courant, Anfang, Mitte, Ende, início, começo, meados, fim, final, finais,
        начало, начале, середина, середине, конец, конце, أوائل, بداية, مطلع, منتصف, أواخر, نهاية,
        początek, koniec, başı, sonu
    """,
    "filler": """
        the, of, on, in, at, day, date, dated, de, del, el, en, día, fecha, le, du, am, im, den, dem, vom, Datum,
        em, do, no, dia, data, в, дата, го, في, يوم, بتاريخ, تاريخ, شهر, il, nel, w, we, dnia, dn, у, night, dans, la,
        nuit, noche, noite, der, Nacht, ночь, ночью, ليلة
    """,
    "year": """
        year, years, año, años, année, an, Jahr, Jahre, ano, anos, г, гг, год, года, году, годы, р, року, r, عام,
        سنة, م, rok, roku, році, yılı, yılında, godine
    """,
    "ce": "CE, AD, A.D.",
    "bce": "BCE, BC, B.C.",
}
_LABELS = {
    "born": """born, b, birth, dob, nacido, nacida, nació, nacimiento, né, née, naissance, geb, geboren, nascido,
        nascida, род, родился, родилась, ولد, ولدت, مواليد, ur, urodzony, urodzona, nato, nata""",
    "died": """
        died, d, death, dod, killed, deceased, murió, muerto, muerta, fallecido, fallecida, falleció, asesinado,
        asesinada, mort, morte, décédé, décédée, décès, tué, tuée, gest, gestorben, verstorben, gefallen, gef,
        ermordet, falecido, falecida, morto, morta, ум, умер, умерла, погиб, погибла, убит, убита, расстрелян,
        расстреляна, توفي, توفيت, استشهد, استشهدت, قتل, zm, zmarł, zmarła, zginął, zginęła
    """,
    "disappeared": """disappeared, missing, last seen, desaparecido, desaparecida, disparu, disparue, vermisst,
        verschollen, пропал, пропала, пропал без вести, فقد, اختفى""",
    "detained": """
        detained, arrested, detenido, detenida, secuestrado, secuestrada, arrêté, arrêtée, verhaftet, preso, presa,
        detido, detida, арестован, арестована, اعتقل
    """,
    "found": "found, hallado, hallada, encontrado, encontrada, retrouvé, retrouvée, gefunden, найден, найдена",
}
_SEASONS = {
    "21": "spring, primavera, printemps, Frühling, Frühjahr, весна, весной, ربيع",
    "22": "summer, verano, été, Sommer, verão, лето, летом, صيف",
    "23": "autumn, fall, otoño, automne, Herbst, outono, осень, осенью, خريف",
    "24": "winter, invierno, hiver, inverno, зима, зимой, شتاء",
}
# Words that show what follows a date to be a remark on it, and no place.
REMARKS = phrases("""
    declared, dead, official, officially, registered, reported, alleged, allegedly, buried, wounds, not, tot,
    erklärt, Todeserklärung, amtlich, offiziell, nicht, declarado, declarada, presunto, presunta, presumida,
    oficial, déclaré, déclarée, présumé, présumée, officiel, officielle, jugement, официально, признан, признана,
    age, aged, burial, funeral, baptised, baptized, baptism, Easter, Christmas, disputed, unverified, unclear,
    shot, executed, drowned, hanged, murdered, KIA, MIA, DOW, erschossen, fusillé, fusillée, fusilado, fusilada,
    according, Uhr, begraben, beerdigt, getauft, inhumé, inhumée, enterrado, enterrada, похоронен, похоронена
""")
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
}
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # A time of day.
        (
            r"(?:(?<=\d)t|(?:\b(?:at|a las|as|a|um|в) )?(?<![\d:./]))\d{1,2}[:h]\d\d(?!\d)(?::\d\d(?:[.,]\d+)?)?"
            r"(?: ?[ap]\.? ?m\b\.?| ?(?:uhr|hs?|hrs)\b\.?)?(?: ?(?:z|utc|gmt)\b)?(?: ?[+-]\d\d(?::?\d\d)?$)?",
            " ",
        ),
        (r"\b(?:winter|invierno|hiver|inverno|зима|зимои) (?:de )?(?=\d{4}[/-](?:\d\d){1,2}\b)", ""),
        (r" ?\(aged? \d{1,3}\)$", ""),
        (r"(\d{4}) ?[年년] ?(\d{1,2}) ?[月월] ?(\d{1,2}) ?[日일]", r"\1-\2-\3"),
        (r"(\d{4}) ?[年년] ?(\d{1,2}) ?[月월]", r"\1.\2"),
        (r"(\d{4}) ?[年년]", r"\1"),
        (r"\b(?:[12] ?[a-z]{0,2}\.?|primera|segunda|first|second) (?:quinc(?:ena)?|half)\b", "mid"),
        (r"\b(\d\d[1-9]0)(?:'?s|er(?: jahre)?|-?(?:е|х))\b|\b(?:annees|anos|decada de) (\d\d[1-9]0)$", r"\1\2§"),
        (r"(?<![\d])(\d{1,2})(?:st|nd|rd|th|er|ro|ero|o|°|-?го|-е)(?![^\W\d_])", r"\1"),
        (r"\b(\d\d[1-9])[?x_]$", r"\g<1>0§"),
        # One end of a range left open.
        (r"(?<=\d{4}) ?- ?\??$", " or later"),
        (r"^\?? ?- ?(?=\d{4}$)", "before "),
        # A day or a month left open.
        (r"(?<![^\s./-])(?:\?\?|xx|хх|__|(?<!-)--|\?)(?=[./-][\d?xх_-])|(?<=\d[./-])(?:\?\?|xx)(?!\w)", "00"),
    )
]
_PIECES = re.compile(r"\d+§?|[^\W\d_]+|[^\s]")


def _cldr(names: str, languages: tuple[str, ...], widths: tuple[str, ...]) -> dict[str, str]:
    meanings = defaultdict(set)
    for language in languages:
        for context in ("format", "stand-alone"):
            for width in widths:
                for number, name in getattr(Locale.parse(language), names)[context][width].items():
                    meanings[bare(name).removeprefix("de ").removeprefix("d ")].add(str(number))
    # "Listopad" is November in Polish and October in Croatian, so it is left to `local_months`.
    return {name: min(numbers) for name, numbers in meanings.items() if len(numbers) == 1}


@cache
def _vocabulary() -> dict[str, Token]:
    """Where a word has two meanings, the later one here wins."""
    both = ("wide", "abbreviated")
    months = _cldr("months", _MORE_LANGUAGES, ("wide",)) | _cldr("months", _LANGUAGES, both)
    # CLDR has no prepositional case: "в марте".
    russian = Locale.parse("ru").months["format"]["wide"]
    months |= {bare(name)[:-1] + "е": str(number) for number, name in russian.items()}
    polish = "styczniu lutym marcu kwietniu maju czerwcu lipcu sierpniu wrzesniu pazdzierniku listopadzie grudniu"
    months |= {name: str(number) for number, name in enumerate(polish.split(), start=1)}
    ukrainian = Locale.parse("uk").months["format"]["wide"]
    months |= {bare(name[:-1] + "і"): str(number) for number, name in ukrainian.items()}
    months |= {"mrz": "3", "fev": "2", "jul": "7", "фев": "2", "сен": "9", "ноя": "11", "agto": "8"}
    return (
        {name: Token("weekday", number) for name, number in _cldr("days", _LANGUAGES, both).items()}
        | {name: Token("weekday", number) for name, number in {"tues": "1", "thur": "3", "thurs": "3"}.items()}
        | {name: Token(kind) for name, kind in vocabulary(_KINDS).items()}
        | {name: Token("label", field) for name, field in vocabulary(_LABELS).items()}
        | {name: Token("season", number) for name, number in vocabulary(_SEASONS).items()}
        | {name: Token("month", str(number)) for number, name in enumerate(_ROMAN, start=1)}
        | {name: Token("month", number) for name, number in months.items()}
    )


@cache
def _months_by_language() -> list[dict[str, str]]:
    return [_cldr("months", (language,), ("wide", "abbreviated")) for language in _MORE_LANGUAGES]


def local_months(words: Iterable[str]) -> dict[str, int]:
    """The months that only a column's other words make certain, by showing its language: "listopada", "paź"."""
    seen = set(map(bare, words))
    fits = Counter({at: len(seen & set(months)) for at, months in enumerate(_months_by_language())})
    best = [_months_by_language()[at] for at, fit in fits.items() if fit == max(fits.values())]
    numbers = {word: {months.get(word) for months in best} for word in seen if word not in _vocabulary()}
    return {word: int(number) for word, found in numbers.items() if len(found) == 1 and (number := found.pop())}


def token_of(word: str) -> Token | None:
    return _vocabulary().get(bare(word))


def tokens_of(text: str) -> list[Token] | None:
    """None if the text holds a word that is no part of a date."""
    text = " ".join(plain(text).split())
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    pieces = _PIECES.findall(text)
    tokens, at = [], 0
    while at < len(pieces):
        piece, length = pieces[at], 1
        if piece[0].isdecimal():
            tokens.append(Token("decade", piece[:-1]) if piece[-1] == "§" else Token("number", piece))
        elif piece in "./-\\":
            tokens.append(Token("mark", piece.replace("\\", "/")))
        elif piece in _MARKS:
            tokens.append(_MARKS[piece])
        elif piece not in ",:()[]'\"":
            if not (found := _phrase_at(pieces, at)):
                return None
            token, length = found
            # Arabic often gives a month both its names.
            if token.kind == "month" and tokens[-2:] == [token, Token("mark", "/")]:
                del tokens[-2:]
            tokens.append(token)
        at += length
    # "Mar" is also Tuesday in Spanish and French.
    dated = sum(each.kind in ("number", "month") for each in tokens)
    if dated == 4 and pieces[0] == "mar" and not any(each.kind in ("to", "or", "and") for each in tokens):
        after = [each for each in tokens[1:] if each != Token("mark", ".")]
        if after[0].kind == "number" and (after[1].kind in ("month", "filler") or after[1] == after[-2] != after[-1]):
            tokens[0] = Token("weekday", "1")
    return tokens


def _phrase_at(pieces: list[str], at: int) -> tuple[Token, int] | None:
    """The longest known phrase that begins here, and how many pieces it takes."""
    found, words = None, list[str]()
    for length, piece in enumerate(pieces[at : at + 2 * _LONGEST_PHRASE], start=1):
        if piece.isalpha():
            words.append(piece)
            if token := _vocabulary().get(" ".join(words)):
                found = token, length
        elif piece not in ".'-" or not words:
            break
    return found
