import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import archive.models.columns


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0005_desk"),
    ]

    operations = [
        migrations.CreateModel(
            name="ErasureDoubt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("table", archive.models.columns.KeyField(max_length=100)),
                ("row", archive.models.columns.KeyField(max_length=64)),
                ("record_id", archive.models.columns.KeyField(blank=True, max_length=10)),
                ("digest", archive.models.columns.KeyField(db_index=True, max_length=24)),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                ("effect", models.CharField(max_length=10)),
            ],
        ),
        migrations.CreateModel(
            name="IndexedText",
            fields=[
                ("record_id", archive.models.columns.KeyField(max_length=10, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=10)),
                ("anchors", archive.models.columns.KeyField(db_index=True, max_length=24)),
            ],
        ),
        migrations.CreateModel(
            name="KnownName",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("spelling", models.TextField(blank=True)),
                ("state", models.CharField(max_length=10)),
                ("anchor", archive.models.columns.KeyField(blank=True, db_index=True, max_length=6)),
                ("other_anchors", models.TextField(blank=True)),
                ("ties", models.TextField(blank=True)),
                ("entered", models.BigIntegerField()),
                ("vouched", models.BooleanField()),
                ("unquoted", models.BooleanField()),
                ("discreet", models.BooleanField()),
                (
                    "victim",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.victim"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                ("id", archive.models.columns.KeyField(max_length=24, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=10)),
                ("record_id", archive.models.columns.KeyField(db_index=True, max_length=10)),
                ("field", models.CharField(blank=True, max_length=40)),
                ("part", models.CharField(max_length=40)),
                ("text", models.TextField()),
                ("digest", archive.models.columns.KeyField(db_index=True, max_length=24)),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                ("candidates", models.TextField()),
                ("meant", models.CharField(blank=True, max_length=20)),
                ("ground", archive.models.columns.KeyField(blank=True, max_length=10)),
                ("effect", models.CharField(max_length=10)),
                ("discreet", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="MentionAnswer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("record_id", archive.models.columns.KeyField(blank=True, max_length=10)),
                ("digest", archive.models.columns.KeyField(db_index=True, max_length=24)),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                ("discreet", models.BooleanField(default=False)),
                ("ruled_out", models.TextField(blank=True)),
                ("answered_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="TextAnchor",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("anchors", archive.models.columns.KeyField(db_index=True, max_length=24)),
                ("anchor", archive.models.columns.KeyField(db_index=True, max_length=6)),
                ("only_in_places", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="WithheldSetting",
            fields=[
                ("key", archive.models.columns.KeyField(max_length=40, primary_key=True, serialize=False)),
                ("text", models.TextField(blank=True)),
            ],
        ),
        migrations.RemoveField(
            model_name="guardedname",
            name="victim",
        ),
        migrations.DeleteModel(
            name="PublicText",
        ),
        migrations.AddField(
            model_name="protectedname",
            name="waiting",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="tombstone",
            name="taken_out",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="erasuredoubt",
            name="tombstone",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="doubts", to="archive.tombstone"
            ),
        ),
        migrations.AddIndex(
            model_name="mention",
            index=models.Index(fields=["ground", "id"], name="mention_queue"),
        ),
        migrations.AddField(
            model_name="mentionanswer",
            name="answered_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="mentionanswer",
            name="erased",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.tombstone"
            ),
        ),
        migrations.AddField(
            model_name="mentionanswer",
            name="person",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.victim"
            ),
        ),
        migrations.AddField(
            model_name="mentionanswer",
            name="protected",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.protectedname"
            ),
        ),
        migrations.DeleteModel(
            name="GuardedName",
        ),
        migrations.AddIndex(
            model_name="knownname",
            index=models.Index(condition=models.Q(("unquoted", True)), fields=["victim"], name="known_name_unquoted"),
        ),
        migrations.AddIndex(
            model_name="knownname",
            index=models.Index(
                condition=models.Q(("state", "taken-down")), fields=["victim"], name="known_name_taken_down"
            ),
        ),
    ]
