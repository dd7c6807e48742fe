"""Places, as a third kind of subject, and the links from wordings to them."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import archive.models.columns


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0013_cohorts"),
    ]

    operations = [
        migrations.CreateModel(
            name="Place",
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
                (
                    "state",
                    models.CharField(
                        choices=[("draft", "Draft"), ("published", "Published"), ("withdrawn", "Withdrawn")],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("stands_alone", models.BooleanField(default=False)),
                ("exact_claim", models.BigIntegerField(null=True)),
                ("settled", models.IntegerField(default=0)),
                ("made_from", archive.models.columns.KeyField(blank=True, max_length=10)),
                ("name_key", archive.models.columns.KeyField(blank=True, db_index=True, max_length=16)),
                ("entered_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="PlaceLink",
            fields=[
                ("key", archive.models.columns.KeyField(max_length=16, primary_key=True, serialize=False)),
                ("wording", models.TextField()),
                ("levels", archive.models.columns.KeyField(blank=True, max_length=100)),
                ("spot", archive.models.columns.KeyField(blank=True, max_length=30)),
                ("name_key", archive.models.columns.KeyField(db_index=True, max_length=16)),
                ("state", archive.models.columns.KeyField(max_length=10)),
            ],
        ),
        migrations.CreateModel(
            name="PublicPlace",
            fields=[
                ("id", archive.models.columns.KeyField(max_length=10, primary_key=True, serialize=False)),
                ("sort_key", archive.models.columns.KeyField(max_length=120)),
                ("revision", models.BigIntegerField()),
                ("name", models.TextField()),
                ("search_text", models.TextField()),
                ("parent_id", archive.models.columns.KeyField(blank=True, db_index=True, max_length=10)),
                ("around", models.TextField(blank=True)),
                ("lat", models.FloatField(null=True)),
                ("lon", models.FloatField(null=True)),
                ("in_downloads", models.BooleanField()),
                ("document", models.TextField()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="claim",
            name="claim_has_one_subject",
        ),
        migrations.RemoveConstraint(
            model_name="correction",
            name="correction_has_one_subject",
        ),
        migrations.RemoveConstraint(
            model_name="historyentry",
            name="history_has_at_most_one_subject",
        ),
        migrations.AddField(
            model_name="claim",
            name="link_key",
            field=archive.models.columns.KeyField(max_length=16, null=True),  # type: ignore[misc]
        ),
        migrations.AddField(
            model_name="publicevent",
            name="places",
            field=models.TextField(db_default=""),
        ),
        migrations.AddIndex(
            model_name="publicevent",
            index=models.Index(
                condition=models.Q(("places", ""), _negated=True), fields=["places"], name="public_event_placed"
            ),
        ),
        migrations.CreateModel(
            name="PlaceLabel",
            fields=[
                (
                    "place",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="label",
                        serialize=False,
                        to="archive.place",
                    ),
                ),
                ("title", models.TextField()),
                ("search_text", models.TextField()),
                ("name_key", archive.models.columns.KeyField(db_index=True, max_length=16)),
                ("within", archive.models.columns.KeyField(blank=True, db_index=True, max_length=10)),
                ("spot", archive.models.columns.KeyField(blank=True, max_length=30)),
                ("waiting", models.BooleanField()),
                ("lineage", models.TextField(blank=True)),
                ("stands_alone", models.BooleanField()),
            ],
        ),
        migrations.AddField(
            model_name="place",
            name="entered_by",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="place",
            name="merged_into",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="archive.place",
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="place",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="claims",
                to="archive.place",
            ),
        ),
        migrations.AddField(
            model_name="correction",
            name="place",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="corrections", to="archive.place"
            ),
        ),
        migrations.AddField(
            model_name="historyentry",
            name="place",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="history",
                to="archive.place",
            ),
        ),
        migrations.AddIndex(
            model_name="claim",
            index=models.Index(condition=models.Q(("place__isnull", False)), fields=["place"], name="claim_place"),
        ),
        migrations.AddIndex(
            model_name="claim",
            index=models.Index(
                condition=models.Q(("link_key__isnull", False)), fields=["link_key"], name="claim_link_key"
            ),
        ),
        migrations.AddIndex(
            model_name="claim",
            index=models.Index(condition=models.Q(("field", "within")), fields=["value"], name="claim_within"),
        ),
        migrations.AddIndex(
            model_name="historyentry",
            index=models.Index(condition=models.Q(("place__isnull", False)), fields=["place"], name="history_place"),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("victim__isnull", False), ("event__isnull", True), ("place__isnull", True)),
                    models.Q(("victim__isnull", True), ("event__isnull", False), ("place__isnull", True)),
                    models.Q(("victim__isnull", True), ("event__isnull", True), ("place__isnull", False)),
                    _connector="OR",
                ),
                name="claim_has_one_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="correction",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("victim__isnull", False), ("event__isnull", True), ("place__isnull", True)),
                    models.Q(("victim__isnull", True), ("event__isnull", False), ("place__isnull", True)),
                    models.Q(("victim__isnull", True), ("event__isnull", True), ("place__isnull", False)),
                    _connector="OR",
                ),
                name="correction_has_one_subject",
            ),
        ),
        migrations.AddConstraint(
            model_name="historyentry",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("event__isnull", True), ("place__isnull", True), ("source__isnull", True)),
                    models.Q(("victim__isnull", True), ("place__isnull", True), ("source__isnull", True)),
                    models.Q(("victim__isnull", True), ("event__isnull", True), ("source__isnull", True)),
                    models.Q(("victim__isnull", True), ("event__isnull", True), ("place__isnull", True)),
                    _connector="OR",
                ),
                name="history_has_at_most_one_subject",
            ),
        ),
        migrations.AddField(
            model_name="placelink",
            name="place",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="links", to="archive.place"
            ),
        ),
        migrations.AddField(
            model_name="placelink",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="place_links", to="archive.source"
            ),
        ),
        migrations.AddIndex(
            model_name="publicplace",
            index=models.Index(fields=["sort_key", "id"], name="public_place_order"),
        ),
        migrations.AddField(
            model_name="publiccitation",
            name="place",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="cited",
                to="archive.publicplace",
            ),
        ),
        migrations.AddIndex(
            model_name="publiccitation",
            index=models.Index(
                condition=models.Q(("place__isnull", False)), fields=["place"], name="public_citation_place"
            ),
        ),
        migrations.AddIndex(
            model_name="placelabel",
            index=models.Index(condition=models.Q(("stands_alone", True)), fields=["place"], name="place_label_alone"),
        ),
        migrations.AddIndex(
            model_name="place",
            index=models.Index(
                condition=models.Q(("merged_into__isnull", False)), fields=["merged_into"], name="place_merged"
            ),
        ),
        migrations.AddConstraint(
            model_name="place",
            constraint=models.CheckConstraint(
                condition=models.Q(("state", "draft"), ("state", "published"), ("state", "withdrawn"), _connector="OR"),
                name="place_state_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="place",
            constraint=models.CheckConstraint(
                condition=models.Q(("merged_into", models.F("id")), _negated=True), name="place_not_merged_into_itself"
            ),
        ),
        migrations.AddIndex(
            model_name="placelink",
            index=models.Index(fields=["state", "source", "name_key"], name="place_link_state"),
        ),
        migrations.AddConstraint(
            model_name="placelink",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("state", "new"),
                    ("state", "proposed"),
                    ("state", "doubtful"),
                    ("state", "accepted"),
                    ("state", "refused"),
                    _connector="OR",
                ),
                name="place_link_state_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="placelink",
            constraint=models.CheckConstraint(
                condition=models.Q(("place", None), ("state", "accepted"), _negated=True),
                name="accepted_link_has_a_place",
            ),
        ),
    ]
