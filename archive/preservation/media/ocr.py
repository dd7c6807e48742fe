"""Read a page's picture with Tesseract, where that is installed."""

import os
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Callable
from statistics import fmean

from babel.core import get_global

from archive.preservation.captures.texts import lines_in
from archive.preservation.child_process import call_in_child

_SECONDS = 300
# Tesseract's own measure, out of 100. Below it a line is the grain of the paper, or the leaves behind a gravestone.
_LEAST_SURE = 30
# Tesseract names a language by its three letters in ISO 639-2/T, except for these.
_PACKS = {
    **dict.fromkeys(("zh-hant", "zh-tw", "zh-hk"), "chi_tra"),
    **dict.fromkeys(("nb", "nn", "no"), "nor"),
    "zh": "chi_sim",
    "sr-latn": "srp_latn",
    "az-cyrl": "aze_cyrl",
    "uz-cyrl": "uzb_cyrl",
    "de-latf": "frk",
    "ku": "kmr",
    "tl": "fil",
    # Babel knows several codes for each of these.
    **dict(
        each.split(":")
        for each in (
            *("sq:sqi", "hy:hye", "eu:eus", "my:mya", "cs:ces", "nl:nld", "fr:fra", "ka:kat", "de:deu", "el:ell"),
            *("is:isl", "mk:mkd", "mi:mri", "ms:msa", "fa:fas", "ro:ron", "sk:slk", "bo:bod", "cy:cym", "ar:ara"),
            *("sr:srp", "hr:hrv", "sw:swa", "uz:uzb", "az:aze", "et:est", "lv:lav", "mn:mon", "ne:nep", "or:ori"),
            *("ps:pus", "qu:que", "yi:yid", "iu:iku", "es:spa", "pa:pan"),
        )
    ),
}


def pack_for(language: str) -> str:
    """The name of Tesseract's data for a language code."""
    parts = language.lower().split("-")
    three_letters = (
        code for code, short in get_global("language_aliases").items() if short == parts[0] and len(code) == 3
    )
    return _PACKS.get("-".join(parts[:2])) or _PACKS.get(parts[0]) or next(three_letters, parts[0])


def installed_packs() -> set[str] | None:
    """None where Tesseract itself is not installed."""
    try:
        listed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=True, timeout=30)
    except (OSError, subprocess.SubprocessError):
        return None
    return set(listed.stdout.splitlines()[1:])


def read_page(jpeg: bytes, pack: str, *, may_turn: bool, meanwhile: Callable[[], None]) -> str:
    """A line for each line. `may_turn` needs the pack "osd". Raises Unreadable."""
    program, data = shutil.which("tesseract") or "", os.environ.get("TESSDATA_PREFIX", "")
    arguments = jpeg, program, data, pack, "1" if may_turn else "3"
    return call_in_child(f"{__name__}:run_tesseract", str, *arguments, seconds=_SECONDS, meanwhile=meanwhile)


def run_tesseract(jpeg: bytes, program: str, data: str, pack: str, layout: str) -> str:
    """For the child process, whose limits Tesseract inherits."""
    table = subprocess.run(
        [program, "stdin", "stdout", "-l", pack, "--psm", layout, "-c", "tessedit_create_tsv=1"],
        input=jpeg,
        stdout=subprocess.PIPE,
        env={"OMP_THREAD_LIMIT": "1"} | ({"TESSDATA_PREFIX": data} if data else {}),
        check=True,
        timeout=_SECONDS - 10,
    ).stdout.decode(errors="replace")
    lines = defaultdict(list)
    # The columns: level, page, block, paragraph, line, word, left, top, width, height, confidence, text.
    for row in (each.split("\t") for each in table.splitlines()[1:]):
        if len(row) == 12 and row[11].strip():
            lines[tuple(row[2:5])].append((row[11], float(row[10])))
    sure = (words for words in lines.values() if fmean(each[1] for each in words) >= _LEAST_SURE)
    text = "\n".join(" ".join(each[0] for each in words) for words in sure)
    # A word that was broken at the end of a line is put together again.
    return lines_in(re.sub(r"(?<=\w)-\n(\w+\S*) ?", lambda rest: f"{'-' * rest[1][0].isupper()}{rest[1]}\n", text))
