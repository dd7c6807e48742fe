"""Insert many rows without making a model instance for each, which is several times quicker than `bulk_create`."""

import datetime
from collections.abc import Sequence

from django.db import connection, models


def insert(model: type[models.Model], fields: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Defaults are not applied, and values go to the driver as they are: pass times through `moment`."""
    if not rows:
        return
    quote = connection.ops.quote_name
    columns = {field.name: field.column for field in model._meta.concrete_fields}
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(str(columns[name])) for name in fields)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", rows)  # type: ignore[arg-type]


def moment(time: datetime.datetime) -> object:
    return connection.ops.adapt_datetimefield_value(time)
