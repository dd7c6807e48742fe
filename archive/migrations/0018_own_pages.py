"""The memorial's own pages and notices, and the fields that its forms leave out."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import archive.models.columns


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0017_search_terms"),
    ]

    operations = [
        migrations.CreateModel(
            name="PageDependency",
            fields=[
                ("id", archive.models.columns.KeyField(max_length=10, primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="PublicPage",
            fields=[
                ("id", archive.models.columns.KeyField(max_length=20, primary_key=True, serialize=False)),
                ("document", models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name="archivesettings",
            name="hidden_fields",
            field=archive.models.columns.KeyField(blank=True, db_default="", default="", max_length=1000),
        ),
        migrations.AddField(
            model_name="archivesettings",
            name="occasion",
            field=archive.models.columns.KeyField(blank=True, db_default="", default="", max_length=20),
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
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
                ("kind", archive.models.columns.KeyField(max_length=10)),
                (
                    "state",
                    models.CharField(
                        choices=[("draft", "Draft"), ("published", "Published"), ("withdrawn", "Withdrawn")],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("menu", models.IntegerField(null=True)),
                ("past", models.BooleanField(default=False)),
                ("was_at", models.TextField(blank=True)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("state", "draft"), ("state", "published"), ("state", "withdrawn"), _connector="OR"
                        ),
                        name="page_state_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("kind", "home"), ("kind", "page"), ("kind", "notice"), _connector="OR"),
                        name="page_kind_known",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("kind", "home")), fields=("kind",), name="one_home_page"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="PagePicture",
            fields=[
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
                ("people", models.TextField(blank=True)),
                (
                    "original",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="archive.storedfile"
                    ),
                ),
                (
                    "page",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pictures", to="archive.page"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PagePictureSize",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("width", models.IntegerField()),
                ("height", models.IntegerField()),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="archive.storedfile"
                    ),
                ),
                (
                    "picture",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sizes", to="archive.pagepicture"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PageVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("words", models.JSONField()),
                ("starts_at", models.DateTimeField(null=True)),
                ("ends_at", models.DateTimeField(null=True)),
                ("past_at", models.DateTimeField(null=True)),
                ("zone", archive.models.columns.KeyField(blank=True, max_length=60)),
                ("state", archive.models.columns.KeyField(max_length=10)),
                ("entered_at", models.DateTimeField()),
                ("reviewed_at", models.DateTimeField(null=True)),
                (
                    "entered_by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "page",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="archive.page"
                    ),
                ),
                (
                    "reviewed_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("state", "proposed"),
                            ("state", "accepted"),
                            ("state", "replaced"),
                            ("state", "rejected"),
                            _connector="OR",
                        ),
                        name="page_version_state_known",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("state", "accepted")), fields=("page",), name="one_accepted_version"
                    ),
                ],
            },
        ),
    ]
