import django.db.models.deletion
from django.db import migrations, models

import archive.models.columns


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0004_stored_data"),
    ]

    operations = [
        migrations.DeleteModel(
            name="PublicPart",
        ),
        migrations.DeleteModel(
            name="PublicListing",
        ),
        migrations.DeleteModel(
            name="TextAnchor",
        ),
        migrations.CreateModel(
            name="TextAnchor",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "anchors", "anchor", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("anchors", archive.models.columns.KeyField(max_length=24)),
                ("anchor", archive.models.columns.KeyField(db_index=True, max_length=6)),
                ("only_in_places", models.BooleanField()),
            ],
        ),
        migrations.AddField(
            model_name="personlabel",
            name="indexed",
            field=models.BigIntegerField(default=0),
        ),
        migrations.CreateModel(
            name="PublicListing",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "person", "kind", "key", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("kind", archive.models.columns.KeyField(max_length=10)),
                ("key", archive.models.columns.KeyField(max_length=120)),
                ("label", archive.models.columns.KeyField(blank=True, max_length=120)),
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
            ],
            options={
                "indexes": [models.Index(fields=["kind", "key", "label", "person"], name="public_listing")],
            },
        ),
        migrations.CreateModel(
            name="PublicPart",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "person", "event_id", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("event_id", archive.models.columns.KeyField(max_length=10)),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="parts",
                        to="archive.publicperson",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["event_id", "person"], name="public_part")],
            },
        ),
    ]
