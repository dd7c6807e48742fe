"""Tell what lists write where they have no value: nothing at all, "not known" or "withheld".

The word lists are model-made.
"""

import re
from functools import lru_cache

from .base import NOT_KNOWN, WITHHELD, Absent
from .phrases import bare, phrases

# Exactly as programs write them, because Na, Nan and Null are also names.
_BLANKS = frozenset({"NA", "N/A", "n/a", "N/a", "n.a.", "N.A.", "#N/A", "#NV", "#N/D", "#Н/Д", "NULL", "null", "NaN"})
_BLANKS |= {"nan", "NaT", "None", "none", "\\N", "<NA>"}
_DITTO = phrases("ditto, idem, ibid, as above, same as above, dito, desgl, то же, там же, jak wyżej, j.w.")
_ERROR = re.compile(r"#(?:[¡¿]?[^\W\d][\w/]+[!?]|#+)|Err:\d{3}")

UNKNOWN_WORDS = phrases("""
    unknown, unidentified, unnamed, unkown, desconocido, desconocida, desconocidos, desconocidas, ignorado,
    ignorada, inconnu, inconnue, inconnus, inconnues, unbekannt, unbekannte, unbekannter, unbekanntes,
    unidentifiziert, namenlos, desconhecido, desconhecida, desconhecidos, неизвестно, неизвестен, неизвестна,
    неизвестный, неизвестная, неизвестные, неопознанный, неопознанная, безымянный, невідомо, невідомий, невідома,
    مجهول, مجهولة, مجهولون, مجهولين, sconosciuto, sconosciuta, ignoto, ignota, onbekend, onbekende, nieznany,
    nieznana, bilinmiyor, nepoznat, nepoznata, nepoznato, neznámý, okänd, ukjent, tuntematon, ismeretlen, 不明,
    不詳, 不详, 无名氏, 미상, 신원미상, nieznane, nieznani, niezidentyfikowany, niezidentyfikowana, meçhul,
    bilinmeyen, illegible, unleserlich, illisible, ilegible, ilegível, неразборчиво, nieczytelne
""")
UNKNOWN_PHRASES = UNKNOWN_WORDS | phrases("""
    unk, not known, no data, no information, not given, not stated, not recorded, not available, not identified,
    no name, no date, undated, n/k, n.d., tbc, tbd, sin datos, sin dato, s/d, s/f, sin fecha, sin nombre, no consta,
    se desconoce, se ignora, sin información, sin identificar, no identificado, no identificada, no identificados,
    non identifié, non identifiée, non renseigné, non connu, sans nom, sans date, keine Angabe, keine Angaben, k.A.,
    nicht bekannt, nicht identifiziert, ohne Namen, sem dados, sem informação, sem data, sem nome, não informado,
    não consta, não identificado, não identificada, нет данных, нет сведений, не установлено, не установлен,
    не установлена, не известно, н/д, غير معروف, غير معروفة, غير معلوم, غير محدد, غير متوفر, لا يوجد, بدون اسم,
    brak danych, b.d., nieustalony, nieustalona, kimliği belirsiz, немає даних, non identificato, non identificata
""")
_WITHHELD = phrases("""
    withheld, redacted, confidential, anonymous, anonymised, anonymized, not disclosed, undisclosed, not released,
    dato resguardado, resguardado, reservado, dato reservado, reservada, confidencial, anónimo, anónima,
    confidentiel, anonyme, non communiqué, non divulgué, vertraulich, anonym, anonymisiert, geschwärzt, gesperrt,
    sigiloso, omitido, скрыто, засекречено, не разглашается, аноним, محجوب, سري للغاية,
    withheld at the family's request
""")
# What is said to be unknown, as in "date unknown" and "sin datos lugar".
_SUBJECTS = phrases("""
    name, names, identity, date, age, place, location, sex, nombre, identidad, fecha, edad, lugar, nom, identité,
    lieu, Datum, Alter, Ort, nome, identidade, idade, local, имя, фамилия, личность, дата, возраст, место, الاسم,
    الهوية, التاريخ, العمر, المكان, nazwisko, imię
""")


def is_blank(text: str) -> bool:
    """Empty, or a mere filler such as "---" or "N/A"."""
    return text in _BLANKS or not text.strip(" -–—_.*/\u200b\ufeff")


def is_ditto(text: str) -> bool:
    return text in ('"', "''", "”", "〃", '-"-', "-//-") or (len(text) < 16 and bare(text) in _DITTO)


def is_error(text: str) -> bool:
    """What a spreadsheet leaves where a formula failed."""
    return bool(_ERROR.fullmatch(text))


@lru_cache(maxsize=8192)
def absence(text: str) -> Absent | None:
    """The statement that the whole text makes, if it says only that something is not known or is withheld."""
    if len(text) > 60:
        return None
    if not (words := bare(text)):
        return NOT_KNOWN if "?" in text or "؟" in text else None
    for said in (words, " ".join(word for word in words.split() if word not in _SUBJECTS)):
        if said in UNKNOWN_PHRASES:
            return NOT_KNOWN
        if said in _WITHHELD:
            return WITHHELD
    return None
