"""The tables and columns that release 0.1.0 lacked."""

from django.conf import settings
from django.db import migrations, models

from archive.models.columns import KeyField, new_id


class Migration(migrations.Migration):
    dependencies = [("archive", "0002_reviewed_claims_are_fixed")]

    operations = [
        # These are derived. They come back below in another shape, and the upgrade then fills them.
        migrations.DeleteModel(name="PublicPart"),
        migrations.DeleteModel(name="PublicListing"),
        migrations.DeleteModel(name="LabelSound"),
        migrations.DeleteModel(name="LabelWord"),
        migrations.DeleteModel(name="PublicSound"),
        migrations.DeleteModel(name="PublicWord"),
        migrations.CreateModel(
            name="Arrival",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=10)),
                ("record_id", KeyField(db_index=True, max_length=10)),
                ("decided", models.JSONField()),
                ("followed", models.PositiveSmallIntegerField(default=0)),
                ("batch", models.ForeignKey(on_delete=models.CASCADE, related_name="arrivals", to="archive.import")),
                (
                    "victim",
                    models.ForeignKey(null=True, on_delete=models.CASCADE, related_name="+", to="archive.victim"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CopyStatus",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, primary_key=True, serialize=False)),
                ("updater", models.CharField(blank=True, max_length=32)),
                ("began_at", models.DateTimeField()),
                ("place", models.CharField(blank=True, max_length=32)),
                ("url", models.TextField(blank=True)),
                ("abandoned", models.TextField(blank=True)),
                ("era", models.CharField(blank=True, max_length=8)),
                ("revision", models.BigIntegerField()),
                ("take_down", models.BigIntegerField()),
                ("cleared_at", models.DateTimeField()),
                ("stamp", models.CharField(blank=True, max_length=16)),
                ("sent_at", models.DateTimeField(null=True)),
                ("left_out", models.TextField(blank=True)),
                ("trouble", models.TextField(blank=True)),
                ("trouble_since", models.DateTimeField(null=True)),
                ("mailed_at", models.DateTimeField(null=True)),
            ],
            options={"constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_copy_status")]},
        ),
        migrations.CreateModel(
            name="DismissedSource",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "dismissed_by",
                    models.ForeignKey(on_delete=models.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL),
                ),
                ("source", models.ForeignKey(on_delete=models.CASCADE, related_name="+", to="archive.source")),
                (
                    "victim",
                    models.ForeignKey(db_index=False, on_delete=models.CASCADE, related_name="+", to="archive.victim"),
                ),
            ],
            options={"constraints": [models.UniqueConstraint(fields=("victim", "source"), name="dismissed_once")]},
        ),
        migrations.CreateModel(
            name="ErasureDoubt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("table", KeyField(max_length=100)),
                ("row", KeyField(max_length=64)),
                ("record_id", KeyField(blank=True, max_length=10)),
                ("digest", KeyField(db_index=True, max_length=24)),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                ("effect", models.CharField(max_length=10)),
                (
                    "tombstone",
                    models.ForeignKey(on_delete=models.CASCADE, related_name="doubts", to="archive.tombstone"),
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
                    models.ForeignKey(null=True, on_delete=models.PROTECT, related_name="+", to="archive.storedfile"),
                ),
                (
                    "added_by",
                    models.ForeignKey(on_delete=models.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL),
                ),
                ("original", models.ForeignKey(on_delete=models.PROTECT, related_name="+", to="archive.storedfile")),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False, on_delete=models.CASCADE, related_name="files", to="archive.source"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="source_file_due"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("source", "number"), name="source_file_once"),
                    models.CheckConstraint(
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
                ],
            },
        ),
        migrations.CreateModel(
            name="ImportedReference",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", KeyField(db_index=True, max_length=64)),
                ("part", KeyField(blank=True, max_length=64)),
                ("source", models.ForeignKey(on_delete=models.CASCADE, related_name="+", to="archive.source")),
            ],
        ),
        migrations.CreateModel(
            name="IndexedText",
            fields=[
                ("record_id", KeyField(max_length=10, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=10)),
                ("anchors", KeyField(db_index=True, max_length=24)),
            ],
        ),
        migrations.CreateModel(
            name="KnownName",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("spelling", models.TextField(blank=True)),
                ("state", models.CharField(max_length=10)),
                ("anchor", KeyField(blank=True, db_index=True, max_length=6)),
                ("other_anchors", models.TextField(blank=True)),
                ("ties", models.TextField(blank=True)),
                ("entered", models.BigIntegerField()),
                ("vouched", models.BooleanField()),
                ("unquoted", models.BooleanField()),
                ("discreet", models.BooleanField()),
                ("victim", models.ForeignKey(on_delete=models.CASCADE, related_name="+", to="archive.victim")),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("unquoted", True)), fields=["victim"], name="known_name_unquoted"),
                    models.Index(
                        condition=models.Q(("state", "taken-down")), fields=["victim"], name="known_name_taken_down"
                    ),
                ]
            },
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                ("id", KeyField(max_length=24, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=10)),
                ("record_id", KeyField(db_index=True, max_length=10)),
                ("field", models.CharField(blank=True, max_length=40)),
                ("part", models.CharField(max_length=40)),
                ("text", models.TextField()),
                ("digest", KeyField(db_index=True, max_length=24)),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                ("candidates", models.TextField()),
                ("meant", models.CharField(blank=True, max_length=20)),
                ("ground", KeyField(blank=True, max_length=10)),
                ("effect", models.CharField(max_length=10)),
                ("discreet", models.BooleanField()),
            ],
            options={"indexes": [models.Index(fields=["ground", "id"], name="mention_queue")]},
        ),
        migrations.CreateModel(
            name="MentionAnswer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("record_id", KeyField(blank=True, max_length=10)),
                ("digest", KeyField(db_index=True, max_length=24)),
                ("start", models.IntegerField()),
                ("end", models.IntegerField()),
                ("discreet", models.BooleanField(default=False)),
                ("ruled_out", models.TextField(blank=True)),
                ("answered_at", models.DateTimeField()),
                (
                    "answered_by",
                    models.ForeignKey(on_delete=models.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL),
                ),
                (
                    "erased",
                    models.ForeignKey(null=True, on_delete=models.CASCADE, related_name="+", to="archive.tombstone"),
                ),
                (
                    "person",
                    models.ForeignKey(null=True, on_delete=models.CASCADE, related_name="+", to="archive.victim"),
                ),
                (
                    "protected",
                    models.ForeignKey(
                        null=True, on_delete=models.CASCADE, related_name="+", to="archive.protectedname"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                ("id", KeyField(default=new_id, editable=False, max_length=10, primary_key=True, serialize=False)),
                ("kind", KeyField(max_length=10)),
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
                ]
            },
        ),
        migrations.CreateModel(
            name="PageDependency", fields=[("id", KeyField(max_length=10, primary_key=True, serialize=False))]
        ),
        migrations.CreateModel(
            name="PendingErasure",
            fields=[
                (
                    "victim",
                    models.OneToOneField(
                        on_delete=models.CASCADE,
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
                    models.ForeignKey(on_delete=models.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Place",
            fields=[
                ("id", KeyField(default=new_id, editable=False, max_length=10, primary_key=True, serialize=False)),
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
                ("made_from", KeyField(blank=True, max_length=10)),
                ("name_key", KeyField(blank=True, db_index=True, max_length=16)),
                ("entered_at", models.DateTimeField()),
                (
                    "entered_by",
                    models.ForeignKey(
                        db_index=False, on_delete=models.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        db_index=False, null=True, on_delete=models.PROTECT, related_name="+", to="archive.place"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("merged_into__isnull", False)), fields=["merged_into"], name="place_merged"
                    )
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("state", "draft"), ("state", "published"), ("state", "withdrawn"), _connector="OR"
                        ),
                        name="place_state_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("merged_into", models.F("id")), _negated=True),
                        name="place_not_merged_into_itself",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="PublicPage",
            fields=[
                ("id", KeyField(max_length=20, primary_key=True, serialize=False)),
                ("document", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="PublicPlace",
            fields=[
                ("id", KeyField(max_length=10, primary_key=True, serialize=False)),
                ("sort_key", KeyField(max_length=120)),
                ("revision", models.BigIntegerField()),
                ("name", models.TextField()),
                ("search_text", models.TextField()),
                ("parent_id", KeyField(blank=True, db_index=True, max_length=10)),
                ("around", models.TextField(blank=True)),
                ("lat", models.FloatField(null=True)),
                ("lon", models.FloatField(null=True)),
                ("in_downloads", models.BooleanField()),
                ("document", models.TextField()),
            ],
            options={"indexes": [models.Index(fields=["sort_key", "id"], name="public_place_order")]},
        ),
        migrations.CreateModel(
            name="SavedView",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                ("parameters", models.JSONField()),
                ("shared", models.BooleanField(default=False)),
                ("owner", models.ForeignKey(on_delete=models.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name="SearchedText",
            fields=[
                ("text_id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("source_id", KeyField(db_index=True, max_length=10)),
                ("digest", KeyField(max_length=24)),
            ],
        ),
        migrations.CreateModel(
            name="Selection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("chosen_at", models.DateTimeField()),
                (
                    "batch",
                    models.OneToOneField(
                        null=True, on_delete=models.CASCADE, related_name="selection", to="archive.import"
                    ),
                ),
                (
                    "chosen_by",
                    models.ForeignKey(on_delete=models.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TakeDown",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", KeyField(max_length=16, unique=True)),
                ("about", KeyField(db_index=True, max_length=80)),
                ("line", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="TakenDownName",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("spelling", models.TextField()),
                ("heading", models.BigIntegerField(db_index=True)),
                ("victim", models.ForeignKey(on_delete=models.CASCADE, related_name="+", to="archive.victim")),
            ],
        ),
        migrations.CreateModel(
            name="WithheldSetting",
            fields=[
                ("key", KeyField(max_length=40, primary_key=True, serialize=False)),
                ("text", models.TextField(blank=True)),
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
                ("id", KeyField(default=new_id, editable=False, max_length=10, primary_key=True, serialize=False)),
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
                    models.ForeignKey(on_delete=models.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL),
                ),
                (
                    "file",
                    models.ForeignKey(null=True, on_delete=models.PROTECT, related_name="+", to="archive.storedfile"),
                ),
                (
                    "source_file",
                    models.ForeignKey(on_delete=models.CASCADE, related_name="excerpts", to="archive.sourcefile"),
                ),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="excerpt_due")
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("start__lt", models.F("end"))), name="excerpt_has_length"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("consent", ""), _negated=True), models.Q(("credit", ""), _negated=True)
                        ),
                        name="excerpt_has_consent_and_credit",
                    ),
                ],
            },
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
                ("file", models.ForeignKey(on_delete=models.PROTECT, related_name="+", to="archive.storedfile")),
                (
                    "source_file",
                    models.ForeignKey(
                        db_index=False, on_delete=models.CASCADE, related_name="pages", to="archive.sourcefile"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("source_file", "number"), name="source_page_once")]
            },
        ),
        migrations.CreateModel(
            name="PagePicture",
            fields=[
                ("id", KeyField(default=new_id, editable=False, max_length=10, primary_key=True, serialize=False)),
                ("people", models.TextField(blank=True)),
                ("original", models.ForeignKey(on_delete=models.PROTECT, related_name="+", to="archive.storedfile")),
                ("page", models.ForeignKey(on_delete=models.CASCADE, related_name="pictures", to="archive.page")),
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
                ("zone", KeyField(blank=True, max_length=60)),
                ("state", KeyField(max_length=10)),
                ("entered_at", models.DateTimeField()),
                ("reviewed_at", models.DateTimeField(null=True)),
                (
                    "entered_by",
                    models.ForeignKey(
                        db_index=False, on_delete=models.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("page", models.ForeignKey(on_delete=models.CASCADE, related_name="versions", to="archive.page")),
                (
                    "reviewed_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=models.PROTECT,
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
                ]
            },
        ),
        migrations.CreateModel(
            name="PlaceLabel",
            fields=[
                (
                    "place",
                    models.OneToOneField(
                        on_delete=models.CASCADE,
                        primary_key=True,
                        related_name="label",
                        serialize=False,
                        to="archive.place",
                    ),
                ),
                ("title", models.TextField()),
                ("search_text", models.TextField()),
                ("name_key", KeyField(db_index=True, max_length=16)),
                ("within", KeyField(blank=True, db_index=True, max_length=10)),
                ("spot", KeyField(blank=True, max_length=30)),
                ("waiting", models.BooleanField()),
                ("lineage", models.TextField(blank=True)),
                ("stands_alone", models.BooleanField()),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("stands_alone", True)), fields=["place"], name="place_label_alone")
                ]
            },
        ),
        migrations.CreateModel(
            name="PlaceLink",
            fields=[
                ("key", KeyField(max_length=16, primary_key=True, serialize=False)),
                ("wording", models.TextField()),
                ("levels", KeyField(blank=True, max_length=100)),
                ("spot", KeyField(blank=True, max_length=30)),
                ("name_key", KeyField(db_index=True, max_length=16)),
                ("state", KeyField(max_length=10)),
                (
                    "place",
                    models.ForeignKey(null=True, on_delete=models.PROTECT, related_name="links", to="archive.place"),
                ),
                (
                    "source",
                    models.ForeignKey(on_delete=models.CASCADE, related_name="place_links", to="archive.source"),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["state", "source", "name_key"], name="place_link_state")],
                "constraints": [
                    models.CheckConstraint(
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
                    models.CheckConstraint(
                        condition=models.Q(("place", None), ("state", "accepted"), _negated=True),
                        name="accepted_link_has_a_place",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("asked_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "asked_by",
                    models.ForeignKey(
                        db_index=False, on_delete=models.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "assigned_to",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=models.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=models.CASCADE,
                        related_name="questions",
                        to="archive.event",
                    ),
                ),
                (
                    "place",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=models.CASCADE,
                        related_name="questions",
                        to="archive.place",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=models.CASCADE,
                        related_name="questions",
                        to="archive.source",
                    ),
                ),
                (
                    "victim",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=models.CASCADE,
                        related_name="questions",
                        to="archive.victim",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("victim__isnull", False)), fields=["victim"], name="question_victim"
                    ),
                    models.Index(condition=models.Q(("event__isnull", False)), fields=["event"], name="question_event"),
                    models.Index(condition=models.Q(("place__isnull", False)), fields=["place"], name="question_place"),
                    models.Index(
                        condition=models.Q(("source__isnull", False)), fields=["source"], name="question_source"
                    ),
                    models.Index(
                        condition=models.Q(("closed_at", None)), fields=["assigned_to", "id"], name="question_open"
                    ),
                ],
                "constraints": [
                    models.CheckConstraint(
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
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Selected",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("victim", models.ForeignKey(on_delete=models.CASCADE, related_name="+", to="archive.victim")),
                (
                    "selection",
                    models.ForeignKey(
                        db_index=False, on_delete=models.CASCADE, related_name="people", to="archive.selection"
                    ),
                ),
            ],
            options={"constraints": [models.UniqueConstraint(fields=("selection", "victim"), name="selected_once")]},
        ),
        migrations.CreateModel(
            name="PagePictureSize",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("width", models.IntegerField()),
                ("height", models.IntegerField()),
                ("file", models.ForeignKey(on_delete=models.PROTECT, related_name="+", to="archive.storedfile")),
                (
                    "picture",
                    models.ForeignKey(on_delete=models.CASCADE, related_name="sizes", to="archive.pagepicture"),
                ),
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
                (
                    "assigned_to",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=models.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(on_delete=models.CASCADE, related_name="replies", to="archive.question"),
                ),
                (
                    "written_by",
                    models.ForeignKey(
                        db_index=False, on_delete=models.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.DeleteModel(name="PublicText"),
        migrations.DeleteModel(name="GuardedName"),
        migrations.AddField("archivesettings", "backup_key", KeyField(blank=True, editable=False, max_length=100)),
        migrations.AddField(
            "archivesettings", "hidden_fields", KeyField(blank=True, db_default="", default="", max_length=1000)
        ),
        migrations.AddField(
            "archivesettings", "occasion", KeyField(blank=True, db_default="", default="", max_length=20)
        ),
        migrations.AddField(
            "archivesettings",
            "offered_languages",
            KeyField(db_default="en, es, ar", default="en, es, ar", max_length=200),
        ),
        migrations.AddField(
            "archivesettings", "versions", models.JSONField(blank=True, db_default={}, default=dict, editable=False)
        ),
        migrations.RemoveConstraint("claim", "claim_has_one_subject"),
        migrations.AddField("claim", "link_key", KeyField(max_length=16, null=True)),  # type: ignore[misc]
        migrations.AddField(
            "claim",
            "place",
            models.ForeignKey(
                db_index=False, null=True, on_delete=models.CASCADE, related_name="claims", to="archive.place"
            ),
        ),
        migrations.AddIndex(
            "claim", models.Index(condition=models.Q(("field", "incident")), fields=["value"], name="claim_incident")
        ),
        migrations.AddIndex(
            "claim", models.Index(condition=models.Q(("field", "household")), fields=["value"], name="claim_household")
        ),
        migrations.AddIndex(
            "claim", models.Index(condition=models.Q(("place__isnull", False)), fields=["place"], name="claim_place")
        ),
        migrations.AddIndex(
            "claim",
            models.Index(condition=models.Q(("link_key__isnull", False)), fields=["link_key"], name="claim_link_key"),
        ),
        migrations.AddIndex(
            "claim", models.Index(condition=models.Q(("field", "within")), fields=["value"], name="claim_within")
        ),
        migrations.AddConstraint(
            "claim",
            models.CheckConstraint(
                condition=models.Q(
                    models.Q(("victim__isnull", False), ("event__isnull", True), ("place__isnull", True)),
                    models.Q(("victim__isnull", True), ("event__isnull", False), ("place__isnull", True)),
                    models.Q(("victim__isnull", True), ("event__isnull", True), ("place__isnull", False)),
                    _connector="OR",
                ),
                name="claim_has_one_subject",
            ),
        ),
        migrations.RemoveConstraint("correction", "correction_has_one_subject"),
        migrations.AddField(
            "correction",
            "place",
            models.ForeignKey(null=True, on_delete=models.CASCADE, related_name="corrections", to="archive.place"),
        ),
        migrations.AddConstraint(
            "correction",
            models.CheckConstraint(
                condition=models.Q(
                    models.Q(("victim__isnull", False), ("event__isnull", True), ("place__isnull", True)),
                    models.Q(("victim__isnull", True), ("event__isnull", False), ("place__isnull", True)),
                    models.Q(("victim__isnull", True), ("event__isnull", True), ("place__isnull", False)),
                    _connector="OR",
                ),
                name="correction_has_one_subject",
            ),
        ),
        migrations.AddField(
            "event", "versions", models.JSONField(blank=True, db_default={}, default=dict, editable=False)
        ),
        migrations.RemoveConstraint("historyentry", "history_has_at_most_one_subject"),
        migrations.AddField(
            "historyentry",
            "place",
            models.ForeignKey(
                db_index=False, null=True, on_delete=models.CASCADE, related_name="history", to="archive.place"
            ),
        ),
        migrations.AddIndex(
            "historyentry",
            models.Index(condition=models.Q(("place__isnull", False)), fields=["place"], name="history_place"),
        ),
        migrations.AddIndex(
            "historyentry",
            models.Index(condition=models.Q(("action", "exported")), fields=["id"], name="history_export"),
        ),
        migrations.AddConstraint(
            "historyentry",
            models.CheckConstraint(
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
        migrations.AddField("import", "archive", KeyField(db_default="", max_length=64)),
        migrations.AddField("import", "asked", models.IntegerField(db_default=0)),
        migrations.AddField(
            "import",
            "kind",
            models.CharField(
                choices=[("list", "List"), ("update", "Update"), ("edit", "Edit"), ("archive", "Archive")],
                db_default="list",
                default="list",
                max_length=10,
            ),
        ),
        migrations.AddField("import", "moved_at", models.DateTimeField(blank=True, null=True)),
        migrations.AddField("import", "original", KeyField(db_default="", max_length=64)),
        migrations.AddField("import", "passed_over", models.IntegerField(db_default=0)),
        migrations.AddField(
            "import",
            "resumed_by",
            models.ForeignKey(null=True, on_delete=models.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField("importrow", "whole", models.BooleanField(db_default=True)),
        migrations.AddField(
            "letter", "language", models.CharField(blank=True, db_default="", default="", max_length=10)
        ),
        migrations.AddField(
            "notice",
            "failure",
            models.CharField(
                blank=True,
                choices=[
                    ("unreachable", "The mail server cannot be reached, or does not answer."),
                    ("no-tls", "The mail server does not offer encryption with a certificate that can be trusted."),
                    ("password", "The mail server does not accept the archive’s user and password."),
                    ("refused", "The mail server refuses the archive’s mail."),
                    ("recipient", "The mail server refuses the address."),
                ],
                db_default="",
                max_length=20,
            ),
        ),
        migrations.AddField("notice", "moderator", models.TextField(blank=True, db_default="")),
        migrations.AddField("notice", "of_the_copy", models.BooleanField(db_default=False)),
        migrations.AddField(
            "ownfield", "versions", models.JSONField(blank=True, db_default={}, default=dict, editable=False)
        ),
        migrations.RemoveConstraint("portraitimage", "portrait_image_once"),
        migrations.AddIndex("portraitimage", models.Index(fields=["victim", "original"], name="portrait_image")),
        migrations.AddField("protectedname", "waiting", models.BooleanField(db_default=False)),
        migrations.AddField(
            "publiccitation",
            "place",
            models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=models.DO_NOTHING,
                related_name="cited",
                to="archive.publicplace",
            ),
        ),
        migrations.AddIndex(
            "publiccitation",
            models.Index(condition=models.Q(("place__isnull", False)), fields=["place"], name="public_citation_place"),
        ),
        migrations.AddField("publicevent", "places", models.TextField(db_default="")),
        migrations.AddIndex(
            "publicevent",
            models.Index(
                condition=models.Q(("places", ""), _negated=True), fields=["places"], name="public_event_placed"
            ),
        ),
        migrations.RenameField("publicperson", "brief", "summary"),
        migrations.AddField("publicperson", "age", models.IntegerField(null=True)),
        migrations.AddField("publicperson", "day", models.BigIntegerField(null=True)),
        migrations.AddField("publicsource", "in_downloads", models.BooleanField(db_default=True)),
        migrations.AddField("revision", "closed", models.BooleanField(default=False)),
        migrations.AddField("revision", "era", models.CharField(default="", max_length=8)),
        migrations.AlterField(
            "sourcelink",
            "copy_failure",
            models.CharField(
                blank=True,
                choices=[
                    ("not-public", "The address is not on the public web, or leads somewhere that is not."),
                    ("unreachable", "The site could not be found or reached."),
                    ("certificate", "The site’s security certificate could not be trusted."),
                    ("too-slow", "The site took too long to answer."),
                    ("too-large", "The page is larger than the limit."),
                    ("redirects", "The address leads on to too many others."),
                    ("gone", "The site says that there is no such page, or sends readers to its front page."),
                    ("turned-away", "The site would not give us the page. It may need a subscription."),
                    ("busy", "The site is busy, and has asked us to come back later."),
                    ("broken", "The site’s answer was an error, or was cut short."),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            "sourcelink",
            "failure",
            models.CharField(
                blank=True,
                choices=[
                    ("not-public", "The address is not on the public web, or leads somewhere that is not."),
                    ("unreachable", "The site could not be found or reached."),
                    ("certificate", "The site’s security certificate could not be trusted."),
                    ("too-slow", "The site took too long to answer."),
                    ("too-large", "The page is larger than the limit."),
                    ("redirects", "The address leads on to too many others."),
                    ("gone", "The site says that there is no such page, or sends readers to its front page."),
                    ("turned-away", "The site would not give us the page. It may need a subscription."),
                    ("busy", "The site is busy, and has asked us to come back later."),
                    ("broken", "The site’s answer was an error, or was cut short."),
                ],
                max_length=20,
            ),
        ),
        migrations.AddField("sourcetext", "is_translation", models.BooleanField(default=False)),
        migrations.AddField("sourcetext", "language", models.CharField(blank=True, max_length=40)),
        migrations.AddField("sourcetext", "machine_pages", models.JSONField(blank=True, default=list)),
        migrations.AddField("sourcetext", "times", models.JSONField(blank=True, default=list)),
        migrations.AddField(
            "sourcetext",
            "source_file",
            models.ForeignKey(null=True, on_delete=models.CASCADE, related_name="texts", to="archive.sourcefile"),
        ),
        migrations.AddField(
            "tag", "versions", models.JSONField(blank=True, db_default={}, default=dict, editable=False)
        ),
        migrations.AddField("tombstone", "taken_out", models.JSONField(default=list)),
        migrations.AddField("user", "language", models.CharField(blank=True, db_default="", default="", max_length=10)),
        migrations.CreateModel(
            name="TextAnchor",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "anchors", "anchor", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("anchors", KeyField(max_length=24)),
                ("anchor", KeyField(db_index=True, max_length=6)),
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
                ("kind", KeyField(max_length=10)),
                ("key", KeyField(max_length=120)),
                ("label", KeyField(blank=True, max_length=120)),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=models.DO_NOTHING,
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
                ("event_id", KeyField(max_length=10)),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=models.DO_NOTHING,
                        related_name="parts",
                        to="archive.publicperson",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["event_id", "person"], name="public_part")],
            },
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
                ("key", KeyField(blank=True, max_length=40)),
                ("word", KeyField(max_length=40, unique=True)),
                ("code", KeyField(max_length=40)),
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
                ("term", KeyField(max_length=82)),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=models.DO_NOTHING,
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
                ("word", KeyField(max_length=40)),
                ("size", models.PositiveSmallIntegerField()),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=models.DO_NOTHING,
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
                ("key", KeyField(blank=True, max_length=40)),
                ("word", KeyField(max_length=40, unique=True)),
                ("code", KeyField(max_length=40)),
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
                ("term", KeyField(max_length=82)),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=models.DO_NOTHING,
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
                ("word", KeyField(max_length=40)),
                ("size", models.PositiveSmallIntegerField()),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=models.DO_NOTHING,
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
                ("key", KeyField(blank=True, max_length=40)),
                ("word", KeyField(max_length=40, unique=True)),
                ("code", KeyField(max_length=40)),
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
                ("word", KeyField(max_length=40)),
                (
                    "text",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=models.DO_NOTHING,
                        related_name="+",
                        to="archive.searchedtext",
                    ),
                ),
                ("place", models.PositiveSmallIntegerField(default=0)),
                ("blocks", models.TextField()),
            ],
        ),
    ]
