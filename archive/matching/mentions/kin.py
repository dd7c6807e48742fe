"""Words for family, which tell that a name beside them is someone else's. The lists are model-made."""

import re
from functools import lru_cache

from archive.values.words.text import fold

_LATIN = (
    "wife|husband|widow|son|daughter|child|baby|infant|mother|father|brother|sister|uncle|nephew|cousin|grandson"
    "|grandfather|esposa|esposo|viuda|hijo|hija|bebe|madre|padre|hermano|hermana|filho|filha|epouse|veuve|fils|fille"
    "|enfant|mere|pere|frau|witwe|sohn|tochter|kind"
)
_OTHERS = fold("زوجة زوج ابنة جنين رضيع طفل والدة жена муж вдова сын дочь мать ребёнок אשת").replace(" ", "|")
KIN = re.compile(f"{_LATIN}|{_OTHERS}")
_DESCRIPTION = re.compile(rf"(?:^| )(?:(?:{_LATIN}) (?:of|de|del|da|do|du|von)|{_OTHERS}) \S+ \S")


@lru_cache(maxsize=4096)
def is_a_description(name: str) -> bool:
    """Whether it holds another person's name, as "Unborn child of Ines Valderrey" does."""
    return name.count(" ") > 1 and bool(_DESCRIPTION.search(fold(name)))
