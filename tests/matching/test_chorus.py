"""Hearing many words at once. Everyone here is invented."""

import random

import pytest

from archive.matching import chorus
from archive.matching.phonetics import faint_likeness
from archive.matching.scripts import SCRIPTS

WORDS = [
    "valderey",
    "zarqoun",
    "shalhevti",
    "chaesol",
    "ridling",
    "زرقون",
    "يحيي",
    "שלהבתי",
    "ридлинг",
    "щукарев",
    "μπαλτζακησ",
    "채솔",
    "晓澜",
    "a",
    "xqzvk",
]


@pytest.mark.parametrize("word", WORDS)
def test_words_heard_together_are_as_alike_as_when_heard_one_by_one(word):
    heard = chorus.likenesses(word, [chorus.code_of(each) for each in WORDS])
    assert heard == pytest.approx([faint_likeness(word, each) for each in WORDS], abs=0.011)


def test_a_word_is_heard_the_same_whatever_is_beside_it():
    chance = random.Random(1)
    words = ["".join(chance.choices("abdeiklmnorstuy", k=chance.randint(1, 40))) for _ in range(60)]
    codes = [chorus.code_of(each) for each in words]
    for word in words[:4]:
        assert chorus.likenesses(word, codes) == [chorus.likenesses(word, [each])[0] for each in codes]


def test_every_sound_has_a_code_of_one_byte_that_is_no_space():
    sounds = {sound for script in SCRIPTS for sound in script.every_sound}
    codes = {chorus._code_of(each) for each in sounds}
    assert len(codes) == len(sounds)
    assert all(" " < each <= "\xff" for each in codes)
