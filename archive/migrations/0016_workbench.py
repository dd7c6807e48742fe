"""Questions, saved views, bulk edits, and what came from other archives."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import archive.models.columns


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0015_place_links"),
    ]

    operations = [
        migrations.CreateModel(
            name="Arrival",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=10)),
                ("record_id", archive.models.columns.KeyField(db_index=True, max_length=10)),
                ("decided", models.JSONField()),
                ("followed", models.PositiveSmallIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("asked_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Reply",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField(blank=True)),
                (
                    "move",
                    models.CharField(
                        blank=True,
                        choices=[("assigned", "Assigned"), ("closed", "Closed"), ("reopened", "Reopened")],
                        max_length=10,
                    ),
                ),
                ("written_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="SavedView",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                ("parameters", models.JSONField()),
                ("shared", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Selected",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
            ],
        ),
        migrations.CreateModel(
            name="Selection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("chosen_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="import",
            name="archive",
            field=archive.models.columns.KeyField(db_default="", max_length=64),
        ),
        migrations.AddField(
            model_name="import",
            name="kind",
            field=models.CharField(
                choices=[("list", "List"), ("update", "Update"), ("edit", "Edit"), ("archive", "Archive")],
                db_default="list",
                default="list",
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="historyentry",
            index=models.Index(condition=models.Q(("action", "exported")), fields=["id"], name="history_export"),
        ),
        migrations.AddField(
            model_name="arrival",
            name="batch",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="arrivals", to="archive.import"
            ),
        ),
        migrations.AddField(
            model_name="arrival",
            name="victim",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.victim"
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="asked_by",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="assigned_to",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="event",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="questions",
                to="archive.event",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="place",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="questions",
                to="archive.place",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="source",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="questions",
                to="archive.source",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="victim",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="questions",
                to="archive.victim",
            ),
        ),
        migrations.AddField(
            model_name="reply",
            name="assigned_to",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="reply",
            name="question",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="replies", to="archive.question"
            ),
        ),
        migrations.AddField(
            model_name="reply",
            name="written_by",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="savedview",
            name="owner",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="selected",
            name="victim",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.victim"),
        ),
        migrations.AddField(
            model_name="selection",
            name="batch",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="selection", to="archive.import"
            ),
        ),
        migrations.AddField(
            model_name="selection",
            name="chosen_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="selected",
            name="selection",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="people",
                to="archive.selection",
            ),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                condition=models.Q(("victim__isnull", False)), fields=["victim"], name="question_victim"
            ),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(condition=models.Q(("event__isnull", False)), fields=["event"], name="question_event"),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(condition=models.Q(("place__isnull", False)), fields=["place"], name="question_place"),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                condition=models.Q(("source__isnull", False)), fields=["source"], name="question_source"
            ),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                condition=models.Q(("closed_at", None)), fields=["assigned_to", "id"], name="question_open"
            ),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("victim__isnull", False),
                        ("event__isnull", True),
                        ("place__isnull", True),
                        ("source__isnull", True),
                    ),
                    models.Q(
                        ("victim__isnull", True),
                        ("event__isnull", False),
                        ("place__isnull", True),
                        ("source__isnull", True),
                    ),
                    models.Q(
                        ("victim__isnull", True),
                        ("event__isnull", True),
                        ("place__isnull", False),
                        ("source__isnull", True),
                    ),
                    models.Q(
                        ("victim__isnull", True),
                        ("event__isnull", True),
                        ("place__isnull", True),
                        ("source__isnull", False),
                    ),
                    _connector="OR",
                ),
                name="question_has_one_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="selected",
            constraint=models.UniqueConstraint(fields=("selection", "victim"), name="selected_once"),
        ),
    ]
