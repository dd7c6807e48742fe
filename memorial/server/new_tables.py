"""Make a new archive's tables straight from the models. Running every migration would take ten times as long."""

from importlib import import_module

from django.apps import apps
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder


def create_tables(loader: MigrationLoader) -> None:
    """All or nothing. A test holds that they are the tables which the migrations make."""
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            if model._meta.managed and not model._meta.proxy:
                editor.create_model(model)
        # No model can say that reviewed claims are fixed.
        import_module("archive.migrations.0002_reviewed_claims_are_fixed").create(apps, editor)
        import_module("archive.migrations.0004_stored_data").fix_reviewed_claims(apps, editor)
        for key, migration in sorted(loader.graph.nodes.items()):
            for app, name in (*(migration.replaces if migration else ()), key):
                recorder.record_applied(app, name)
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
