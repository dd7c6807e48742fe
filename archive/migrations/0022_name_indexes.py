import django.db.models.deletion
from django.db import migrations, models

import archive.models.columns


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0021_compact_records"),
    ]

    operations = [
        migrations.DeleteModel(
            name="LabelSound",
        ),
        migrations.DeleteModel(
            name="LabelTerm",
        ),
        migrations.DeleteModel(
            name="LabelWord",
        ),
        migrations.DeleteModel(
            name="PublicSound",
        ),
        migrations.DeleteModel(
            name="PublicTerm",
        ),
        migrations.DeleteModel(
            name="PublicWord",
        ),
        migrations.DeleteModel(
            name="TextSound",
        ),
        migrations.DeleteModel(
            name="TextWord",
        ),
        migrations.CreateModel(
            name="LabelSound",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "key", "word", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("key", archive.models.columns.KeyField(blank=True, max_length=40)),
                ("word", archive.models.columns.KeyField(max_length=40, unique=True)),
                ("code", archive.models.columns.KeyField(max_length=40)),
                ("people", models.IntegerField()),
                ("firsts", models.IntegerField()),
                ("lasts", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="LabelTerm",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "term", "person", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("term", archive.models.columns.KeyField(max_length=82)),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="archive.personlabel",
                    ),
                ),
                ("narrows", models.BooleanField(default=False)),
            ],
            options={
                "indexes": [models.Index(fields=["person", "term"], name="label_term_person")],
            },
        ),
        migrations.CreateModel(
            name="LabelWord",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "word", "size", "person", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("word", archive.models.columns.KeyField(max_length=40)),
                ("size", models.PositiveSmallIntegerField()),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="archive.personlabel",
                    ),
                ),
                ("place", models.PositiveSmallIntegerField(default=0)),
                ("bits", models.BigIntegerField()),
            ],
            options={
                "indexes": [models.Index(fields=["person", "word", "place", "size"], name="label_word_person")],
            },
        ),
        migrations.CreateModel(
            name="PublicSound",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "key", "word", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("key", archive.models.columns.KeyField(blank=True, max_length=40)),
                ("word", archive.models.columns.KeyField(max_length=40, unique=True)),
                ("code", archive.models.columns.KeyField(max_length=40)),
                ("people", models.IntegerField()),
                ("firsts", models.IntegerField()),
                ("lasts", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="PublicTerm",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "term", "person", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("term", archive.models.columns.KeyField(max_length=82)),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="archive.publicperson",
                    ),
                ),
                ("narrows", models.BooleanField(default=False)),
            ],
            options={
                "indexes": [models.Index(fields=["person", "term", "narrows"], name="public_term_person")],
            },
        ),
        migrations.CreateModel(
            name="PublicWord",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "word", "size", "person", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("word", archive.models.columns.KeyField(max_length=40)),
                ("size", models.PositiveSmallIntegerField()),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="archive.publicperson",
                    ),
                ),
                ("place", models.PositiveSmallIntegerField(default=0)),
                ("bits", models.BigIntegerField()),
            ],
            options={
                "indexes": [models.Index(fields=["person", "word", "place", "size"], name="public_word_person")],
            },
        ),
        migrations.CreateModel(
            name="TextSound",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "key", "word", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("key", archive.models.columns.KeyField(blank=True, max_length=40)),
                ("word", archive.models.columns.KeyField(max_length=40, unique=True)),
                ("code", archive.models.columns.KeyField(max_length=40)),
                ("people", models.IntegerField()),
                ("firsts", models.IntegerField()),
                ("lasts", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="TextWord",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "word", "text", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("word", archive.models.columns.KeyField(max_length=40)),
                (
                    "text",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="archive.searchedtext",
                    ),
                ),
                ("place", models.PositiveSmallIntegerField(default=0)),
                ("blocks", models.TextField()),
            ],
        ),
    ]
