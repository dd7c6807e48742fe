"""Tell what a column holds from its header. A header with a word we do not know is left to the user.

The word lists are model-made.
"""

import re
from functools import lru_cache

from archive.values.phrases import bare, phrases, vocabulary

COUNT_OR_REF = "count-or-ref"
_SOMEONE_ELSE = "someone-else"

_WORDS = vocabulary(
    {
        "name": """
            name, names, fullname, nombre, nom, noms, nome, nomes, Namen, ФИО, Ф.И.О., اسم, الاسم, الإسم, naam,
            nominativo, ПІБ, isim, adı soyadı, ad soyad, 姓名, 氏名, 이름, 성명
        """,
        "given": """
            first name, first names, firstname, given name, given names, given, forename, forenames, middle name,
            middle names, christian name, christian names, nombres, nombre de pila, primer nombre, segundo nombre,
            prénom, prénoms, Vorname, Vornamen, primeiro nome, nome próprio, prenome, имя, отчество, patronymic,
            الاسم الأول, voornaam, voornamen, imię, ім'я
        """,
        "family": """
            last name, lastname, surname, surnames, family name, apellido, apellidos, apellido paterno,
            apellido materno, primer apellido, segundo apellido, nom de famille, Nachname, Familienname, Zuname,
            sobrenome, último nome, фамилия, اسم العائلة, العائلة, اللقب, cognome, achternaam, nazwisko, прізвище
        """,
        "birth_name": """
            birth name, maiden name, name at birth, apellido de soltera, apellido soltera, nom de naissance,
            nom de jeune fille, Geburtsname, Mädchenname, nome de solteira, девичья фамилия
        """,
        "married_name": """married name, apellido de casada, apellido casada, nom d'épouse, nom marital, Ehename,
            nome de casada, фамилия по мужу""",
        "nickname": """
            nickname, nicknames, alias, aliases, aka, known as, apodo, apodos, sobrenombre, surnom, Spitzname,
            alcunha, codinome, прозвище, псевдоним, позывной, الكنية
        """,
        "age": """
            age, aged, edad, âge, Alter, idade, возраст, العمر, عمر, السن, età, leeftijd, wiek, вік, yaş, 年龄,
            나이
        """,
        "sex": """
            sex, gender, sexo, género, sexe, genre, Geschlecht, пол, الجنس, النوع,
            جنس, sesso, geslacht, płeć, стать,
            性别
        """,
        "outcome": """
            outcome, fate, status, survived, what happened, situación, desenlace, tipificación, condición, sort,
            statut, Schicksal, Verbleib, situação, desfecho, судьба, статус, исход, المصير, الحالة
        """,
        "home": """
            home, hometown, home town, residence, resident, lived, origin, residencia, domicilio, origen, domicile,
            résidence, origine, Wohnort, Heimatort, Herkunft, residência, origem, жительства, проживания, الإقامة,
            السكن
        """,
        "occupation": """
            occupation, profession, job, work, trade, ocupación, profesión, oficio, métier, Beruf, profissão,
            ocupação, профессия, род занятий, المهنة, مهنة, العمل, professione, beroep, zawód
        """,
        "cause": """
            cause, circumstances, manner, causa, circunstancias, circonstances, Todesursache, Ursache, Umstände,
            причина, обстоятельства, سبب, السبب
        """,
        "story": """story, life story, biography, bio, biografía, biographie, Biografie, биография, السيرة, نبذة""",
        "event": """event, incident, evento, suceso, événement, Ereignis, событие, الحدث, الحادثة""",
        "tags": "tags, tag, keywords, etiquetas, mots-clés, Schlagwörter, теги, метки, وسوم",
        "note": """
            note, notes, comment, comments, remarks, additional comments, nota, notas, observaciones, comentarios,
            remarque, remarques, commentaire, observations, Bemerkung, Bemerkungen, Anmerkung, Anmerkungen,
            observações, примечание, примечания, комментарий, ملاحظات
        """,
        "ref": """
            ref, id, reference, identifier, unique id, individual id, record id, id único, referencia, référence,
            identifiant, lfd Nr, п/п, الرقم المتسلسل, مسلسل
        """,
        "locator": """
            locator, page, pages, source, página, fuente, Seite, Quelle, fonte, страница, источник, المصدر, الصفحة
        """,
        "url": "url, link, enlace, lien, ссылка, رابط, الرابط",
        "count": """
            count, how many, number of people, number of victims, number of dead, number of deaths, cantidad,
            nombre de personnes, nombre de victimes, nombre de morts, Anzahl, quantidade, количество, العدد, عدد
        """,
        COUNT_OR_REF: "number, no, nr, n, num, nro, número, Nummer, номер, الرقم, رقم",
        "born": """
            born, birth, nacimiento, nac, nacido, naissance, né, née, geboren, Geburt, geb, nascimento, рождения,
            родился, الميلاد, ميلاد, الولادة, nascita, urodzenia, народження
        """,
        "died": """
            died, death, killed, muerte, fallecimiento, defunción, deceso, asesinato, décès, mort, décédé,
            gestorben, gest, verstorben, Tod, Todes, morte, falecimento, óbito, смерти, гибели, умер, погиб,
            расстрела, الوفاة, وفاة, الاستشهاد, śmierci, смерті
        """,
        "disappeared": """
            disappeared, disappearance, last seen, missing since, went missing, desaparición, disparition,
            vermisst seit, Verschwinden, Verschwindens, desaparecimento, исчезновения, пропажи, الاختفاء, الفقدان
        """,
        "detained": """
            detained, detention, arrest, arrested, abduction, detención, secuestro, arrestation, Verhaftung,
            Festnahme, verhaftet, prisão, detenção, ареста, задержания, الاعتقال
        """,
        "found": """
            found, found dead, hallazgo, découverte, gefunden, Auffindung, encontrado, обнаружения, العثور
        """,
        _SOMEONE_ELSE: """
            father, mother, parent, spouse, wife, husband, perpetrator, suspect, offender, officer, witness, informant,
            padre, madre, cónyuge, agresor, père, mère, conjoint, auteur, Vater, Vaters, Mutter, Täter, Täters, pai,
            mãe, отца, матери, الأب, الأم
        """,
        "date": "date, when, fecha, Datum, data, дата, تاريخ, التاريخ",
        "place": """
            place, location, where, town, city, region, country, lugar, localidad, ciudad, provincia, país, lieu,
            ville, commune, pays, Ort, Stadt, Land, local, cidade, место, город, مكان, المكان, محل, luogo, miejsce
        """,
        "year": "year, año, anio, année, Jahr, ano, год, سنة, عام, السنة",
        "month": "month, mes, mois, Monat, месяц, شهر, الشهر",
        "day": "day, día, jour, dia, день, число, يوم, اليوم",
        "": """
            of, the, and, or, at, in, s, full, complete, victim, victims,
            casualty, deceased, on, letzter, last known, person, de, del, la, el, y, o, completo,
            víctima, du, des, le, et, complet, victime, à, und, der, am, vollständiger, Opfer, Opfers, da, do, e,
            em, vítima, di, i, и, полное, الكامل, الرباعي, الضحية, الشهيد, original, latin, dd, mm, yy, yyyy, aaaa,
            jjjj, tt
        """,
    }
)
_COMPOUNDS = {
    "dob": "birth date",
    "dod": "death date",
    "yob": "birth year",
    "pob": "birth place",
    "birthdate": "birth date",
    "birthday": "birth date",
    "birthplace": "birth place",
    "birthyear": "birth year",
    "deathdate": "death date",
    "deathplace": "death place",
    "naturalidade": "birth place",
    "jahrgang": "birth year",
    "geburtstag": "birth day",
    "todestag": "death day",
}
_GERMAN = re.compile(r"\b(geburts|sterbe|todes|verhaftungs|fund)(datum|ort|jahr|monat|tag)\b")
_GERMAN_STEMS = {"geburts": "birth", "sterbe": "death", "todes": "death", "verhaftungs": "arrest", "fund": "found"}
_LANGUAGES = vocabulary(
    {
        "ar": "ar, arabic, بالعربية, عربي",
        "en": "en, english, بالإنجليزية",
        "es": "es, spanish",
        "fr": "fr, french",
        "he": "he, hebrew",
        "ko": "ko, korean",
        "ru": "ru, russian",
        "uk": "ukrainian",
        "zh": "zh, chinese",
    }
)
_IDENTITY = phrases("""
    dni, documento, documentos, cédula, rut, run, cuil, curp, cpf, rg, nif, passport, pasaporte, passeport,
    passaporte, Ausweis, Personalausweis, ssn, nin, national, identity, identidad, identité, pesel, паспорт, снилс,
    инн, الهوية, هوية
""")
DATE_FIELDS = ("born", "died", "disappeared", "detained", "found")
_DATE_PARTS = ("year", "month", "day")


def _words(header: str) -> list[str]:
    text = bare(
        re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", header[:200]).replace("(s)", "").replace("(e)", "").replace("(n)", "")
    )
    text = _GERMAN.sub(lambda match: f"{_GERMAN_STEMS[match[1]]} {match[2].replace('tag', 'day')}", text)
    return " ".join(_COMPOUNDS.get(word, word) for word in text.split()).split()


def _meanings(header: str) -> list[str | None]:
    """What each phrase in the header means, the longest first. None is a word that we do not know."""
    words, found = _words(header), list[str | None]()
    while words:
        length = next((n for n in (4, 3, 2, 1) if n <= len(words) and " ".join(words[:n]) in _WORDS), 0)
        if length:
            found.append(_WORDS[" ".join(words[:length])])
        elif words[0] not in _LANGUAGES and not words[0].isdecimal():
            found.append(None)
        words = words[length or 1 :]
    return [each for each in found if each != ""]


@lru_cache(maxsize=4096)
def key_of(header: str) -> str | None:
    """The field that the header names."""
    if header.strip() in ("#", "№"):
        return "ref"
    if not (found := _meanings(header)):
        return (
            "name"
            if bare(header) in ("victim", "victima", "victime", "vitima", "opfer", "person", "casualty")
            else None
        )
    kinds = set(found)
    # These may go on in any words: "age at the time", "cause of death".
    if found[0] in ("age", "cause", "ref") and not kinds & {"name", "given", "family", _SOMEONE_ELSE}:
        return found[0]
    if None in kinds or _SOMEONE_ELSE in kinds:
        return "outcome" if _words(header)[0] == "tipificacion" else None
    if "name" in kinds or {"given", "family"} <= kinds:
        return "name" if kinds <= {"name", "given", "family", "age", "sex"} else None
    if len(dated := kinds.intersection(DATE_FIELDS)) == 1:
        return _date_key(str(dated.pop()), kinds)
    if kinds - {"place"} == {"home"}:
        return "home"
    if len(kinds) > 1 or kinds & {"date", "place", *_DATE_PARTS}:
        return "url" if kinds == {"locator", "url"} else None
    return {"given": "given_names", "family": "family_name"}.get(str(found[0]), found[0])


def _date_key(field: str, kinds: set[str | None]) -> str | None:
    rest = kinds - {field}
    if rest <= {"date", "place"}:
        return f"{field}.place" if rest == {"place"} else field
    return f"{field}.{rest.pop()}" if len(rest) == 1 and rest <= set(_DATE_PARTS) else None


def is_subheading(text: str) -> bool:
    """Whether the text can stand under a wider heading, as "Day" and "Month" do under "Born"."""
    found = _meanings(text)
    return len(found) == 1 and found[0] in ("date", "place", "given", "family", *_DATE_PARTS)


def language_of(header: str) -> str:
    """The language that a header such as "name_ar" states."""
    words = _words(header)
    return _LANGUAGES.get(words[-1], "") if len(words) > 1 else ""


def names_identity_document(header: str) -> bool:
    return not _IDENTITY.isdisjoint(_words(header))
