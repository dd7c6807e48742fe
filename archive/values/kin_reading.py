"""Tell a description by kinship from a name: "Wife of Tobias Quillon", "the Oster family". The lists are model-made."""

import re

# Accents are kept, and so is each language's word for "of": Mae de Vries and Frau von Berg are names.
_BY_A_RELATIVE = re.compile(
    r"""
    (?:(?:the|an?|his|her|their|unborn|infant|baby|little|young\w*|eld\w+|la|le|el|die|der|das|o)\ |l['’])*
    (?:
        (?:wife|husband|widow|son|daughter|child|baby|infant|boy|girl|mother|father|brother|sister|grand\w+|niece
            |nephew|cousin|aunt|uncle|fiancée?|partner|relative|friend|servant)(?:[-\ ]in[-\ ]law)?\ of
        |(?:espos[oa]|mujer|marido|viuda|hij[oa](?:/a)?|niñ[oa]|beb[ée]|bebê|madre|padre|herman[oa]|niet[oa]|sobrin[oa]
            |mulher|viúva|filh[oa]|mãe|pai|irmão?|criança)\ (?:de|del|do|da)
        |(?:[ée]pouse|[ée]poux|femme|veuve|fils|fille|enfant|bébé|mère|père|frère|s(?:œ|oe)ur)\ (?:de|du|d(?=['’]))
        |(?:ehefrau|ehemann|witwe|sohn|tochter|kind|säugling|mutter|vater|bruder|schwester)\ (?:von|des|der)
        |frau\ des|(?:moglie|marito|figli[oa]|madre|padre|fratello|sorella)\ di
        |жена|муж|вдова|сын|дочь|реб[её]нок|мать|отец|брат|сестра|внук|внучка|дружина|донька|дитина
        |żona|mąż|wdowa\ po|córka|dziecko|matka|syn(?=\ \w+a\b)
        |زوجة|زوج|[اأ]رملة|ابن|ابنة|بنت|والد|والدة|شقيق|شقيقة|حفيد|حفيدة
    )[\ '’].+
    |(?:his|her|their|sa|son|su|seine?|ihre?|sua|seu|его|её|ее)\ (?:wife|husband|son|daughter|child|baby|mother|father
        |brother|sister|femme|épouse|fils|fille|enfant|espos[oa]|hij[oa]|frau|sohn|tochter|kind|filh[oa]|жена|сын|дочь)
    |.+['’]s?\ (?:wife|husband|widow|son|daughter|child|baby|mother|father|brother|sister)
    |.+['’]n?[ıiuü]n\ (?:eşi|karısı|oğlu|kızı|annesi|babası|kardeşi|çocuğu|bebeği)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_A_FAMILY = re.compile(
    r"(?:the |la |die )?(?:family|famille|familie|famiglia|семья|родина|rodzina|عائلة|أسرة) .+"
    r"|(?:la )?fam[ií]lia [^,]+|.+ (?:family|ailesi)|(?:children|sons|daughters|parents) of .+",
    re.IGNORECASE,
)


def is_by_a_relative(text: str) -> bool:
    return bool(_BY_A_RELATIVE.fullmatch(text))


def is_a_family(text: str) -> bool:
    return bool(_A_FAMILY.fullmatch(text))
