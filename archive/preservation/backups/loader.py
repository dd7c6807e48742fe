"""Load a backup's tables and files. One from an older release is loaded as that release had it, and then migrated."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

import msgspec
from django.apps import apps
from django.apps.registry import Apps
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import DataError, IntegrityError, ProgrammingError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils.translation import gettext as _

from archive.preservation.files.stored_files import fault_of, name_of
from archive.preservation.files.stores import current_store

from . import rows
from .bags import Bag, Damaged
from .contents import Contents, file_path, newer_release, table_path
from .tables import backed_up_models, derived_models, empty, label_of, table_of

Migrations = Collection[tuple[str, str]]


def check_release(contents: Contents) -> None:
    loader = MigrationLoader(None)
    known = set(loader.disk_migrations).union(*(squashed.replaces for squashed in loader.replacements.values()))
    if set(contents.migrations) - known:
        raise newer_release()


@contextmanager
def one_transaction() -> Iterator[None]:
    """A transaction in which migrations can run, which on SQLite needs foreign keys to be off before it begins."""
    connection.ensure_connection()
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield
        connection.check_constraints()


def load_tables(bag: Bag, contents: Contents) -> None:
    """Replaces every kept table, and leaves the derived ones empty. Call it in `one_transaction`."""
    if set(contents.migrations) == set(MigrationRecorder(connection).applied_migrations()):
        if absent := [label_of(each) for each in backed_up_models() if label_of(each) not in contents.tables]:
            raise Damaged(_("%s is missing") % table_path(absent[0]))
        empty(apps.get_model("sessions.Session"), *derived_models(), *backed_up_models())
        _load(bag, contents, apps)
        return
    _load(bag, contents, _go_back_to(set(contents.migrations)))
    executor = _executor()
    executor.migrate(executor.loader.graph.leaf_nodes())
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
    empty(*derived_models())


def _executor() -> MigrationExecutor:
    def settle(action: str, *_about: object) -> None:
        # What a commit would do between migrations: PostgreSQL runs the checks it has put off, and puts off the next.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    return MigrationExecutor(connection, settle)


def _go_back_to(migrations: Migrations) -> Apps:
    """Make the tables anew as they were then. Nothing is run backwards, so a migration need not be reversible."""
    connection.check_constraints()
    tables = connection.introspection.django_table_names(only_existing=True, include_views=False)
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in tables:
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")
    MigrationRecorder(connection).flush()
    executor = _executor()
    loader = executor.loader
    if any(key not in migrations and set(each.replaces) & set(migrations) for key, each in loader.replacements.items()):
        # The backup is from before these were squashed.
        loader.replace_migrations = False  # type: ignore[attr-defined]
        loader.build_graph()
    everything = executor.migration_plan(loader.graph.leaf_nodes(), clean_start=True)
    plan = [(each, False) for each, _backwards in everything if (each.app_label, each.name) in migrations]
    return executor.migrate(None, plan).apps


def _load(bag: Bag, contents: Contents, registry: Apps) -> None:
    models = {label_of(each): each for each in registry.get_models(include_auto_created=True)}
    for label, table in contents.tables.items():
        try:
            empty(models[label])  # A migration may have put rows in.
            with bag.open(table_path(label)) as file:
                count = rows.load(models[label], file)
        except (KeyError, TypeError, ValueError, ValidationError, msgspec.DecodeError, ProgrammingError):
            raise Damaged(_("%s cannot be read") % ascii(table_path(label))) from None
        except (DataError, IntegrityError):
            raise Damaged(_("%s has a row that this database will not take") % ascii(table_path(label))) from None
        if count != table.rows:
            raise Damaged(_("%s has the wrong number of rows") % ascii(table_path(label)))
    try:
        connection.check_constraints()
    except IntegrityError:
        raise Damaged(_("some rows refer to others that are missing")) from None
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [models[each] for each in contents.tables]):
            cursor.execute(statement)
        if connection.vendor == "postgresql":
            # Without statistics, the rebuild that follows reads whole tables for every batch.
            cursor.execute(f"ANALYZE {', '.join(table_of(models[each]) for each in contents.tables)}")


def put_back(bag: Bag, sha256: str) -> bool:
    """Copy a file from the backup, unless the store has it sound. Returns whether it was copied."""
    in_bag, fault = bag.hashes.get(file_path(sha256)), fault_of(sha256)
    if not (fault and in_bag) or (in_bag != sha256 and fault != "missing"):
        return False
    with bag.open(file_path(sha256)) as file:
        current_store().save(name_of(sha256), file)
    return True
