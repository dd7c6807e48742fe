"""What custom, not sound, ties together: particles, familiar forms of given names, and settled Latin spellings.

English nicknames come from the `nicknames` library. The other lists are model-made.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from nicknames import NickNamer

from archive.values.words.text import fold

# Letters that writers of one script use for one another, and marks that are typed or not.
_VARIANTS = str.maketrans(
    dict.fromkeys("ةہھۀەۃ", "ه")
    | dict.fromkeys("ىیےۍ", "ي")
    | dict.fromkeys("کڪ", "ك")
    | {"ٱ": "ا", "ء": ""}
    | dict(zip("ךםןףץ", "כמנפצ", strict=True))
    | {chr(code): chr(code - 0x60) for code in range(0x30A1, 0x30F7)}  # Katakana as hiragana.
)
_HEBREW_MARKS = re.compile('[׳״]|(?<=[א-ת])"(?=[א-ת])')


def plain_name(text: str) -> str:
    """Like `fold`, and with each script's interchangeable letters made one. For comparing only."""
    return fold(text) if text.isascii() else fold(_HEBREW_MARKS.sub("", text)).translate(_VARIANTS)


# Particles and titles: words that come and go between spellings of a name, and say little of whose it is.
PARTICLES = frozenset(
    plain_name("""
        al el ul ad ar as ash at az an ed es abu abou abo abd abdel abdul abdal abdol bin ben bint ibn bar bat ould
        de del della di da das do dos du des la le las los van von der den ter ten zu af of the y e d l o mc mac st
        mr mrs dr rev saint sir lady lord king queen prince princess emperor empress duke duchess earl count countess
        jr sr ال ابو عبد بن بنت ابن ولد בן בת בר אל אבו דה ואן פון де ван фон дер ди да аль эль ибн оглы кызы
        드 데 폰 반 판 디 다 델 알 엘 빈 이븐
    """).split()
)

# Family names whose usual Latin spelling is not how they are read today, or not in Mandarin's commonest reading.
CUSTOMARY_SPELLINGS = {
    word: spellings.split()
    for words, spellings in {
        "이리": "lee yi rhee ri",
        "박": "park pak",
        "최": "choi choe",
        "노로": "roh noh ro",
        "임림": "lim im rim",
        "유류": "yoo ryu yu",
        "나라": "na ra",
        "오": "oh",
        "우": "woo",
        "안": "ahn",
        "양량": "yang ryang",
        "曾": "zeng tsang",
        "单單": "shan",
        "解": "xie",
        "仇": "qiu",
        "区區": "ou au",
        "查": "zha",
        "朴": "piao park",
        "乐樂": "yue",
        "沈": "shen sum",
        "陈陳": "chan tan",
        "黄黃": "wong ng",
        "王": "wong ong",
        "吴吳": "ng goh",
        "张張": "cheung chang",
        "刘劉": "lau",
        "林": "lam lim",
        "梁": "leung",
        "杨楊": "yeung",
        "郭": "kwok",
        "金": "kim",
    }.items()
    for word in words
}

# Each line is one given name, with its familiar forms and its forms in neighbouring languages.
_FORMS = """
    jose pepe; francisco paco pancho curro; ignacio nacho; guillermo memo; enrique quique kike; jesus chucho chuy
    manuel manolo; dolores lola; guadalupe lupe; concepcion concha conchita; mercedes meche; rosario charo
    eduardo lalo; alberto beto; roberto beto; antonio tono toni; luis lucho; graciela chela; isabel chabela
    giuseppe beppe peppe; giovanni gianni; johannes johann hans; wolfgang wolf; friedrich fritz; margarete grete
    katarzyna kasia; malgorzata gosia; joanna asia; barbara basia; zofia zosia; aleksandra ola; jadwiga jadzia
    elzbieta ela; stanislaw staszek; jan janek; jozef jozek; jerzy jurek; jakub kuba; wojciech wojtek; tadeusz tadek
    kazimierz kazik; zbigniew zbyszek; wladyslaw wladek; franciszek franek; istvan pista; jozsef joska; erzsebet erzsi
    александр саша шура aleksandr alexander sasha; александра саша шура aleksandra sasha; алексей алеша aleksei alyosha
    владимир володя вова володимир vladimir volodya vova; дмитрий дима митя dmitry dmitri dima; иван ваня ivan vanya
    михаил миша mikhail misha; николай коля микола nikolai kolya mykola; евгений женя yevgeny evgeny zhenya
    мария маша maria masha; екатерина катя yekaterina ekaterina katya; наталья наташа natalia natalya natasha
    елена лена олена yelena elena olena lena; татьяна таня tatiana tatyana tanya; анастасия настя anastasia nastya
    сергей сережа sergei sergey seryozha; павел паша pavel pasha; петр петя pyotr petya; ольга оля olga olya
    יצחק איציק yitzhak isaac itzik icchak icek izaak; משה moshe moses moishe mojzesz moszek
    יעקב קובי yaakov jacob kobi yankel
    יוסף יוסי yosef joseph yossi; אברהם אבי avraham abraham avi; שלמה shlomo solomon; שמואל shmuel samuel
    בנימין בני binyamin benjamin benny; אליהו אלי eliyahu elijah eli; מרדכי מוטי mordechai motti; רבקה rivka rebecca
    יהושע yehoshua joshua; שמעון shimon simon; אלישבע elisheva elizabeth; חוה chava eva eve; יהודית yehudit judith
    יחזקאל yechezkel ezekiel chaskiel; ישעיהו yeshayahu isaiah szaja; ירמיהו yirmiyahu jeremiah; שאול shaul saul
    יוחנן yochanan john; מתתיהו matityahu matthew matthias; שמשון shimshon samson; אליעזר eliezer lazar leizer
    γεωργιος γιωργος georgios giorgos yorgos george; ιωαννης γιαννης ioannis giannis yannis john
    κωνσταντινος κωστας konstantinos kostas; δημητριος δημητρης μιμης dimitrios dimitris; νικολαος νικος nikolaos nikos
"""

# How registers, musters and gravestones cut given names short. Each stands for its name, so it is indexed under that.
_SHORT_FORMS = """
    abm=abraham alexr=alexander andw=andrew anty=anthony archd=archibald arth=arthur barthw=bartholomew benj=benjamin
    benjn=benjamin cath=catherine cathe=catherine chas=charles chr=christopher xpher=christopher corns=cornelius
    danl=daniel dy=dorothy edm=edmund edmd=edmund edw=edward edwd=edward eliz=elizabeth elizth=elizabeth fras=francis
    fredk=frederick geo=george gilbt=gilbert hy=henry herbt=herbert jas=james jer=jeremiah jno=john jon=jonathan
    jos=joseph josh=joshua lawr=lawrence margt=margaret matt=matthew mattw=matthew michl=michael nathl=nathaniel
    nichs=nicholas patk=patrick phil=philip regd=reginald richd=richard robt=robert saml=samuel sar=sarah thos=thomas
    timy=timothy walt=walter wm=william willm=william fco=francisco fca=francisca ma=maria gmo=guillermo fdo=fernando
    fdez=fernandez glez=gonzalez hdez=hernandez mtnez=martinez rguez=rodriguez joh=johann friedr=friedrich
    heinr=heinrich wilh=wilhelm md=muhammad mohd=muhammad
"""
ABBREVIATIONS = dict(each.split("=") for each in _SHORT_FORMS.split())
# These are names in their own right, unless they have a full stop.
_ALSO_NAMES = frozenset(
    {"cath", "dy", "geo", "hy", "jas", "jer", "joh", "jon", "jos", "josh", "ma", "matt", "phil", "sar", "walt"}
)
_WITH_A_STOP = re.compile(r"(\w+)\.")


def names_in_full(name: str, words: Iterable[str]) -> list[str]:
    """What those of a name's folded words stand for that are abbreviations."""
    if not (short := [word for word in words if word in ABBREVIATIONS]):
        return []
    stopped = set(_WITH_A_STOP.findall(name.lower()))
    return [ABBREVIATIONS[word] for word in short if word in stopped or word not in _ALSO_NAMES]


@cache
def _forms() -> dict[str, frozenset[str]]:
    forms: defaultdict[str, set[str]] = defaultdict(set)
    for name, nicknames in NickNamer().nickname_lookup.items():
        for nickname in nicknames:
            forms[name].add(nickname)
            forms[nickname].add(name)
    for line in re.split(r"[;\n]", _FORMS):
        for word in (words := plain_name(line).split()):
            forms[word].update(words)
    for short, name in ABBREVIATIONS.items():
        # Ma is a family name far more often than it is María.
        if len(short) > 2 or short not in _ALSO_NAMES:
            forms[name].add(short)
            forms[short].add(name)
    return {word: frozenset(others - {word}) for word, others in forms.items()}


def other_forms(word: str) -> frozenset[str]:
    return _forms().get(word, frozenset())


def are_forms_of_one_name(first: str, second: str) -> bool:
    return second in other_forms(first)
