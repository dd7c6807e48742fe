"""Which tables are kept and which are derived.

The rule: a model that says `is_derived = True` is rebuilt from the others, and never backed up. Every other is kept.
"""

from django.apps import apps
from django.db import connection, models

Model = type[models.Model]

# Tables that come with Django and taggit and hold nothing of the archive: sessions, and the rest are unused.
LEFT_OUT_APPS = frozenset({"admin", "auth", "contenttypes", "sessions", "taggit"})


def _ours() -> list[Model]:
    found = apps.get_models(include_auto_created=True)
    real = (each for each in found if each._meta.managed and not each._meta.proxy)
    return sorted((each for each in real if each._meta.app_label not in LEFT_OUT_APPS), key=label_of)


def label_of(model: Model) -> str:
    return model._meta.label_lower


def _is_derived(model: Model) -> bool:
    # Nothing else that happens to have this name, such as a column, may keep a table out of the backups.
    return getattr(model, "is_derived", None) is True


def backed_up_models() -> list[Model]:
    return [each for each in _ours() if not _is_derived(each)]


def derived_models() -> list[Model]:
    return [each for each in _ours() if _is_derived(each)]


def table_of(model: Model) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def empty(*some: Model) -> None:
    with connection.cursor() as cursor:
        for model in some:
            cursor.execute(f"DELETE FROM {table_of(model)}")
