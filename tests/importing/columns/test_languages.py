"""Invented lists in many scripts: what they say is read, and what they do not say is never guessed."""

import datetime

import pytest
from babel.dates import format_date

from tests.importing.lists import people, problems, reading


def column(header, *cells):
    if header == "name":
        return "id\tname\n" + "".join(f"{at}\t{cell}\n" for at, cell in enumerate(cells))
    return f"name\t{header}\n" + "".join(f"Mara Oster\t{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    ("header", "row", "name"),
    [
        ("שם מלא;מין;גיל;תאריך הפטירה", "תמר גלעדון;נ;בת 34;14 במרץ 1977", "תמר גלעדון"),
        ("姓;名;性別;享年;死亡年月日", "佐々波;花枝;女;満34歳;昭和52年3月14日(月)", "佐々波花枝"),
        ("성명;성별;당시 나이;사망일자", "선우바다;여;34세;1977년 3월 14일 월요일", "선우바다"),
        ("Tên;Tên đệm;Họ;Giới tính;Tuổi;Ngày mất", "Sương;Thị;Lạc;Nữ;34 tuổi;14 tháng 3 năm 1977", "Lạc Thị Sương"),
        ("Prezime;Ime;Spol;Dob;Datum smrti", "Osterić;Mara;Žensko;34 godine;14. marta 1977. godine", "Mara Osterić"),
        ("姓名;性别;年龄;遇难日期", "闻人岚;女;三十四岁;1977年3月14号 星期一", "闻人岚"),
        ("نام;نام خانوادگی;جنسیت;سن;تاریخ فوت", "مینا;دریاکنار;زن;۳۴ ساله;۲۳ اسفند ۱۳۵۵", "مینا دریاکنار"),
        ("Επώνυμο;Όνομα;Φύλο;Ηλικία;Ημερομηνία θανάτου", "Οστέρη;Μάρα;Θ;34 ετών;14 Μαρτίου 1977", "Μάρα Οστέρη"),
        ("Vezetéknév;Keresztnév;Neme;Életkor;Halál ideje", "Oszter;Mara;nő;34 éves;1977. márc. 14.", "Oszter Mara"),
        ("नाम;लिंग;आयु;मृत्यु की तारीख", "मीरा तटवाल;महिला;34 वर्ष;14 मार्च 1977", "मीरा तटवाल"),
        ("Nachn.;Vorn.;Geschl.;Alter;Sterbedat", "Oster;Mara;w;34;14.03.1977 10.30", "Mara Oster"),
    ],
)
def test_a_list_is_read_in_its_own_script(header, row, name):
    text = f"{header}\n{row}"
    assert (people(text, "name", "sex", "age", "died"), problems(text)) == ([(name, "female", 34, "1977-03-14")], [])


@pytest.mark.parametrize("locale", ["lt", "fi", "hr", "th", "rw", "kk", "lv", "ta", "eu", "am", "mn", "sw", "my"])
def test_dates_are_read_in_any_language_that_cldr_has(locale):
    days = [datetime.date(1977, month, 2 * month) for month in range(1, 13)]
    cells = [format_date(day, "full", locale) for day in days]
    assert people(column("died", *cells), "died") == [day.isoformat() for day in days]


def test_a_slip_of_the_pen_is_not_taken_for_another_languages_month():
    assert people(column("died", "14 Jan 1977", "3 Feb 1977", "9 Dec 1977", "14 Wer 1977"), "died")[3] is None


def test_ages_are_read_in_any_language_that_cldr_has():
    assert people(column("age", "23 gadi", "miaka 41", "3 kuud", "3 children"), "age") == [23, 41, "3m", None]


@pytest.mark.parametrize(
    "cell",
    [
        "14 March 1977, 9 pm",
        "14/03/1977 21.15",
        "14/03/1977 10,30",
        "14 March 1977, about 10 am",
        "14 mars 1977 à 10 h 30",
        "1977年3月14日 午前8時15分",
        "1977.3.14(월)",
    ],
)
def test_an_hour_or_a_weekday_is_understood(cell):
    assert (people(column("died", cell), "died", "died.place"), problems(column("died", cell))) == (
        [("1977-03-14", None)],
        [],
    )


@pytest.mark.parametrize("remark", ["(Drowned)", ", killed by a shell", "(aged 34)", "（病死）", ", Mar del Sur"])
def test_a_remark_after_a_date_is_listed_and_is_no_place(remark):
    text = column("died", f"14 March 1977 {remark}")
    assert people(text, "died", "died.place") == [("1977-03-14", None)]
    assert remark.strip("(),（） ") in problems(text)[0].message


def test_a_label_before_every_date_is_passed_over_unless_it_names_another_date():
    cells = ["14 March 1977", "15 March 1977"]
    assert people(column("died", *(f"End of watch: {cell}" for cell in cells)), "died") == ["1977-03-14", "1977-03-15"]
    assert people(column("died", f"Todesdatum: {cells[0]}", f"Geburtsdatum: {cells[1]}"), "died")[1] is None
    assert people(column("died", *(f"Buried: {cell}" for cell in cells)), "died") == [None, None]


def test_a_bare_day_month_and_year_are_a_death_only_where_everyone_is_said_to_have_died():
    text = "name,year,month,day\nMara Oster,1977,3,14"
    assert people(text, "died", set={"outcome": "died"}) == ["1977-03-14"]
    assert people(text, "disappeared", set={"outcome": "missing"}) == ["1977-03-14"]
    assert people(text, "died") == [None]
    assert "“year”, “month”, “day”" in reading(text).notices[0]


@pytest.mark.parametrize(
    "cell",
    [
        *("Name Not Yet Released", "Identity pending", "To be identified", "TK", "Mr X", "Noch nicht identifiziert"),
        *("氏名不詳", "身元不明の男性", "성명불상자", "무명용사", "无名烈士", "Chưa biết tên", "VÔ DANH", "شهید گمنام"),
        *("Αγνώστων στοιχείων", "חייל אלמוני", "NN lice", "अज्ञात"),
    ],
)
def test_words_for_an_unknown_person_are_no_name(cell):
    assert (people(column("name", cell), "name"), problems(column("name", cell))) == ([None], [])


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "霧島春人の妻",
            "闻人岚之子",
            "선우바다의 딸",
            "אשתו של אורי שקדיאל",
            "Vợ ông Lạc Văn Sơn",
            "همسر نوید دریاکنار",
        ),
        *("Oster's Bakery", "Kaufhaus Quillon", "霧島商店", "Name withheld by Quay Police", "Mara Oster, Nurse"),
    ],
)
def test_what_names_a_relative_or_a_shop_or_is_in_doubt_is_no_name_and_is_listed(cell):
    text = column("name", "Tobias Quillon", "Ines Arbel", cell)
    assert (people(text, "name")[2], [each.value for each in problems(text)]) == (None, [cell])


def test_a_name_that_was_refused_can_be_given_by_hand():
    text = column("name", "Ines Store")
    assert people(text, "name", value={"name": {"Ines Store": "Ines Store"}}) == ["Ines Store"]


@pytest.mark.parametrize(
    "cell",
    [
        *("Võ Danh", "김의자", "박미상", "王氏", "Nam", "J W", "B D Young", "TK Oster", "Д. Р. Заречин"),
        *("Pastor Sol Arbel", "Ines Name Arbel", "سليم نور محجوب", "MS Quillon", "Ines Company"),
    ],
)
def test_a_name_that_resembles_some_such_word_is_kept(cell):
    assert people(column("name", cell), "name") == [cell]


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("Sol Arbel, GC, DFC", "Sol Arbel GC DFC"),
        ("Sol Arbel, S.J.", "Sol Arbel S.J."),
        ("Arbel, MC", "MC Arbel"),
        ("Arbel, Sol, MM", "Sol Arbel MM"),
        ("SOL E ARBEL", "Sol E Arbel"),
        ("INES de la ARBEL", "Ines de la Arbel"),
        ("PIET VAN DEN OSTER", "Piet van den Oster"),
        ("ANN DiQUILLO Jr.", "Ann DiQuillo Jr."),
        ("故 霧島春人", "霧島春人"),
        ("霧島春人さん", "霧島春人"),
        ("سليم الوادي رحمه الله", "سليم الوادي"),
        ('ד"ר תמר גלעדון הי"ד', "תמר גלעדון"),
        ("Liệt sĩ Lạc Văn Sơn", "Lạc Văn Sơn"),
    ],
)
def test_honours_follow_a_name_and_titles_are_left_out(cell, name):
    assert people(column("name", "Tobias Quillon", "Mara Oster", "Ines Arbel", cell), "name")[3] == name


def test_in_a_list_of_surnames_first_letters_after_the_comma_are_initials():
    assert people(column("name", "Oster, Mara", "Arbel Ruiz, M.C."), "name")[1] == "M.C. Arbel Ruiz"


@pytest.mark.parametrize("initials", ["S D", "K A", "J W", "JW", "N.A.", "B D", "X", "N N", "E Y"])
def test_initials_are_kept_whatever_they_spell(initials):
    text = f"Surname,Forename\nOSTER,M R\nQUILLON,{initials}"
    assert (people(text, "name")[1], problems(text)) == (f"{initials} Quillon", [])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Surname,Initials,Forename\nOSTER,M,MARA\nQUILLON,T R,", ["Mara Oster", "T R Quillon"]),
        ("Voorletters,Voorvoegsel,Naam\nM.,VAN DER,OSTER", ["M. van der Oster"]),
        ("First name,Prefix,Surname,Suffix\nPiet,ter,Oster,Jr.", ["Piet ter Oster Jr."]),
        ("Surname,First name,Middle name\nLạc,Sơn,Văn", ["Lạc Văn Sơn"]),
        ("item,itemLabel\nhttps://data.example/1,Mara Oster", ["Mara Oster"]),
    ],
)
def test_every_column_of_a_name_is_read(text, names):
    assert people(text, "name") == names


def test_a_name_that_is_said_surname_first_is_never_turned_round():
    assert people(column("name", "Kim Ba-da", "Park Ha-neul"), "name", name_order="family-first")[0] == "Kim Ba-da"
    assert people("Surname,First name\nKirishima,Haru", "name", name_order="family-first") == ["Kirishima Haru"]
    assert people(column("name", "Oster Mara"), "name", name_order="family-first") == ["Mara Oster"]


@pytest.mark.parametrize("remark", ["seen at the quay", "Typhus", "妻", "born 1950", "wife of Tobias Quillon"])
def test_a_remark_beside_a_name_is_listed(remark):
    text = column("name", f"Mara Oster ({remark})")
    assert [name.text for name in reading(text).rows[0].people[0].names] == ["Mara Oster"]
    assert remark in problems(text)[0].message


def test_a_column_of_victims_counts_them_and_a_spaced_header_is_read():
    assert people("name,Casualties\nMara Oster,1\n,12", "count") == [None, 12]
    assert people("氏\u3000名,年\u3000齢\n霧島春人,3", "name", "age") == [("霧島春人", 3)]


def test_a_surname_that_programs_write_for_no_value_is_listed():
    assert [each.value for each in problems("Surname,Forename\nNA,BA-DA\nNA,Mara")] == ["NA"]


def test_a_row_of_units_belongs_to_the_header():
    text = "name,age,died\ntext,(months),mm/dd/yyyy\nMara Oster,14,04/03/1977"
    for mapped in ({}, {"name": "name", "age": "age", "died": "died"}):
        assert people(text, "name", "age", "died", map=mapped) == [("Mara Oster", "14m", "1977-04-03")]


def test_a_total_does_not_hide_the_numbers_above_it():
    assert people("No,name\n1,Mara Oster\n2,Sol Arbel\nTotal,", "ref") == ["1", "2"]
