"""Read an age as people write it: "33", "9 meses", "about 25", "30s", "five to 10", "child".

The word lists are model-made.
"""

import re
import unicodedata
from typing import cast

from django.utils.translation import gettext as _

from .ages import OLDEST, Age, Unit
from .errors import BadValue
from .number_words import in_digits
from .phrases import bare, plain, vocabulary
from .wording import tidy

_BANDS = vocabulary(
    {
        "infant": """
            infant, baby, newborn, new born, bebé, recién nacido, recién nacida, lactante, nourrisson, nouveau-né,
            Säugling, Neugeborenes, recém-nascido, recém-nascida, младенец, новорождённый, رضيع, رضيعة,
            niemowlę, noworodek, bebek, neonato, neonata, немовля
        """,
        "child": """
            child, minor, niño, niña, menor, menor de edad, enfant, mineur, mineure, Kind, minderjährig, criança,
            ребёнок, несовершеннолетний, несовершеннолетняя, طفل, طفلة, قاصر, dziecko, çocuk, bambino, bambina,
            дитина
        """,
        "teenager": "teenager, teen, teens, adolescent, adolescente, Jugendlicher, Jugendliche, подросток, مراهق",
        "adult": "adult, adulto, adulta, mayor de edad, adulte, Erwachsener, erwachsen, взрослый, взрослая, بالغ",
        "elderly": """
            elderly, older person, anciano, anciana, personne âgée, idoso, idosa, пожилой, пожилая, مسن, مسنة
        """,
    }
)
_DECADES = "twenties thirties forties fifties sixties seventies eighties nineties"
# Each phrase is rewritten as one sign, which the patterns below are made of.
_SIGNS = vocabulary(
    {
        "y": """
            y, yr, yrs, year, years, yo, y/o, y.o., año, años, an, ans, J, Jahr, Jahre, Jahren, ano, anos, anni,
            jaar, lat, lata, г, год, года, лет, л, років, роки, рік, سنة, سنه, سنوات, سنين, عام, عاما, أعوام, 岁,
            歳, 세, rok, roku, yaş, yaşında, anno, godina, godine, let, jährig, jährige, jähriger
        """,
        "m": """
            m, mo, mos, mth, mths, month, months, mes, meses, mois, Monat, Monate, Monaten, Mon, mesi, мес, месяц,
            месяца, месяцев, شهر, شهرا, أشهر, شهور, miesiąc, miesiące, miesięcy, mies, ay, aylık, mese,
            місяць, місяці, місяців, maanden, mjeseci, meseci
        """,
        "w": """
            w, wk, wks, week, weeks, semana, semanas, semaine, semaines, Woche, Wochen, нед, неделя, недели,
            недель, أسبوع, أسابيع, tydzień, tygodnie, tygodni, hafta, haftalık, settimane, тижні, тижнів
        """,
        "d": """d, day, days, día, días, jour, jours, Tag, Tage, Tagen, дн, день, дня, дней, يوم, يوما, أيام, dzień,
            dni, gün, günlük, giorno, giorni, дні, днів""",
        "h": "hour, hours, hora, horas, heure, heures, Stunde, Stunden, час, часа, часов, ساعة, ساعات",
        "~": """
            about, around, approx, approximately, circa, ca, c, abt, est, estimated, aprox, aproximadamente, unos,
            alrededor de, cerca de, environ, env, vers, etwa, ungefähr, около, ок, примерно, حوالي, نحو, تقريبا,
            or so, ok, około, yaklaşık, близько
        """,
        "-": "to, or, a, o, ou, bis, oder, до, или, إلى, أو, do, lub",
        "&": "and, et, und, e, и, و, i",
        "[": "between, entre, zwischen, между, بين, ما بين",
        ".5": "and a half, y medio, et demi, e meio, einhalb, с половиной, ونصف, و نصف, i pół, buçuk",
        "<": """under, less than, younger than, menos de, menor de, moins de, moins d, unter, меньше, младше, менее,
            أقل من""",
        ">": "over, more than, older than, más de, mayor de, plus de, über, mais de, старше, более, أكثر من",
        "+": "or older, or more, or over, and over, o más, ou plus, ou mais, и старше",
        "": """
            age, aged, old, of age, in his, in her, in their, early, mid, late, edad, de edad, de,
            âgé, âgée, alt, Alter, idade, возраст, العمر, от, من, od
        """,
        "s": "s, er",
        "1y": "a year, سنة 1, عام 1",
        "100": "1 hundred, a hundred, cien, cent, hundert, cem, сто, مئة, مائة",
        **{f"{at}0s": word for at, word in enumerate(_DECADES.split(), start=2)},
        "1m": "a month, شهر 1",
        "1w": "a week",
        "1d": "a day, يوم 1",
        "1.5": "полтора, anderthalb, półtora",
        "6m": "half a year, medio año, 1 halbes Jahr, полгода, نصف سنة, pół roku",
        "2y": "سنتان, سنتين, عامان, عامين",
        "2m": "شهران, شهرين",
        "2d": "يومان, يومين",
    }
)
_PHRASE = re.compile(
    r"(?<![^\W\d_])(?:"
    + "|".join(phrase.replace(" ", r"[ ./']+") for phrase in sorted(_SIGNS, key=len, reverse=True))
    + r")(?![^\W\d_])\.?"
)
_AGE = re.compile(
    r"(?P<limit>[<>])?(?P<low>\d{1,6})(?:[.,](?P<fraction>\d{1,20}))?(?:(?P<first_unit>[ymwd])?-(?P<high>\d{1,6}))?"
    r"(?P<plus>\+)?(?P<unit>[ymwdh])?(?P<more>\+)?"
)


def band_named(text: str) -> Age | None:
    band = _BANDS.get(bare(text).removeprefix("a ").removeprefix("an "))
    return Age(band=band) if band else None


def read_age(text: str) -> Age:
    text = tidy(text)
    if band := band_named(text):
        return band
    signs = _as_signs(text)
    about = bool(re.search(r"[~?]", signs))
    signs = re.sub(r"[~?]", "", signs).removesuffix(".")
    if signs.startswith("["):  # "Y" is "and" in Spanish.
        signs = re.sub(r"&|(?<=\d)y(?=\d+[ymwd]?$)", "-", signs[1:])
    # "2 years and a half", "2 years and 6 months"
    signs = re.sub(r"^(\d*)([ym])0?\.5$", lambda half: f"{half[1] or 1}.5{half[2]}", signs)
    signs = re.sub(r"(?<=[ym])&(?=\d+[md])", "", signs)
    if match := re.fullmatch(r"(\d\d?)m-(\d)y", signs):
        signs = f"{match[1]}-{int(match[2]) * 12}m"
    if match := re.fullmatch(r"-?([1-9]0)'?s", signs):
        return Age(int(match[1]), int(match[1]) + 9, approximate=about)
    if match := re.fullmatch(r"(\d{1,3})y[,y-]?(?:(\d|1[01])m[,y-]?)?(?:[12]?\dd)?", signs):
        # "2 years 6 months" is an age of 2.
        signs = f"{match[2]}m" if match[2] and not int(match[1]) else match[1]
    match = _AGE.fullmatch({"y": "1y", "m": "1m", "<y": "<1y"}.get(signs, signs) if len(text) > 2 else signs)
    if re.fullmatch(r"\d+ ?M", text):
        raise BadValue(_("In “%s” the M could be months or a sex. Write it out.") % text)
    if not match or (match["fraction"] and match["high"]) or match["first_unit"] not in (None, match["unit"]):
        raise BadValue(_("“%s” could not be read as an age. Write it like 33, 9 months, about 25 or child.") % text)
    if re.fullmatch(r"[12][.,]\d{3}", signs) and "." not in signs:
        raise BadValue(_("%s is not a possible age.") % text)
    return _age(match, about).checked()


def _as_signs(text: str) -> str:
    text = re.sub(r"(\d)? ?([¼½¾])", lambda m: f"{m[1] or 0}{str(unicodedata.numeric(m[2]))[1:]}", text)
    text = in_digits(plain(text)).replace("+/-", "~").replace("±", "~").replace("≈", "~")
    text = re.sub(r"(?:(\d+) )?\b([13])/([24])\b", lambda m: f"{m[1] or 0}{str(int(m[2]) / int(m[3]) % 1)[1:]}", text)
    # Registers write nine months as 9/12.
    text = re.sub(r"^(\d|1[01])/12$", r"\1m", text)
    text = re.sub(r"^[.,](?=\d)", "0.", text)
    text = re.sub(r"(?<=[\d\w])-(?=year|month|week|day|old)", " ", text)
    text = re.sub(r"^(?:до|do) ", "<", text)
    text = re.sub(r"^(?:lat|лет|an?) (?=\d)", "", text)
    # Two numbers side by side are not one number.
    text = re.sub(r"(?<=\d)[,.]?[\s()]+(?=\d)", "|", _PHRASE.sub(lambda match: _SIGNS[bare(match[0])], text))
    return re.sub(r"[\s():]", "", text)


def _age(match: re.Match[str], about: bool) -> Age:
    low, high = int(match["low"]), int(match["high"]) if match["high"] else None
    open_ended = match["limit"] == ">" or match["plus"] or match["more"]
    if match["unit"] == "h" and not open_ended:
        return Age((high or low) // 24, unit="d")
    if (match["limit"] or open_ended) and (
        high or match["fraction"] or (open_ended and match["unit"] not in (None, "y"))
    ):
        raise BadValue(_("“%s” is not an age.") % match[0])
    unit = cast(Unit, match["unit"] or "y")
    if open_ended:
        return Age(low, OLDEST, approximate=about)
    if match["limit"]:
        return Age(0, low - 1 or None, unit, about)
    fraction = float("0." + match["fraction"]) if match["fraction"] else 0
    if fraction and low == 0 and unit == "y":
        # A fraction of a year was worked out from something we cannot see, so it is only ever "about".
        if months := min(round(fraction * 12), 11):
            return Age(months, unit="m", approximate=True)
        return Age(round(fraction * 365), unit="d", approximate=True)
    return Age(low, high, unit, about)
