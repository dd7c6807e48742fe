import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0007_summaries"),
    ]

    operations = [
        migrations.CreateModel(
            name="PendingErasure",
            fields=[
                (
                    "victim",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="archive.victim",
                    ),
                ),
                ("people", models.JSONField()),
                ("reason", models.TextField()),
                ("theirs", models.JSONField()),
                ("not_theirs", models.JSONField()),
                ("only_those", models.BooleanField()),
                ("asked_at", models.DateTimeField()),
                (
                    "asked_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TakenDownName",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("spelling", models.TextField()),
                ("heading", models.BigIntegerField(db_index=True)),
                (
                    "victim",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.victim"
                    ),
                ),
            ],
        ),
    ]
