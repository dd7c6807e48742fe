import django.db.models.deletion
from django.db import migrations, models

import archive.models.columns


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0016_workbench"),
    ]

    operations = [
        migrations.AddField(
            model_name="publicperson",
            name="age",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="publicperson",
            name="day",
            field=models.BigIntegerField(null=True),
        ),
        migrations.CreateModel(
            name="LabelTerm",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("term", archive.models.columns.KeyField(max_length=82)),
                ("narrows", models.BooleanField(default=False)),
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
            ],
            options={
                "indexes": [
                    models.Index(fields=["term", "person"], name="label_term"),
                    models.Index(fields=["person", "term"], name="label_term_person"),
                ],
            },
        ),
        migrations.CreateModel(
            name="PublicTerm",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("term", archive.models.columns.KeyField(max_length=82)),
                ("narrows", models.BooleanField(default=False)),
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
                "indexes": [
                    models.Index(fields=["term", "person", "narrows"], name="public_term"),
                    models.Index(fields=["person", "term", "narrows"], name="public_term_person"),
                ],
            },
        ),
    ]
