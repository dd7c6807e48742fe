"""Whether Latin letters look more like keys struck at random than like a word. The rules are model-made.

Some real names do, so this only ever asks for a closer likeness. It never rules a word out.
"""

import re
from functools import lru_cache

# Two or more letters that stand for one consonant in some widespread spelling.
_ONE_SOUND = re.compile(r"shch|szcz|t?sch|tch|d?zh|[bcdgkprstw]h|[cdrst]z|[ptz]s|d[jg]|ck|pf|^mc|([b-df-hj-np-tv-z])\1")
# Letters that only colour the sound before them.
_SILENT = re.compile(r"(?<=[aeiou])h(?=[lmnr])|(?<=[aeo])w(?![aeiouy])|(?<=i)j(?![aeiouy])|(?<=m)[bp]$|c(?=qu)")
_ODD = re.compile(
    r"""
    # No word begins so, where H is one of those consonants.
    ^(?![bcdfgkptvwszH][lr]|[bcdfghklmnpstzH][wj]|[dkstzH]v|[sH][cfkmnpqtH]|[gk]n|m[bp]|n[dgkH]|z[bd]|[kpt]H)[^aeiouy]{2}
    # These seldom stand between two consonants, or end a word after one.
    | [^aeiouy][jqvwx][^aeiouy] | [^aeiouylnr][bfjlmnpqrvwx]$
    | [cfjqvwx][bcfgjpqvx] | [bcfgjpqv][fqx] | [jx][dhkmnrswz] | [bdgkpt][cqx] | [bfp][gkpv] | [gk][bpj] | v[fhtmw]
    | yy | uu[aeiouy] | ii[aeiouy] | [iu]uu | [iuy]w[^aeiouy] | y[jqx] | ^y[^aeiouylv]
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=4096)
def is_odd(word: str) -> bool:
    return word.isascii() and bool(_ODD.search(_ONE_SOUND.sub("H", _SILENT.sub("", word))))
