"""The files of words, one for each language."""

import os
import shutil
import subprocess
import sys
from collections import defaultdict

import pytest
from babel import Locale

from archive.values.words import lexicon

BY_MEANING = "header outcome sex sex_letter person age age_band date date_label season month calendar calendar_sign"


@pytest.mark.parametrize("section", BY_MEANING.split())
def test_no_phrase_has_two_meanings(section):
    found = defaultdict(set)
    for code, language in lexicon.languages().items():
        for phrase, key in lexicon.entries(language, section):
            found[phrase].add((key, code))
    assert {phrase: each for phrase, each in found.items() if len(dict(each)) > 1 or not phrase} == {}


def test_every_section_is_described_and_every_locale_exists():
    described = (lexicon.FOLDER / "README.md").read_text(encoding="utf-8")
    for code, language in lexicon.languages().items():
        assert [section for section in language if f"`{section}`" not in described] == []
        assert all(Locale.parse(locale) for locale in lexicon.locales_of(code))


def test_a_language_is_added_by_one_file(tmp_path):
    folder = shutil.copytree(lexicon.FOLDER, tmp_path / "languages")
    (folder / "eo.toml").write_text(
        '[header]\nname = "nomo"\nage = "aĝo"\ndied = "mortis"\n[age]\nyears = "jaraĝa"\n'
        '[absent]\nunknown = "nekonata"',
        encoding="utf-8",
    )
    program = f"""if True:
        import pathlib, django
        from archive.values.words import lexicon
        lexicon.FOLDER = pathlib.Path({str(folder)!r})
        django.setup()
        from tests.importing.lists import people
        text = "Nomo,Aĝo,Mortis\\nMara Oster,34 jaraĝa,14 Aŭgusto 1977\\nNekonata,,1977"
        print(people(text, "name", "age", "died"))
    """
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "tests.settings"}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=environment, check=True)
    assert done.stdout.strip() == "[('Mara Oster', 34, '1977-08-14'), (None, None, '1977')]"
