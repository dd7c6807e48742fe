"""The archive as a Django application."""

from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate


class ArchiveConfig(AppConfig):
    name = "archive"

    def ready(self) -> None:
        from archive.db.clustered import cluster_tables
        from archive.db.query_planner import advise_sqlite
        from archive.db.write_lock import announce_writes

        post_migrate.connect(cluster_tables, sender=self)
        post_migrate.connect(advise_sqlite, sender=self)
        connection_created.connect(announce_writes)
