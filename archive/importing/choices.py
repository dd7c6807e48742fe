"""Read outcomes and sexes. Only a whole cell that plainly says one is read: the user says what the rest mean.

The word lists are model-made.
"""

from collections.abc import Iterable

from archive.values.choices import Outcome, Sex
from archive.values.name_words import DESCRIPTIONS, SEX_LETTERS
from archive.values.phrases import bare, vocabulary

_OUTCOMES = vocabulary(
    {
        "died": """
            died, dead, deceased, fallecido, fallecida, muerto, muerta, décédé, décédée, mort, morte, gestorben,
            verstorben, tot, falecido, falecida, morto, morta, умер, умерла, погиб, погибла, متوفى, متوفاة, توفي,
            killed, murdered, executed, killed in action, asesinado, asesinada, ejecutado, ejecutada, tué, tuée,
            assassiné, assassinée, fusillé, fusillée, ermordet, getötet, gefallen, erschossen, hingerichtet,
            assassinado, assassinada, убит, убита, расстрелян, расстреляна, قتل, zmarł, zmarła, zginął, zginęła,
            öldü, öldürüldü, загинув, загинула
        """,
        "missing": """missing, missing in action, vermisst, verschollen, пропал без вести, пропала без вести, مفقود,
            مفقودة, zaginiony, zaginiona""",
        "disappeared": "disappeared",
        "injured": """
            injured, wounded, herido, herida, blessé, blessée, verletzt, verwundet, ferido, ferida, ранен, ранена,
            جريح, مصاب
        """,
        "survived": """survived, survivor, sobreviviente, superviviente, survivant, survivante, rescapé, rescapée,
            überlebt, sobrevivente, выжил, выжила, ناجي, ناجية""",
        "found-alive": "found alive",
        "not-established": "not established",
    }
)
_SEXES = {word: sex for word, (sex, _age) in DESCRIPTIONS.items() if sex} | SEX_LETTERS | {"other": "other"}
_SEXES |= vocabulary({"male": "masc, masculina, mâle, ذ, ذكور", "female": "fem, féminine, انثي, أنثه, إناث"})


def plain_outcome(text: str) -> Outcome | None:
    # "Died?" and "died*" are not plain.
    key = _OUTCOMES.get(bare(text)) if all(each.isalpha() or each in " -_." for each in text) else None
    return Outcome(key) if key else None


def sexes_in(texts: Iterable[str], header: str = "") -> dict[str, Sex]:
    """The meaning of each plain text in a column. What "M" means depends on what stands beside it."""
    said = {text: bare(text) for text in set(texts) if "?" not in text}
    words, present = dict(_SEXES), set(said.values())
    if bare(header) in ("plec", "cinsiyet", "cinsiyeti") or present in ({"m", "k"}, {"e", "k"}):
        words |= {"k": "female", "e": "male"}  # Kobieta, kadın and erkek.
    if "h" in present and not {"m", "f"} <= present:  # Hombre and mujer, homem and mulher, homme and femme.
        words |= {"h": "male", "m": "female"}
    elif present & {"h", "v"} or (bare(header) == "sexo" and not any(words.get(each) == "female" for each in present)):
        del words["m"]
    return {text: Sex(words[word]) for text, word in said.items() if word in words}
