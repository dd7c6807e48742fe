"""Give each stored wording of a place its link, and fix reviewed claims again, now with their place."""

from importlib import import_module

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from archive.values.types.wordings import link_key, name_key

OF_PLACES = ("born.place", "detained.place", "disappeared.place", "died.place", "found.place", "home")
AT_ONCE = 10_000


def link_wordings(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    claims, links = (apps.get_model("archive", each) for each in ("Claim", "PlaceLink"))
    worded = claims.objects.filter(field__in=OF_PLACES) | claims.objects.filter(field="place", event__isnull=False)
    last = 0
    while rows := list(worded.filter(id__gt=last).order_by("id").values_list("id", "source", "value")[:AT_ONCE]):
        keyed = [(key, id_, source, text) for id_, source, text in rows if (key := link_key(source, text))]
        with editor.connection.cursor() as cursor:
            cursor.executemany("UPDATE archive_claim SET link_key = %s WHERE id = %s", [row[:2] for row in keyed])
        first = {key: (source, text) for key, _id, source, text in reversed(keyed)}
        links.objects.bulk_create(
            (
                links(key=key, source_id=source, wording=text, name_key=name_key(text), state="new")
                for key, (source, text) in first.items()
            ),
            ignore_conflicts=True,
        )
        last = rows[-1][0]


def fix_reviewed_claims(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    first = import_module("archive.migrations.0002_reviewed_claims_are_fixed")
    postgres = editor.connection.vendor == "postgresql"
    differs = "IS DISTINCT FROM" if postgres else "IS NOT"
    changed = " OR ".join(f'OLD."{column}" {differs} NEW."{column}"' for column in (*first.FIXED, "place_id"))
    editor.execute("DROP TRIGGER IF EXISTS reviewed_claim_is_fixed" + " ON archive_claim" * postgres)
    editor.execute(
        "CREATE TRIGGER reviewed_claim_is_fixed BEFORE UPDATE ON archive_claim FOR EACH ROW "
        f"WHEN (OLD.state <> 'proposed' AND (NEW.state = 'proposed' OR {changed})) "
        + ("EXECUTE FUNCTION refuse_claim_edit()" if postgres else f"BEGIN SELECT RAISE(ABORT, '{first.MESSAGE}'); END")
    )


class Migration(migrations.Migration):
    dependencies = [("archive", "0014_places")]
    operations = [migrations.RunPython(fix_reviewed_claims), migrations.RunPython(link_wordings)]
