"""Which words of a text are a name, and whose."""

import pytest

from archive.matching.mentions.bearers import Bearer, NameState
from archive.matching.mentions.masks import as_shown
from archive.matching.mentions.verdicts import Context, Passage, judge
from archive.matching.mentions.words import anchors_in

W = "[name withheld]"
VIKTOR = Bearer("1", "Viktor Orvel", NameState.PROTECTED)
ANA = Bearer("ana", "Ana Sofia Orvel", NameState.SHOWN)


def read(text, *bearers, field="story", **context):
    passage = Passage(text, field)
    return as_shown(text, judge([passage], bearers, Context(**context)).get(passage, []))


def withdrawn(name):
    return Bearer("gone", name, NameState.TAKEN_DOWN)


@pytest.mark.parametrize(
    "text",
    [
        "Viktor Ivanovich Orvel",
        "Viktor “Vik” Orvel",
        'Viktor "Vik" Orvel',
        "Viktor (Vik) I. Orvel",
        "Orvel, Viktor",
        "ORVEL Viktor Ivanovich",
        "V. I. Orvel",
        "Vik Orvel",
        "Viktor ‘the Bear’ Orvel",
        "Viktor Ivanovich Petrovich Maria Luis Orvel",
        "Viktor „Vik“ Orvel",
        "Viktor « Vik » Orvel",
        "Viktor [Vik] Orvel",
        "Viktor, “Vik”, Orvel",
        "Orvel V. P",
        "Orvel, V. P",
        "news.example/viktor-ivanovich-orvel-trial",
        "Viktor Orvel-Quell",
        "Viktor de la Orvel",
    ],
)
def test_no_part_of_a_protected_name_is_left(text):
    assert read(f"They tried {text} in May.", VIKTOR) == f"They tried {W} in May."


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("Ana Orvel, Viktor Orvel’s wife, sang.", f"Ana Orvel, {W}’s wife, sang."),
        ("Then Viktor Ivanovich Orvel came.", f"Then {W} came."),
        ("Ana Orvel Remembered By Town", "Ana Orvel Remembered By Town"),
    ],
)
def test_on_another_page_her_name_in_full_is_hers(text, public):
    assert read(text, VIKTOR, ANA) == public


def test_a_shorter_public_name_does_not_shelter_one_that_is_written_surname_first():
    other = Bearer("other", "Ines Maria", NameState.SHOWN)
    assert read("Valderrey, Ines Maria", withdrawn("Ines Maria Valderrey"), other) == W


def test_two_victims_who_share_the_protected_surname_can_be_named_together():
    text = "Ana and Nessa Orvel sang."
    assert read(text, VIKTOR, ANA, Bearer("nessa", "Nessa Orvel", NameState.SHOWN)) == text


def test_two_names_on_either_side_of_a_full_stop_stay_two():
    text = "He killed Ines Valderrey. Viktor Orvel stood trial."
    assert read(text, VIKTOR, withdrawn("Ines Valderrey")) == f"He killed {W}. {W} stood trial."
    assert read("She knew Orvel. Orvel stood trial.", VIKTOR) == f"She knew {W}. {W} stood trial."


@pytest.mark.parametrize(
    "name", ["Ana Orvel", "Ana S. Orvel", "Sofia Orvel", "A. Orvel", "Orvel, Ana", "Mrs Orvel", "Orvel", "the Orvels"]
)
def test_in_her_own_story_the_surname_is_the_victims(name):
    text = f"In town, {name} sold flowers."
    assert read(text, VIKTOR, ANA, owner="ana") == text


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ("Mr Orvel came home.", "story"),
        ("Orvel came home.", "cause"),
        ("Ana and Viktor Orvel came home.", "story"),
        ("Viktor and Ana Orvel came home.", "story"),
        ("Her father, Pell Orvel, came home.", "story"),
        ("Viktor Orvel came home. Orvel was drunk.", "story"),
    ],
)
def test_where_it_may_be_his_the_whole_paragraph_is_left_out(text, field):
    assert (
        read(f"She sang.\n\n{text}\n\nShe rowed.", VIKTOR, ANA, owner="ana", field=field) == "She sang.\n\nShe rowed."
    )


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("Ines Valderrey taught. Ines sang, and Valderrey rowed.", f"{W} taught. {W} sang, and {W} rowed."),
        ("Ines Valderrey met Ines Oster.", f"{W} met Ines Oster."),
        ("Ines sang with the Valderreys.", "Ines sang with the Valderreys."),
        ("I. Valderrey and ines valderrey", f"{W} and {W}"),
        ("See https://news.example/2012/inesvalderrey-obituary today", f"See {W} today"),
        ("I. M. Valderrey and Valderrey I. and Ines V. sang", f"{W} and {W}. and {W}. sang"),
        ("Ines and her brother Pell Valderrey sang.", f"{W} sang."),
        ("Ines Valderrey’in evi", f"{W} evi"),
        ("news.example/pell-oster-and-ines-rosa-valderrey", W),
        ("Pell Oster, Ines Quell and Jon Valderrey", "Pell Oster, Ines Quell and Jon Valderrey"),
    ],
)
def test_a_first_name_goes_only_where_it_plainly_means_someone_withdrawn(text, public):
    assert read(text, withdrawn("Ines Maria Valderrey")) == public


@pytest.mark.parametrize(
    ("name", "text", "public"),
    [
        ("Анна Кворвик", "Он пел с Анной Кворвик.", f"Он пел с {W}."),
        ("Γιώργος Κουορίκης", "η μητέρα του Γιώργου Κουορίκη", f"η μητέρα του {W}"),
        ("عبد الله سالم القرويكي", "قال لعبدالله القرويكي أمس", f"قال {W} أمس"),
        ("زيلي القرويكي", "قالت زيلي سالم القرويكي أمس", f"قالت {W} أمس"),
        ("דינה קוורוויק", "מכתב לדינה קוורוויק מאתמול", f"מכתב {W} מאתמול"),
        ("김 보늬", "어제 김보늬는 노래했다", f"어제 {W}는 노래했다"),
        ("柯文海", "他和柯文海划船", f"他和{W}划船"),
        ("Ali Hasan Ali", "with Ali Hasan Ali today", f"with {W} today"),
        ("O’Dell, Zélie", "with Zelie O'Dell’s son", f"with {W}’s son"),
        ("Juan Quorwick Pell", "with Juan Quorwick today", f"with {W} today"),
    ],
)
def test_the_index_finds_whatever_the_reading_does_in_any_script(name, text, public):
    bearer, anchors = withdrawn(name), anchors_in(text)
    assert read(text, bearer) == public
    assert any(anchor in anchors and (not others or others & anchors) for anchor, others in bearer.shape.index_keys())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Viktor John Orvel", "His brother John loved St John’s church."),
        ("Viktor Young", "Many young people died."),
        ("Виктор Иванович Орвелов", "Пётр Иванович пел."),
        ("طارق محمد الفلاني", "ابنه محمد طبيب"),
    ],
)
def test_a_protected_middle_name_or_an_ordinary_word_is_left_to_others(name, text):
    assert read(text, Bearer("1", name, NameState.PROTECTED)) == text


@pytest.mark.parametrize(
    ("name", "text", "sure"),
    [
        ("Juan Alberto Perez", "She knew Juan A. Perez well.", True),
        ("Juan Alberto Perez", "Perez, Juan", True),
        ("Juan Alberto Perez", "She knew Juan M. Perez well.", False),
        ("Juan Perez", "She knew Juan Perez Jr. well.", False),
        ("Martin Thomas", "She knew Thomas Martin well.", False),
        ("Francis Owen", "She knew Francis Owens well.", False),
        ("Baby Boy", "They lost a baby boy.", False),
        ("Александра Вальдерова", "Её отец Александр Вальдеров.", False),
        ("سمير خالد الفلاني", "عمها سمير الفلاني الحداد", False),
        ("王小明", "王小明华", False),
    ],
)
def test_a_near_form_is_enough_to_withhold_but_never_to_destroy(name, text, sure):
    (verdict,) = judge([passage := Passage(text)], [withdrawn(name)], Context())[passage]
    assert (verdict.effect, verdict.sure) == ("masked", sure)


def test_capitals_in_a_headline_neither_hide_a_name_nor_cut_its_owners():
    assert read("Ines Valderrey Mourned", withdrawn("Ines Valderrey Oster")) == W
    elder = Bearer("elder", "Juan Perez Oster", NameState.SHOWN)
    assert read("Juan Perez Dies At 60", withdrawn("Juan Perez"), elder, owner="elder") == "Juan Perez Dies At 60"
