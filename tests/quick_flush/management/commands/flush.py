"""Empty the database after a test that commits, without truncating every table and making the permissions anew."""

from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.core.management.commands import flush
from django.db import connection, transaction

from archive.db.query_planner import advise_sqlite

# A new archive has these rows, and no test adds to them.
_FIXED = {model._meta.db_table for model in (ContentType, Permission)}


class Command(flush.Command):
    def handle(self, **options):
        if options.get("reset_sequences", True) or not Permission.objects.exists():
            super().handle(**options)
            return
        tables = set(connection.introspection.django_table_names(only_existing=True, include_views=False)) - _FIXED
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(
                " UNION ALL ".join(f"SELECT '{each}' WHERE EXISTS (SELECT 1 FROM {each})" for each in tables)
            )
            for (table,) in cursor.fetchall():
                cursor.execute(f"DELETE FROM {table}")
        advise_sqlite(using=connection.alias)
