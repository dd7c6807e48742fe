"""A reviewed claim is never edited, and never becomes a mere proposal again: the database itself refuses.

SQLite drops a table's triggers when a migration remakes the table. Such a migration must run `create` again.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

FIXED = (
    *("victim_id", "event_id", "field", "value", "detail", "lowest", "highest", "linked_event_id", "wording"),
    *("source_id", "locator", "quotation", "attributed_to", "inferred", "corrects_id", "entered_by_id", "entered_at"),
)
MESSAGE = "A reviewed claim is never edited: supersede it."


def create(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    postgres = editor.connection.vendor == "postgresql"
    differs = "IS DISTINCT FROM" if postgres else "IS NOT"
    changed = " OR ".join(f'OLD."{column}" {differs} NEW."{column}"' for column in FIXED)
    trigger = (
        "CREATE TRIGGER reviewed_claim_is_fixed BEFORE UPDATE ON archive_claim FOR EACH ROW "
        f"WHEN (OLD.state <> 'proposed' AND (NEW.state = 'proposed' OR {changed}))"
    )
    if postgres:
        editor.execute(
            "CREATE OR REPLACE FUNCTION refuse_claim_edit() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN RAISE EXCEPTION '{MESSAGE}' USING ERRCODE = 'check_violation'; END $$"
        )
        editor.execute(f"{trigger} EXECUTE FUNCTION refuse_claim_edit()")
    else:
        editor.execute(f"{trigger} BEGIN SELECT RAISE(ABORT, '{MESSAGE}'); END")


def drop(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute("DROP FUNCTION refuse_claim_edit CASCADE")
    else:
        editor.execute("DROP TRIGGER reviewed_claim_is_fixed")


class Migration(migrations.Migration):
    dependencies = [("archive", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
