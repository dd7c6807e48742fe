"""The tables by which names are folded and sounded, as plain data, for a search that runs in a browser."""

import unicodedata
from functools import cache
from typing import Any

from archive.matching.customs import PARTICLES, plain_name
from archive.matching.phonetics import _CLASS_OF
from archive.matching.scripts import _BLOCKS, HAN, KANA, OTHER

# From here on, a letter is folded to its compatibility form, and anything else to a space.
_LAST_FOLDED = 0x30FF


def _folding() -> dict[str, str]:
    """Each small letter, mark or sign that is not simply kept or made a space."""
    table = {}
    for character in map(chr, range(_LAST_FOLDED + 1)):
        usual = character if unicodedata.category(character)[0] in "LN" else " "
        if character == character.lower() and (folded := plain_name(f"0{character}0")[1:-1]) != usual:
            table[character] = folded
    return table


@cache
def tables() -> dict[str, Any]:
    """A script that is sounded through its Latin letters has no rules here: those letters are too large a table."""
    return {
        "folding": _folding(),
        "particles": sorted(PARTICLES),
        "classes": _CLASS_OF,
        "scripts": [
            [ord(last), *([] if script in (HAN, KANA, OTHER) else [script._pattern.pattern, script._sounds])]
            for last, script in _BLOCKS
        ],
    }
