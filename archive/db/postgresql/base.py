"""Django's PostgreSQL backend, with no cursor that outlasts a transaction."""

from typing import Any

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def chunked_cursor(self) -> Any:
        """A pooler may send the next transaction to another connection, which would not have the cursor.

        DISABLE_SERVER_SIDE_CURSORS would have a backup, which is one transaction, hold each table in memory.
        """
        return super().chunked_cursor() if self.in_atomic_block else self.cursor()
