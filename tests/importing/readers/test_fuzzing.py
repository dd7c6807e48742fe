"""Lists made at random from awkward headers and cells are read or refused, and never crash the reader."""

import contextlib
import csv
import io
import json
import random

import pytest

from archive.values.errors import Refused
from tests.importing.lists import people

HEADERS = """Name|Surname|Middle name|Имя|Фамилия|First name|Apelido|اسم الأب|اسم الجد|Dates|Born|Died|geb. in|à|Age
|Age (months)|Sex|Fate|Count|Source|Year of birth|Month of birth|Alias|Died (AH)|"""
PIECES = """Mara|Oster|MARA|İLKI|Иван|سليم|Wife of|family|née|épouse|ps.|N.N.|unknown|six|and a half|between|twenty
|1944|1445
|1901-1944|14/03/44|1905-04-27|0000-01-01|listopada|r.|near|Winter|0|99|1|†|*|?|-|/|,|(|)|"|\n|#REF!|Civilians|²|"""


def random_list(chance):
    headers = chance.sample([each.strip() for each in HEADERS.split("|")], chance.randint(1, 6))
    pieces = PIECES.split("|")
    rows = [[" ".join(chance.choices(pieces, k=chance.randint(0, 3))) for _ in headers] for _ in range(6)]
    if chance.random() < 0.2:
        return json.dumps(dict(zip(headers, rows[: chance.randint(0, 6)], strict=False))).encode()
    csv.writer(text := io.StringIO()).writerows([headers, *rows])
    return text.getvalue().encode()


@pytest.mark.parametrize("seed", range(3))
def test_a_random_list_is_read_or_refused(seed):
    chance, read = random.Random(seed), 0
    for _attempt in range(100):
        data = random_list(chance)
        for mapping in ({}, {"map": {"1": "name", "2": ["born", "died"]}, "date_order": "dmy", "years_from": 1900}):
            with contextlib.suppress(Refused):
                read += len(people(data, "name", **mapping))
    assert read > 200
