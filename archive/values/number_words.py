"""Turn numbers written in words, from 0 to 99, into digits. The word lists are model-made."""

import re
from functools import cache

from .phrases import bare

# For each language: 0 to 19, the tens from 20, and how tens and units are joined. "/" parts spellings.
_LANGUAGES = (
    (
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
        "seventeen eighteen nineteen",
        "twenty thirty forty fifty sixty seventy eighty ninety",
        ("{ten} {unit}",),
    ),
    (
        "cero un/uno/una dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis "
        "diecisiete dieciocho diecinueve",
        "veinte/veinti treinta cuarenta cincuenta sesenta setenta ochenta noventa",
        ("{ten} y {unit}", "{ten}{unit}"),
    ),
    (
        "zéro un/une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize dix-sept "
        "dix-huit dix-neuf",
        "vingt trente quarante cinquante soixante septante quatre-vingt/quatre-vingts/huitante nonante",
        ("{ten} {unit}", "{ten} et {unit}"),
    ),
    (
        "null ein/eins/eine/einem zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn "
        "fünfzehn sechzehn siebzehn achtzehn neunzehn",
        "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig",
        ("{unit}und{ten}",),
    ),
    (
        "zero um/uma dois/duas três quatro cinco seis sete oito nove dez onze doze treze catorze/quatorze quinze "
        "dezesseis/dezasseis dezessete/dezassete dezoito dezenove/dezanove",
        "vinte trinta quarenta cinquenta sessenta setenta oitenta noventa",
        ("{ten} e {unit}",),
    ),
    (
        "ноль один/одна/одного два/две/двух/двое три/трёх/трое четыре/четырёх пять/пяти шесть/шести семь/семи "
        "восемь/восьми девять/девяти десять/десяти одиннадцать двенадцать тринадцать четырнадцать пятнадцать "
        "шестнадцать семнадцать восемнадцать девятнадцать",
        "двадцать/двадцати тридцать/тридцати сорок/сорока пятьдесят/пятидесяти шестьдесят/шестидесяти "
        "семьдесят/семидесяти восемьдесят/восьмидесяти девяносто",
        ("{ten} {unit}",),
    ),
    (
        "صفر واحد/واحدة/أحد/إحدى اثنان/اثنين/اثنا/اثنتا/اثني ثلاث/ثلاثة أربع/أربعة خمس/خمسة ست/ستة سبع/سبعة "
        "ثمان/ثماني/ثمانية تسع/تسعة عشر/عشرة",
        "عشرون/عشرين ثلاثون/ثلاثين أربعون/أربعين خمسون/خمسين ستون/ستين سبعون/سبعين ثمانون/ثمانين تسعون/تسعين",
        ("{unit} و{ten}", "{unit} و {ten}"),
    ),
)


@cache
def _numbers() -> dict[str, int]:
    found: dict[str, int] = {}
    for small_words, tens_words, joins in _LANGUAGES:
        small = [(word, at) for at, words in enumerate(small_words.split()) for word in words.split("/")]
        tens = [(word, at * 10) for at, words in enumerate(tens_words.split(), start=2) for word in words.split("/")]
        units = [(word, number) for word, number in small if 0 < number < 10]
        found |= dict(small + tens)
        for ten, number in tens:
            # French counts on from sixty and from eighty.
            rest = small[1:] if ten in ("soixante", "quatre-vingt") else units
            found |= {join.format(ten=ten, unit=unit): number + more for unit, more in rest for join in joins}
        if small[-1][1] == 10:  # Arabic makes its teens as "three ten".
            found |= {f"{unit} {ten}": 10 + more for unit, more in units for ten, number in small if number == 10}
    return {bare(words): number for words, number in found.items()}


def number_named(words: str) -> int | None:
    return _numbers().get(bare(words))


def in_digits(text: str) -> str:
    """A plain text with each number in it as digits: "twenty-six or so" becomes "26 or so"."""
    words, out, at = re.split(r"([^\W\d_]+)", text), [], 1
    while at < len(words):
        for end in (at + 7, at + 5, at + 3, at + 1):
            joined = end <= len(words) and all(gap in (" ", "-") for gap in words[at + 1 : end : 2])
            if joined and (number := _numbers().get(" ".join(words[at:end:2]))) is not None:
                out += [str(number), words[end]]
                break
        else:
            end = at + 1
            out += words[at : end + 1]
        at = end + 1
    return words[0] + "".join(out)
