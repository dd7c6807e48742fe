from typing import Any

from django.db import migrations


def show_stored_pdfs(apps: Any, schema_editor: Any) -> None:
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


class Migration(migrations.Migration):
    dependencies = [("archive", "0011_source_files")]
    operations = [migrations.RunPython(show_stored_pdfs)]
