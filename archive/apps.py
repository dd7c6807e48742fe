"""The archive as a Django application."""

from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate


class ArchiveConfig(AppConfig):
    name = "archive"

    def ready(self) -> None:
        from .models import lookups
        from .models.planning import advise_sqlite
        from .models.waiting import announce_writes

        lookups.register()
        post_migrate.connect(advise_sqlite, sender=self)
        connection_created.connect(announce_writes)
