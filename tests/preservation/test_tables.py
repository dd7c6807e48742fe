"""Every table is kept or derived, and truly so. These fail when a new model is on the wrong side of the rule."""

import re

import pytest
from django.apps import apps
from django.db import connection

from archive.curation.accounts.setup import operator
from archive.curation.derived_tables import ALSO_WRITTEN, fill_derived
from archive.example import ensure_example
from archive.preservation.backups.tables import LEFT_OUT_APPS, backed_up_models, derived_models, empty

pytestmark = pytest.mark.django_db


def tables(models):
    return {each._meta.db_table for each in models}


def test_every_table_is_kept_or_derived():
    ensure_example()
    left_out = {each for app in LEFT_OUT_APPS for each in apps.get_app_config(app).get_models(True)}
    found = {each for each in connection.introspection.table_names() if not each.startswith("sqlite_")}
    found -= tables(left_out) | {"django_migrations"}
    assert found == tables(backed_up_models()) ^ tables(derived_models())
    in_use = {each._meta.label for each in left_out if each.objects.exists()}
    assert in_use <= {"auth.Permission", "contenttypes.ContentType"}, "a table that is left out of backups has rows"


def test_nothing_kept_refers_to_a_table_that_is_not():
    links = {
        field.related_model for each in backed_up_models() for field in each._meta.concrete_fields if field.is_relation
    }
    assert links <= set(backed_up_models())


def test_a_rebuild_refills_the_derived_tables_and_writes_to_no_others(home):
    ensure_example()
    before = {each: each._base_manager.count() for each in derived_models()}
    empty(*derived_models())
    written = set()

    def watch(execute, sql, *more):
        written.update(re.findall(r'^(?:INSERT[A-Z ]* INTO|UPDATE|DELETE FROM) "?(\w+)', sql.lstrip()))
        return execute(sql, *more)

    with connection.execute_wrapper(watch):
        fill_derived(operator())
    assert {each: each._base_manager.count() for each in derived_models()} == before
    assert written - tables(derived_models()) <= tables(ALSO_WRITTEN), "mark it `is_derived`, or add it to ALSO_WRITTEN"
    assert written
