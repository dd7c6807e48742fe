"""Bring what release 0.1.0 stored into the new tables.

It is apart from them because PostgreSQL will not alter a table in the transaction that has changed its rows.
"""

from importlib import import_module

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from archive.values.types.wordings import link_key, name_key

OF_PLACES = ("born.place", "detained.place", "disappeared.place", "died.place", "found.place", "home")
AT_ONCE = 10_000


def one_notice_each(apps: Apps, _editor: BaseDatabaseSchemaEditor) -> None:
    notices = apps.get_model("archive", "Notice").objects
    everyone = " ".join(apps.get_model("archive", "ArchiveSettings").objects.values_list("notices_to", flat=True))
    for urgent, due_at in dict(notices.filter(letter=None).values_list("urgent", "due_at")).items():
        for address in everyone.replace(",", " ").split():
            notices.create(moderator=address, urgent=urgent, due_at=due_at)
    notices.filter(letter=None, moderator="").delete()


def show_stored_pdfs(apps: Apps, _editor: BaseDatabaseSchemaEditor) -> None:
    """A PDF that was stored before becomes its source's first file, so that its pages are shown and read."""
    texts, files = (apps.get_model("archive", name).objects for name in ("SourceText", "SourceFile"))
    for text in (
        texts.filter(file__isnull=False, captured=False, text__contains="\f", file_name__iendswith=".pdf")
        .order_by("id")
        .iterator(20)
    ):
        # A later text took its place.
        if not texts.filter(source=text.source_id, captured=False, id__gt=text.id).exclude(text="").exists():
            made = files.create(
                source_id=text.source_id,
                number=1,
                kind="pages",
                original_id=text.file_id,
                file_name=text.file_name,
                page_count=text.text.count("\f"),
                due_at=text.added_at,
                added_by_id=text.added_by_id,
                added_at=text.added_at,
            )
            texts.filter(source=text.source_id, captured=False).update(source_file=made)


def link_wordings(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Give each stored wording of a place its link."""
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
    """Make the trigger again, now with the claim's place."""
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
    dependencies = [("archive", "0003_tables")]
    operations = [
        migrations.RunPython(each) for each in (one_notice_each, show_stored_pdfs, fix_reviewed_claims, link_wordings)
    ]
