"""A type that says only what the guide asks for loses none of its parts on the way through the archive."""

import csv
from dataclasses import dataclass

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import accept
from archive.values.fields import BUILT_IN, FIELDS, Field
from archive.values.subjects import About
from archive.values.types.base import Input, Value, stored
from archive.values.types.dates import Date
from archive.values.types.registry import VALUE_TYPES
from tests.factories import add_claim, claims, published
from tests.markup import attributes


@dataclass(frozen=True, slots=True)
class Span(Value):
    amount: str
    unit: str
    TYPE = "span"

    @classmethod
    def read(cls, text):
        return cls(*text.split())

    @classmethod
    def inputs(cls, field_key):
        return [Input(), Input("unit", "Unit"), Input("remark", "Remark", optional=True)]

    @classmethod
    def restore(cls, text, detail):
        return cls(text, detail["unit"])

    def store(self):
        return stored(self.amount, unit=self.unit)

    def words(self):
        return f"{self.amount} {self.unit}"


@pytest.fixture(autouse=True)
def _a_field_of_the_type(monkeypatch):
    field = Field("served", "Held for", Span.TYPE)
    monkeypatch.setitem(VALUE_TYPES, Span.TYPE, Span)
    monkeypatch.setitem(FIELDS, About.PERSON, (*FIELDS[About.PERSON], field))
    monkeypatch.setitem(BUILT_IN.of(About.PERSON), field.key, field)
    monkeypatch.setattr("memorial.api.rows.PERSON_FIELDS", FIELDS[About.PERSON])


def test_the_form_for_a_whole_person_has_each_input_that_the_value_needs(as_reviewer):
    page = as_reviewer.text("person_add")
    assert attributes(page, "[name^=fact-served]", "name") == ["fact-served", "fact-served-unit"]
    assert attributes(page, "[name^=fact-story]", "name") == ["fact-story"]


def test_values_that_differ_only_in_a_detail_conflict(source, other_source):
    person = published(source, served="3 days")
    result = accept(operator(), claims(add_claim(person, other_source, "served", "3 years")))
    assert (result.changed, result.in_conflict) == (0, 1)


def test_a_download_has_the_whole_value_and_a_date_of_another_calendar_stays_a_date(client, source):
    published(source, served="3 days", died=Date.restore("1917-11-07", {"calendar": "julian", "written": "25.10.1917"}))
    (row,) = csv.DictReader(client.get("/downloads/people.csv").text.splitlines())
    assert (row["served"], row["died"]) == ("3 days", "1917-11-07")
