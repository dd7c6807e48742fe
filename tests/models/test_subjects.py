"""A kind of subject is declared once at each layer."""

import pytest

from archive.models import Claim, Correction, HistoryEntry
from archive.models.subjects import TABLES
from archive.public.build.subjects import BUILDERS
from archive.public.documents import DECODERS
from archive.values.fields import FIELDS
from archive.values.subjects import About, Subject


@pytest.mark.parametrize("about", About)
def test_every_layer_knows_each_kind_of_subject(about):
    assert all(about in layer for layer in (FIELDS, TABLES, BUILDERS, DECODERS))
    for model in (Claim, Correction, HistoryEntry):
        assert model._meta.get_field(about.column).related_model is TABLES[about].records


@pytest.mark.parametrize("about", About)
def test_a_subject_is_read_back_from_the_columns_that_it_fills(about):
    subject = Subject(about, "k7m2xq4bdn")
    assert Subject.among(subject.columns) == subject
    assert Subject.of(Claim(**{f"{about.column}_id": subject.id})) == subject
