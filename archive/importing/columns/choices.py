"""Read outcomes and sexes. Only a whole cell that plainly says one is read: the user says what the rest mean."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from django.utils.translation import gettext as _

from archive.importing.mapping.headers import languages_of
from archive.values.errors import BadValue
from archive.values.fields import Field
from archive.values.names.descriptions import SEXES
from archive.values.types.base import Value
from archive.values.types.choices import Outcome, Sex
from archive.values.words import lexicon
from archive.values.words.lexicon import agreed, entries, languages, meanings
from archive.values.words.phrases import WORD, bare

from .base import ColumnReader
from .samples import share


class OutcomeReader(ColumnReader):
    TYPE = "outcome"

    @classmethod
    def confirm(cls, key: str, header: str, sample: Sequence[str]) -> str | None:
        marital = lexicon.words("cell", "marital")
        return None if sample and share(sample, lambda text: bare(text) in marital) > 0.5 else key

    @classmethod
    def guess(cls, header: str, sample: Sequence[str]) -> str | None:
        return "outcome" if share(sample, plain_outcome) > 0.8 else None

    def value(self, field: Field, text: str) -> Value:
        return plain_outcome(text) or _unmapped(text, Outcome)


class SexReader(ColumnReader):
    TYPE = "sex"

    @classmethod
    def guess(cls, header: str, sample: Sequence[str]) -> str | None:
        sexes = sexes_in(sample)
        both = len(bare(header).split()) <= 1 and len(set(sexes.values())) > 1
        return "sex" if both and share(sample, sexes.get) > 0.9 else None

    def value(self, field: Field, text: str) -> Value:
        return self._meanings.get(text) or _unmapped(text, Sex)

    @cached_property
    def _meanings(self) -> dict[str, Sex]:
        return sexes_in(self.feed.texts, self.feed.name)


def _unmapped(text: str, kind: type[Outcome] | type[Sex]) -> Value:
    raise BadValue(_("Say what “%(text)s” means: %(choices)s.") % {"text": text, "choices": ", ".join(kind.LABELS)})


def plain_outcome(text: str) -> Outcome | None:
    # "Died?" and "died*" are not plain.
    key = meanings("outcome").get(bare(text)) if not WORD.sub("", text).strip(" -_.") else None
    return Outcome(key) if key else None


@cache
def _sexes() -> dict[str, str]:
    people = {word: SEXES[key] for word, key in meanings("person").items() if key in SEXES}
    return people | meanings("sex_letter") | meanings("sex")


def sexes_in(texts: Iterable[str], header: str = "") -> dict[str, Sex]:
    """The meaning of each plain text in a column. What "M" means depends on what stands beside it."""
    said = {text: bare(text) for text in set(texts) if "?" not in text}
    words, present = dict(_sexes()), set(said.values())
    # A letter such as K, for kobieta, counts under a header in its language, or beside its own pair alone.
    own = {code: dict(entries(language, "own_sex_letter")) for code, language in languages().items()}
    shown = [letters for code, letters in own.items() if code in languages_of(header) or present in _pairs(letters)]
    # F is a man in Hungarian, but not beside M.
    words |= agreed(each for letters in shown for each in letters.items() if each[0] != "f" or "m" not in present)
    letters = {word for word in present if len(word) == 1}
    # In Indonesian, P is a woman beside L and a man beside W.
    if len(letters) > 1 and letters <= words.keys() and len({words[each] for each in letters}) == 1:
        words = {word: sex for word, sex in words.items() if word not in letters}
    elif letters == {"f", "n"} and "n" not in words:
        del words["f"]
    if "h" in present and not {"m", "f"} <= present:  # Hombre and mujer, homem and mulher, homme and femme.
        words |= {"h": "male", "m": "female"}
    elif present & {"h", "v"} or (bare(header) == "sexo" and not any(words.get(each) == "female" for each in present)):
        words.pop("m", None)
    return {text: Sex(words[word]) for text, word in said.items() if word in words}


def _pairs(letters: dict[str, str]) -> list[set[str]]:
    """Without N, which may also stand for "not known"."""
    return [
        {one, other}
        for one in letters
        for other in letters
        if letters[one] != letters[other] and "n" not in one + other
    ]
