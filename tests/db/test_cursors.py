"""Our PostgreSQL backend overrides a method that Django does not document. This notices if Django stops calling it."""

from contextlib import closing

import pytest
from django.db import connection, transaction

from archive.models import Source


def cursors_open_while_reading():
    with closing(Source.objects.iterator(1)) as rows, connection.cursor() as cursor:
        next(rows)
        cursor.execute("SELECT count(*) FROM pg_cursors WHERE name <> ''")
        return cursor.fetchone()[0]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no server to keep a cursor")
@pytest.mark.django_db(transaction=True)
def test_rows_are_streamed_inside_a_transaction_and_no_cursor_outlasts_one(source):
    assert cursors_open_while_reading() == 0
    with transaction.atomic():
        assert cursors_open_while_reading() == 1
