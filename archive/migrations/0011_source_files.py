import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import archive.models.columns


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0010_copy_status"),
    ]

    operations = [
        migrations.CreateModel(
            name="SearchedText",
            fields=[
                ("text_id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("source_id", archive.models.columns.KeyField(db_index=True, max_length=10)),
                ("digest", archive.models.columns.KeyField(max_length=24)),
            ],
        ),
        migrations.AddField(
            model_name="sourcetext",
            name="is_translation",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="sourcetext",
            name="language",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="sourcetext",
            name="machine_pages",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="sourcetext",
            name="times",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.CreateModel(
            name="ImportedReference",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", archive.models.columns.KeyField(db_index=True, max_length=64)),
                ("part", archive.models.columns.KeyField(blank=True, max_length=64)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.source"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SourceFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("due_at", models.DateTimeField(null=True)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                (
                    "trouble",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("damaged", "Damaged"),
                            ("no-tesseract", "No Tesseract"),
                            ("no-language", "No Language"),
                            ("not-read", "Not Read"),
                        ],
                        max_length=20,
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("audio", "Sound recording"),
                            ("video", "Video"),
                            ("picture", "Picture"),
                            ("pages", "Pages"),
                            ("document", "Document"),
                        ],
                        max_length=10,
                    ),
                ),
                ("file_name", models.CharField(blank=True, max_length=255)),
                ("language", models.CharField(blank=True, max_length=40)),
                ("page_count", models.PositiveIntegerField(default=0)),
                ("milliseconds", models.PositiveBigIntegerField(default=0)),
                ("names_the_erased", models.BooleanField(default=False)),
                ("set_aside", models.BooleanField(default=False)),
                ("added_at", models.DateTimeField()),
                (
                    "access_copy",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="archive.storedfile",
                    ),
                ),
                (
                    "added_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "original",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="archive.storedfile"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="archive.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Excerpt",
            fields=[
                ("due_at", models.DateTimeField(null=True)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                (
                    "trouble",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("damaged", "Damaged"),
                            ("no-tesseract", "No Tesseract"),
                            ("no-language", "No Language"),
                            ("not-read", "Not Read"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "id",
                    archive.models.columns.KeyField(
                        default=archive.models.columns.new_id,
                        editable=False,
                        max_length=10,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("start", models.PositiveBigIntegerField()),
                ("end", models.PositiveBigIntegerField()),
                ("with_picture", models.BooleanField()),
                ("title", models.CharField(max_length=300)),
                ("credit", models.CharField(max_length=300)),
                ("consent", models.TextField()),
                ("cleared_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "cleared_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "file",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="archive.storedfile",
                    ),
                ),
                (
                    "source_file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="excerpts", to="archive.sourcefile"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="sourcetext",
            name="source_file",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="texts", to="archive.sourcefile"
            ),
        ),
        migrations.CreateModel(
            name="SourcePage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                ("is_read", models.BooleanField(default=False)),
                ("words", models.TextField(blank=True)),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="archive.storedfile"
                    ),
                ),
                (
                    "source_file",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="archive.sourcefile",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TextSound",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("word", archive.models.columns.KeyField(max_length=40, unique=True)),
                ("key", archive.models.columns.KeyField(blank=True, max_length=40)),
                ("sketch", archive.models.columns.KeyField(blank=True, max_length=40)),
                ("people", models.IntegerField()),
                ("firsts", models.IntegerField()),
                ("lasts", models.IntegerField()),
            ],
            options={
                "indexes": [models.Index(fields=["key", "word", "sketch", "people"], name="text_sound")],
            },
        ),
        migrations.CreateModel(
            name="TextWord",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("word", archive.models.columns.KeyField(max_length=40)),
                ("place", models.PositiveSmallIntegerField(default=0)),
                ("blocks", models.TextField()),
                (
                    "text",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="archive.searchedtext",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DismissedSource",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "dismissed_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.source"
                    ),
                ),
                (
                    "victim",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="archive.victim",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("victim", "source"), name="dismissed_once")],
            },
        ),
        migrations.AddIndex(
            model_name="sourcefile",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="source_file_due"
            ),
        ),
        migrations.AddConstraint(
            model_name="sourcefile",
            constraint=models.UniqueConstraint(fields=("source", "number"), name="source_file_once"),
        ),
        migrations.AddConstraint(
            model_name="sourcefile",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("kind", "audio"),
                    ("kind", "video"),
                    ("kind", "picture"),
                    ("kind", "pages"),
                    ("kind", "document"),
                    _connector="OR",
                ),
                name="source_file_kind_known",
            ),
        ),
        migrations.AddIndex(
            model_name="excerpt",
            index=models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="excerpt_due"),
        ),
        migrations.AddConstraint(
            model_name="excerpt",
            constraint=models.CheckConstraint(
                condition=models.Q(("start__lt", models.F("end"))), name="excerpt_has_length"
            ),
        ),
        migrations.AddConstraint(
            model_name="excerpt",
            constraint=models.CheckConstraint(
                condition=models.Q(models.Q(("consent", ""), _negated=True), models.Q(("credit", ""), _negated=True)),
                name="excerpt_has_consent_and_credit",
            ),
        ),
        migrations.AddConstraint(
            model_name="sourcepage",
            constraint=models.UniqueConstraint(fields=("source_file", "number"), name="source_page_once"),
        ),
        migrations.AddIndex(
            model_name="textword",
            index=models.Index(fields=["word", "text"], name="text_word"),
        ),
    ]
