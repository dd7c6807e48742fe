"""The words that lists use in their headers. These lists are model-made."""

from archive.values.phrases import bare, phrases, vocabulary

COUNT_OR_REF = "count-or-ref"
SOMEONE_ELSE = "someone-else"

WORDS = vocabulary(
    {
        "name": """
            name, names, fullname, nombre, nom, noms, nome, nomes, Namen, ФИО, Ф.И.О., اسم, الاسم, الإسم,
            naam, nominativo, ПІБ, isim, adı soyadı, ad soyad, 姓名, 氏名, 이름, 성명, imię i nazwisko,
            ime i prezime, prezime i ime, nume, név, ονοματεπώνυμο, שם, نام
        """,
        "given": """
            first name, first names, firstname, given name, given names, given, forename, forenames,
            christian name, christian names, nombres, nombre de pila, primer nombre, prénom, prénoms, Vorname,
            Vornamen, primeiro nome, nome próprio, prenome, имя, الاسم الأول, voornaam, voornamen, imię, ім'я,
            name first, name given, imiona, adı, ad, ime, jméno, keresztnév, prenume, όνομα
        """,
        "middle": """
            middle name, middle names, name middle, middle initial, second name, segundo nombre, отчество, patronymic,
            по батькові, drugie imię
        """,
        "family": """
            last name, lastname, surname, surnames, family name, apellido, apellidos, apellido paterno,
            apellido materno, primer apellido, segundo apellido, nom de famille, Nachname, Familienname, Zuname,
            sobrenome, último nome, фамилия, اسم العائلة, العائلة, اللقب, cognome, achternaam, nazwisko,
            прізвище, name last, name family, soyadı, soyad, prezime, příjmení, vezetéknév, επώνυμο,
            نام خانوادگی, الشهرة, patronyme
        """,
        "birth_name": """
            birth name, maiden name, name at birth, apellido de soltera, apellido soltera, nom de naissance,
            nom de jeune fille, Geburtsname, Mädchenname, nome de solteira, девичья фамилия, nazwisko rodowe,
            nazwisko panieńskie, kızlık soyadı, дівоче прізвище
        """,
        "married_name": """married name, apellido de casada, apellido casada, nom d'épouse, nom marital, Ehename,
            nome de casada, фамилия по мужу""",
        "nickname": """
            nickname, nicknames, alias, aliases, aka, known as, apodo, apodos, sobrenombre, surnom, Spitzname,
            alcunha, codinome, прозвище, псевдоним, позывной, الكنية, pseudonim, lakap, soprannome, nadimak,
            позивний
        """,
        "age": """
            age, aged, edad, âge, Alter, idade, возраст, العمر, عمر, السن, età, leeftijd, wiek, вік, yaş, 年龄,
            나이, yaşı, starost, věk, سن
        """,
        "sex": """
            sex, gender, sexo, género, sexe, genre, Geschlecht, пол, الجنس, النوع, جنس, sesso, geslacht,
            płeć, стать, 性别, Geschl, cinsiyet, cinsiyeti, spol, pohlaví
        """,
        "outcome": """
            outcome, fate, status, survived, what happened, situación, desenlace, tipificación, condición, sort,
            statut, Schicksal, Verbleib, situação, desfecho, судьба, статус, исход, المصير, الحالة,
            причина выбытия, los, akıbet, akıbeti, sudbina, доля
        """,
        "home": """
            home, hometown, home town, residence, resident, lived, origin, residencia, domicilio, origen,
            domicile, résidence, origine, Wohnort, Heimatort, Herkunft, residência, origem, жительства,
            проживания, الإقامة, السكن, zamieszkania, ikamet, residenza, woonplaats, проживання, prebivalište,
            wohnhaft, domicilié, domiciliée, morada
        """,
        "occupation": """
            occupation, profession, job, work, trade, ocupación, profesión, oficio, métier, Beruf, profissão,
            ocupação, профессия, род занятий, المهنة, مهنة, العمل, professione, beroep, zawód, meslek, mesleği,
            zanimanje, професія
        """,
        "cause": """
            cause, circumstances, manner, causa, circunstancias, circonstances, Todesursache, Ursache, Umstände,
            причина, обстоятельства, سبب, السبب, przyczyna, okoliczności, nedeni, sebebi, uzrok
        """,
        "story": """story, life story, biography, bio, biografía, biographie, Biografie, биография, السيرة, نبذة""",
        "event": """event, incident, evento, suceso, événement, Ereignis, событие, الحدث, الحادثة""",
        "tags": "tags, tag, keywords, etiquetas, mots-clés, Schlagwörter, теги, метки, وسوم",
        "note": """
            note, notes, comment, comments, remarks, additional comments, nota, notas, observaciones,
            comentarios, remarque, remarques, commentaire, observations, Bemerkung, Bemerkungen, Anmerkung,
            Anmerkungen, observações, примечание, примечания, комментарий, ملاحظات, uwagi, notlar, açıklama,
            napomena, примітки
        """,
        "ref": """
            ref, id, reference, identifier, unique id, individual id, record id, id único, referencia,
            référence, identifiant, lfd Nr, п/п, الرقم المتسلسل, مسلسل, lp, l.p., sıra no, r.br., з/п
        """,
        "locator": """
            locator, page, pages, source, página, fuente, Seite, Quelle, fonte, страница, источник, المصدر,
            الصفحة, źródło, kaynak, izvor, джерело
        """,
        "url": "url, link, enlace, lien, ссылка, رابط, الرابط",
        "count": """
            count, how many, number of people, number of victims, number of dead, number of deaths, cantidad,
            nombre de personnes, nombre de victimes, nombre de morts, Anzahl, quantidade, количество, العدد, عدد
        """,
        COUNT_OR_REF: "number, no, nr, n, num, nro, número, Nummer, номер, الرقم, رقم",
        "born": """
            born, birth, nacimiento, nac, nacido, naissance, né, née, geboren, Geburt, geb, nascimento,
            рождения, родился, الميلاد, ميلاد, الولادة, nascita, urodzenia, народження, рожд, urodzony,
            urodzona, ur, doğum, rođenja, narození, nato, nata, geboorte, 出生, تولد
        """,
        "died": """
            died, death, killed, muerte, fallecimiento, defunción, deceso, asesinato, décès, mort, décédé,
            gestorben, gest, verstorben, Tod, Todes, morte, falecimento, óbito, смерти, гибели, умер, погиб,
            расстрела, الوفاة, وفاة, الاستشهاد, śmierci, смерті, zgonu, zmarł, zm, ölüm, vefat, smrti, úmrtí,
            загибелі, morto, overleden, overlijden, décédée, fallecido, 死亡
        """,
        "disappeared": """
            disappeared, disappearance, last seen, missing since, went missing, desaparición, disparition,
            vermisst seit, Verschwinden, Verschwindens, desaparecimento, исчезновения, пропажи, الاختفاء,
            الفقدان, zaginięcia, kaybolma, nestanka, зникнення, scomparsa
        """,
        "detained": """
            detained, detention, arrest, arrested, abduction, detención, secuestro, arrestation, Verhaftung,
            Festnahme, verhaftet, prisão, detenção, ареста, задержания, الاعتقال, aresztowania, gözaltı, арешту,
            arresto
        """,
        "found": """
            found, found dead, hallazgo, découverte, gefunden, Auffindung, encontrado, обнаружения, العثور
        """,
        SOMEONE_ELSE: """
            father, mother, parent, spouse, wife, husband, perpetrator, suspect, offender, officer, witness,
            informant, padre, madre, cónyuge, agresor, père, mère, conjoint, auteur, Vater, Vaters, Mutter,
            Täter, Täters, pai, mãe, отца, матери, الأب, الأم, killer, murderer, accused, commander, author,
            reporter, contact, relative, kin, ojca, matki, baba, anne, oca, батька, victimario, responsable,
            filiação, убийца, следователь, القاتل, الجد
        """,
        "date": """
            date, when, fecha, Datum, data, дата, تاريخ, التاريخ, tarihi, tarih, 日期
        """,
        "place": """
            place, location, where, town, city, region, country, lugar, localidad, ciudad, provincia, país,
            lieu, ville, commune, pays, Ort, Stadt, Land, local, cidade, место, город, مكان, المكان, محل,
            luogo, miejsce, village, district, province, county, parish, camp, prison, cemetery, unit, ship,
            address, street, municipio, Dorf, деревня, село, район, المحافظة, القرية, yeri, місце, mjesto,
            mesto, místo, plaats, miejscowość, 地点
        """,
        "year": """
            year, año, anio, année, Jahr, ano, год, سنة, عام, السنة, rok, yılı, рік, godina, anno, jaar
        """,
        "month": """
            month, mes, mois, Monat, месяц, شهر, الشهر, miesiąc
        """,
        "day": """
            day, día, jour, dia, день, число, يوم, اليوم, dzień
        """,
        "": """
            of, the, and, or, at, in, s, full, complete, victim, victims, casualty, deceased, on, letzter,
            last known, person, de, del, la, el, y, o, completo, víctima, du, des, le, et, complet, victime, à,
            und, der, am, vollständiger, Opfer, Opfers, da, do, e, em, vítima, di, i, и, полное, الكامل,
            الرباعي, الضحية, الشهيد, original, latin, dd, mm, yy, yyyy, aaaa, jjjj, tt, properties, fields,
            attributes, w, ve, та, gg, aa, jj, rrrr, дд, мм, гггг
        """,
    }
)
COMPOUNDS = {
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
    "geboortedatum": "birth date",
    "geboorteplaats": "birth place",
    "overlijdensdatum": "death date",
    "jahrgang": "birth year",
    "geburtstag": "birth day",
    "todestag": "death day",
}
LANGUAGES = vocabulary(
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
IDENTITY = phrases("""
    dni, documento, documentos, cédula, rut, run, cuil, curp, cpf, rg, nif, passport, pasaporte, passeport,
    passaporte, Ausweis, Personalausweis, ssn, nin, national, identity, identidad, identité, pesel, паспорт, снилс,
    инн, الهوية, هوية
""")
# Whole headers.
THE_PERSON = phrases("""
    victim, víctima, victime, vítima, Opfer, person, casualty, martyr, murdered, deceased, жертва, погибший, ofiara,
    الشهيد, الضحية
""")
LIFESPAN = phrases(
    "dates, life dates, lifespan, born died, birth death, Lebensdaten, годы жизни, роки життя, lata życia"
)
SECOND_SURNAME = phrases("materno, materna, segundo, second, 2")
# In an Arabic name these follow the person's own.
FOREFATHERS = {bare(header): place for place, header in enumerate(("اسم الأب", "اسم الجد"), start=1)}
AT = phrases("at, in, à, en, em, w, в")
AGE_UNITS = vocabulary(
    {
        "months": "months, meses, mois, Monate, Monaten, месяцев, месяцах, بالأشهر",
        "weeks": "weeks, semanas, semaines, Wochen, недель",
        "days": "days, días, jours, Tage, Tagen, дней, днях, بالأيام",
        "years": "years, años, anos, ans, années, Jahre, Jahren, лет",
    }
)
CODED = phrases("group, code, category, class, band, grupo, código, groupe, tranche, Gruppe, группа, فئة")
NOT_THEN = phrases("today, now, current, would, actual, hoy, actuel, heute, atual, сейчас, الحالي")
