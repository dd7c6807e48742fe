import django.contrib.auth.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
import taggit.managers
from django.conf import settings
from django.db import migrations, models

import archive.models.columns


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "username",
                    models.CharField(
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=150, verbose_name="name")),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("contributor", "Contributor"),
                            ("reviewer", "Reviewer"),
                            ("administrator", "Administrator"),
                        ],
                        default="contributor",
                        max_length=20,
                        verbose_name="role",
                    ),
                ),
                ("sees_confidential", models.BooleanField(default=False, verbose_name="may see confidential sources")),
                ("is_active", models.BooleanField(default=True, verbose_name="active")),
                ("is_operator", models.BooleanField(default=False, editable=False)),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("session_number", models.PositiveIntegerField(default=0, editable=False)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("role", "contributor"), ("role", "reviewer"), ("role", "administrator"), _connector="OR"
                        ),
                        name="user_role_known",
                    ),
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("username"), name="user_name_unique_in_any_case"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("is_operator", True)), fields=("is_operator",), name="one_operator"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="AccountLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "made_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "account",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("resets_authenticator", models.BooleanField(default=False)),
                ("invitee", models.CharField(blank=True, max_length=150)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("contributor", "Contributor"),
                            ("reviewer", "Reviewer"),
                            ("administrator", "Administrator"),
                        ],
                        default="contributor",
                        max_length=20,
                    ),
                ),
                ("sees_confidential", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("role", "contributor"), ("role", "reviewer"), ("role", "administrator"), _connector="OR"
                        ),
                        name="link_role_known",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="StoredFile",
            fields=[
                ("sha256", archive.models.columns.KeyField(max_length=64, primary_key=True, serialize=False)),
                ("size", models.BigIntegerField()),
                (
                    "added_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("added_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="ArchiveSettings",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ("name", models.CharField(default="Memorial", max_length=120, verbose_name="name of the memorial")),
                ("introduction", models.TextField(blank=True, max_length=2000, verbose_name="introduction")),
                ("method", models.TextField(blank=True, max_length=20000, verbose_name="how you work")),
                (
                    "inclusion_rule",
                    models.TextField(blank=True, max_length=5000, verbose_name="who is remembered here"),
                ),
                ("support", models.TextField(blank=True, max_length=5000, verbose_name="where to find support")),
                ("contact", models.CharField(blank=True, max_length=300, verbose_name="how to reach the moderators")),
                ("licence", models.CharField(blank=True, max_length=20, verbose_name="licence")),
                ("terms", models.TextField(blank=True, max_length=2000, verbose_name="terms of reuse")),
                ("accent", models.CharField(blank=True, max_length=7, verbose_name="accent colour")),
                (
                    "logo",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="archive.storedfile",
                    ),
                ),
                ("languages", models.CharField(default="en", max_length=200, verbose_name="languages")),
                ("waiting_days", models.PositiveSmallIntegerField(default=14, verbose_name="waiting period, in days")),
                (
                    "second_review",
                    models.BooleanField(default=False, verbose_name="every fact needs a second person's review"),
                ),
                (
                    "two_factor_required",
                    models.BooleanField(default=False, verbose_name="everyone must use two-factor sign-in"),
                ),
                ("letters_closed", models.BooleanField(default=False)),
                (
                    "folded_words",
                    models.TextField(blank=True, max_length=20000, verbose_name="words that fold a letter away"),
                ),
                (
                    "sender_days",
                    models.PositiveSmallIntegerField(
                        default=90, verbose_name="days for which a sender’s details are kept"
                    ),
                ),
                (
                    "notices_to",
                    models.CharField(blank=True, max_length=1000, verbose_name="who is told of new letters by mail"),
                ),
                ("invented", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_settings_row"),
                    models.CheckConstraint(
                        condition=models.Q(("waiting_days__lte", 3650)), name="wait_within_ten_years"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Source",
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
                    "kind",
                    models.CharField(
                        choices=[
                            ("news", "News report"),
                            ("official", "Official record"),
                            ("testimony", "Testimony"),
                            ("family", "Family statement"),
                            ("list", "List"),
                            ("book", "Book"),
                            ("photograph", "Photograph"),
                            ("personal", "Personal knowledge"),
                            ("other", "Document"),
                        ],
                        default="other",
                        max_length=20,
                        verbose_name="kind",
                    ),
                ),
                ("title", models.CharField(max_length=500, verbose_name="title")),
                ("author", models.CharField(blank=True, max_length=300, verbose_name="author")),
                ("publisher", models.CharField(blank=True, max_length=300, verbose_name="publisher")),
                ("date", models.CharField(blank=True, max_length=40, verbose_name="date")),
                ("url", models.CharField(blank=True, max_length=2000, verbose_name="web address")),
                (
                    "derives_from",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="derived",
                        to="archive.source",
                    ),
                ),
                ("confidential", models.BooleanField(default=False, verbose_name="confidential")),
                (
                    "cleared_file",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="archive.storedfile",
                    ),
                ),
                ("retracted_at", models.DateTimeField(blank=True, null=True)),
                ("note", models.TextField(blank=True, verbose_name="private note")),
                ("search_text", models.TextField(blank=True, editable=False)),
                (
                    "entered_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("entered_at", models.DateTimeField()),
            ],
            options={
                "indexes": [
                    models.Index(fields=["title"], name="source_title"),
                    models.Index(fields=["-entered_at", "id"], name="source_latest"),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("kind", "news"),
                            ("kind", "official"),
                            ("kind", "testimony"),
                            ("kind", "family"),
                            ("kind", "list"),
                            ("kind", "book"),
                            ("kind", "photograph"),
                            ("kind", "personal"),
                            ("kind", "other"),
                            _connector="OR",
                        ),
                        name="source_kind_known",
                    ),
                    models.CheckConstraint(condition=models.Q(("title", ""), _negated=True), name="source_has_title"),
                    models.CheckConstraint(
                        condition=models.Q(("derives_from", models.F("id")), _negated=True),
                        name="source_not_from_itself",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="imports", to="archive.source"
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("started_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "file",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="imports",
                        to="archive.storedfile",
                    ),
                ),
                ("file_name", models.CharField(default="", max_length=255)),
                ("sheet", models.TextField(default="")),
                ("request", models.TextField(default="")),
                ("mapping", models.TextField(default="{}")),
                ("headers", models.CharField(default="", max_length=64)),
                ("notices", models.JSONField(default=list)),
                ("total", models.IntegerField(default=0)),
                ("done", models.IntegerField(default=0)),
                ("order_key", models.CharField(default="", max_length=32)),
                ("absent", models.IntegerField(default=0)),
                ("results", models.JSONField(default=dict)),
                ("in_background", models.BooleanField(default=False)),
                ("stopped_because", models.TextField(default="")),
                (
                    "undone_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("undone_at", models.DateTimeField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="BulkReview",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("publishing", models.BooleanField()),
                ("basis", models.CharField(blank=True, max_length=20)),
                ("wait_passed", models.BooleanField(default=False)),
                ("last_claim", models.BigIntegerField()),
                ("last_entry", models.BigIntegerField()),
                (
                    "source",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="archive.source",
                    ),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.import"
                    ),
                ),
                (
                    "reviewer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("total", models.PositiveIntegerField(default=0)),
                ("done", models.PositiveIntegerField(default=0)),
                ("changed", models.PositiveIntegerField(default=0)),
                ("confirmed_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Victim",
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
                (
                    "basis",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("family-request", "The family asked"),
                            ("family-agreed", "The family agreed"),
                            ("kin-told", "Next of kin were told"),
                            ("official-release", "The name was officially released"),
                            ("public-record", "It is an established public record"),
                            ("no-family-found", "No family could be found"),
                        ],
                        max_length=20,
                    ),
                ),
                ("consented", models.BooleanField(default=False)),
                ("wait_passed", models.BooleanField(default=False)),
                ("lookalike_cleared", models.BooleanField(db_default=False)),
                ("letters_closed", models.BooleanField(db_default=False)),
                (
                    "entered_by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("entered_at", models.DateTimeField()),
                ("first_published_at", models.DateTimeField(blank=True, null=True)),
                ("stale", models.BooleanField(default=False)),
            ],
            options={
                "indexes": [models.Index(condition=models.Q(("stale", True)), fields=["id"], name="victim_stale")],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("state", "draft"), ("state", "published"), ("state", "withdrawn"), _connector="OR"
                        ),
                        name="victim_state_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("basis", ""),
                            ("basis", "family-request"),
                            ("basis", "family-agreed"),
                            ("basis", "kin-told"),
                            ("basis", "official-release"),
                            ("basis", "public-record"),
                            ("basis", "no-family-found"),
                            _connector="OR",
                        ),
                        name="victim_basis_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("state", "published"), _negated=True),
                            models.Q(models.Q(("basis", ""), _negated=True), ("first_published_at__isnull", False)),
                            _connector="OR",
                        ),
                        name="published_victim_has_basis",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="BulkItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "review",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="archive.bulkreview",
                    ),
                ),
                (
                    "victim",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.victim"
                    ),
                ),
                ("held_because", models.TextField(blank=True)),
            ],
            options={
                "indexes": [models.Index(fields=["review", "held_because", "victim"], name="bulk_item_order")],
            },
        ),
        migrations.CreateModel(
            name="Event",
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
                ("title", models.CharField(max_length=300, verbose_name="title")),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="parts",
                        to="archive.event",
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
                ("leading_scope", models.TextField(blank=True)),
                ("attributes_responsibility", models.BooleanField(default=False)),
                ("letters_closed", models.BooleanField(default=False)),
                ("search_text", models.TextField(blank=True, editable=False)),
                (
                    "entered_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("entered_at", models.DateTimeField()),
            ],
            options={
                "indexes": [models.Index(fields=["-entered_at", "id"], name="event_latest")],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("state", "draft"), ("state", "published"), ("state", "withdrawn"), _connector="OR"
                        ),
                        name="event_state_known",
                    ),
                    models.CheckConstraint(condition=models.Q(("title", ""), _negated=True), name="event_has_title"),
                    models.CheckConstraint(
                        condition=models.Q(("parent", models.F("id")), _negated=True), name="event_not_part_of_itself"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                ("id", archive.models.columns.RowNumberField(primary_key=True, serialize=False)),
                (
                    "victim",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claims",
                        to="archive.victim",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claims",
                        to="archive.event",
                    ),
                ),
                ("field", models.CharField(max_length=40)),
                ("value", models.TextField(blank=True)),
                ("detail", models.TextField(blank=True)),
                ("lowest", models.BigIntegerField(null=True)),
                ("highest", models.BigIntegerField(null=True)),
                (
                    "linked_event",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links",
                        to="archive.event",
                    ),
                ),
                ("wording", models.TextField(blank=True)),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="claims",
                        to="archive.source",
                    ),
                ),
                ("locator", models.CharField(blank=True, max_length=300)),
                ("quotation", models.CharField(blank=True, max_length=600)),
                ("attributed_to", models.CharField(blank=True, max_length=300)),
                ("inferred", models.BooleanField(default=False)),
                ("state", models.CharField(default="proposed", max_length=10)),
                ("shown", models.BooleanField(null=True)),
                ("quotation_private", models.BooleanField(db_default=False)),
                ("position", models.BigIntegerField()),
                (
                    "corrects",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="corrections",
                        to="archive.claim",
                    ),
                ),
                (
                    "superseded_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="archive.claim",
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                (
                    "batch",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="claims",
                        to="archive.import",
                    ),
                ),
                (
                    "entered_by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("entered_at", models.DateTimeField()),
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
                ("reviewed_at", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("state", "proposed")), fields=["source", "batch"], name="claim_waiting"
                    ),
                    models.Index(condition=models.Q(("field", "relative")), fields=["value"], name="claim_relative"),
                    models.Index(fields=["source", "id"], name="claim_source"),
                    models.Index(condition=models.Q(("event__isnull", False)), fields=["event"], name="claim_event"),
                    models.Index(
                        condition=models.Q(("linked_event__isnull", False)),
                        fields=["linked_event", "victim", "state"],
                        name="claim_linked_event",
                    ),
                    models.Index(
                        condition=models.Q(("corrects__isnull", False)), fields=["corrects"], name="claim_corrects"
                    ),
                    models.Index(
                        condition=models.Q(("superseded_by__isnull", False)),
                        fields=["superseded_by"],
                        name="claim_superseded_by",
                    ),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("state", "proposed"),
                            ("state", "accepted"),
                            ("state", "disputed"),
                            ("state", "superseded"),
                            ("state", "rejected"),
                            _connector="OR",
                        ),
                        name="claim_state_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("event__isnull", True), ("victim__isnull", False)),
                            models.Q(("event__isnull", False), ("victim__isnull", True)),
                            _connector="OR",
                        ),
                        name="claim_has_one_subject",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("field", ""), _negated=True),
                            models.Q(("detail", ""), ("value", ""), _negated=True),
                        ),
                        name="claim_says_something",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("lowest__lte", models.F("highest"))), name="claim_bounds_in_order"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("field", "toll"), _negated=True),
                            models.Q(("event__isnull", False), ("lowest__gte", 0), ("lowest__isnull", False)),
                            _connector="OR",
                        ),
                        name="toll_counts_an_event",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(
                                ("field__in", ["event", "related"]),
                                ("linked_event", models.F("value")),
                                ("linked_event__isnull", False),
                            ),
                            models.Q(
                                models.Q(("field__in", ["event", "related"]), _negated=True),
                                ("linked_event__isnull", True),
                            ),
                            _connector="OR",
                        ),
                        name="claim_link_matches_value",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(
                                ("reviewed_at__isnull", True), ("reviewed_by__isnull", True), ("state", "proposed")
                            ),
                            models.Q(
                                models.Q(("state", "proposed"), _negated=True),
                                ("reviewed_at__isnull", False),
                                ("reviewed_by__isnull", False),
                            ),
                            _connector="OR",
                        ),
                        name="reviewed_claim_has_reviewer",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("state", "superseded"), ("superseded_by__isnull", False)),
                            models.Q(models.Q(("state", "superseded"), _negated=True), ("superseded_by__isnull", True)),
                            _connector="OR",
                        ),
                        name="superseded_claim_has_successor",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("superseded_by", models.F("id")), _negated=True),
                        name="claim_not_its_own_successor",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("corrects__isnull", True), models.Q(("reason", ""), _negated=True), _connector="OR"
                        ),
                        name="correction_has_reason",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "victim",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="corrections",
                        to="archive.victim",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="corrections",
                        to="archive.event",
                    ),
                ),
                ("field", models.CharField(max_length=40)),
                (
                    "settled",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.claim"
                    ),
                ),
                ("text", models.TextField()),
                (
                    "written_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("written_at", models.DateTimeField()),
                ("removed_at", models.DateTimeField(null=True)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("event__isnull", False), ("victim", None)),
                            models.Q(("event", None), ("victim__isnull", False)),
                            _connector="OR",
                        ),
                        name="correction_has_one_subject",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("text", ""), _negated=True), name="correction_says_something"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="FamilyContact",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "victim",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="contacts", to="archive.victim"
                    ),
                ),
                ("name", models.CharField(max_length=300)),
                ("relation", models.CharField(max_length=300)),
                ("reach", models.CharField(blank=True, max_length=500)),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("claimed", "Not yet confirmed"),
                            ("confirmed", "Confirmed"),
                            ("rejected", "Not who they said"),
                        ],
                        default="claimed",
                        max_length=10,
                    ),
                ),
                ("grounds", models.TextField(blank=True)),
                (
                    "decided_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("added_at", models.DateTimeField()),
                ("link_digest", archive.models.columns.KeyField(blank=True, db_index=True, max_length=64)),
                ("link_expires_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("standing", "claimed"),
                            ("standing", "confirmed"),
                            ("standing", "rejected"),
                            _connector="OR",
                        ),
                        name="contact_standing_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("standing", "claimed"),
                            models.Q(models.Q(("grounds", ""), _negated=True), ("decided_by__isnull", False)),
                            _connector="OR",
                        ),
                        name="decided_contact_has_grounds",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("link_digest", ""),
                            models.Q(("link_expires_at__isnull", False), ("standing", "confirmed")),
                            _connector="OR",
                        ),
                        name="only_confirmed_contact_has_link",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Gone",
            fields=[
                ("id", archive.models.columns.KeyField(max_length=10, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=10)),
                ("revision", models.BigIntegerField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="GuardedName",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "victim",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.victim"
                    ),
                ),
                ("spelling", models.TextField()),
                ("spared", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="HistoryEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField()),
                (
                    "actor",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("action", models.CharField(max_length=30)),
                (
                    "victim",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="history",
                        to="archive.victim",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="history",
                        to="archive.event",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="history",
                        to="archive.source",
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("detail", models.JSONField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("event__isnull", False)), fields=["event"], name="history_event"),
                    models.Index(
                        condition=models.Q(("source__isnull", False)), fields=["source"], name="history_source"
                    ),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("event", None), ("victim", None)),
                            models.Q(("source", None), ("victim", None)),
                            models.Q(("event", None), ("source", None)),
                            _connector="OR",
                        ),
                        name="history_has_at_most_one_subject",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Hold",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "victim",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="holds", to="archive.victim"
                    ),
                ),
                ("reason", models.TextField()),
                (
                    "placed_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("placed_at", models.DateTimeField()),
                ("lifted_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("reason", ""), _negated=True), name="hold_has_reason")
                ],
            },
        ),
        migrations.CreateModel(
            name="ImportProblem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "batch",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="problems",
                        to="archive.import",
                    ),
                ),
                (
                    "victim",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="import_problems",
                        to="archive.victim",
                    ),
                ),
                ("row", models.IntegerField()),
                ("column", models.TextField(blank=True)),
                ("value", models.TextField(blank=True)),
                ("message", models.TextField()),
            ],
            options={"indexes": [models.Index(fields=["batch", "row", "id"], name="import_problem_order")]},
        ),
        migrations.CreateModel(
            name="ImportRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rows", to="archive.import"
                    ),
                ),
                ("number", models.IntegerField()),
                (
                    "victim",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="import_rows", to="archive.victim"
                    ),
                ),
                ("part", models.IntegerField(default=0)),
                ("result", models.CharField(max_length=10)),
                ("ref", models.TextField(blank=True)),
                ("digest", archive.models.columns.KeyField(max_length=32)),
                ("kept_because", models.CharField(blank=True, max_length=20)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("result", "created"), ("result", "updated"), ("result", "unchanged"), _connector="OR"
                        ),
                        name="import_row_result_known",
                    ),
                    models.UniqueConstraint(fields=("batch", "number", "part"), name="row_imported_once"),
                ],
            },
        ),
        migrations.CreateModel(
            name="LabelSound",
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
                "indexes": [models.Index(fields=["key", "word", "sketch", "people"], name="label_sound")],
            },
        ),
        migrations.CreateModel(
            name="PersonLabel",
            fields=[
                (
                    "victim",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="label",
                        serialize=False,
                        to="archive.victim",
                    ),
                ),
                ("name", models.TextField(blank=True)),
                ("sort_key", archive.models.columns.KeyField(max_length=120)),
                ("people", models.BigIntegerField(default=1)),
                ("born", models.TextField(blank=True)),
                ("died", models.TextField(blank=True)),
                ("age", models.TextField(blank=True)),
                ("outcome", models.TextField(blank=True)),
                (
                    "event",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="archive.event",
                    ),
                ),
                ("state", models.CharField(default="draft", max_length=10)),
                ("waiting", models.BooleanField()),
                ("conflict", models.BooleanField()),
                ("ready", models.BooleanField()),
                ("unseen", models.BooleanField(default=False)),
                ("profile", models.TextField(blank=True)),
                ("compared", models.BooleanField(default=True)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["sort_key", "victim"], name="label_order"),
                    models.Index(fields=["state", "sort_key", "victim"], name="label_state"),
                    models.Index(condition=models.Q(("compared", False)), fields=["victim"], name="label_to_compare"),
                    models.Index(
                        condition=models.Q(("waiting", True)), fields=["sort_key", "victim"], name="label_waiting"
                    ),
                    models.Index(
                        condition=models.Q(("conflict", True)), fields=["sort_key", "victim"], name="label_conflict"
                    ),
                    models.Index(
                        condition=models.Q(("ready", True)), fields=["sort_key", "victim"], name="label_ready"
                    ),
                    models.Index(
                        condition=models.Q(("unseen", True)), fields=["sort_key", "victim"], name="label_unseen"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="LabelWord",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("word", archive.models.columns.KeyField(max_length=40)),
                ("place", models.PositiveSmallIntegerField(default=0)),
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
                    models.Index(fields=["word", "place", "person"], name="label_word"),
                    models.Index(fields=["person", "word", "place"], name="label_word_person"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Letter",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("correction", "A correction"),
                            ("memory", "A memory"),
                            ("name", "A name to add"),
                            ("removal", "A request to remove"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "victim",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="letters",
                        to="archive.victim",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="archive.event"
                    ),
                ),
                (
                    "contact",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="letters",
                        to="archive.familycontact",
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("signature", models.CharField(blank=True, max_length=300)),
                (
                    "file",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="letters",
                        to="archive.storedfile",
                    ),
                ),
                ("file_type", models.CharField(blank=True, max_length=10)),
                ("sender", models.CharField(blank=True, max_length=300)),
                ("reach", models.CharField(blank=True, max_length=300)),
                ("receipt_digest", archive.models.columns.KeyField(max_length=64, unique=True)),
                ("received_at", models.DateTimeField()),
                ("folded", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("acted-on", "Acted on"),
                            ("declined", "Answered, with nothing changed"),
                            ("dismissed", "Dismissed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("answer", models.TextField(blank=True)),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="letters",
                        to="archive.source",
                    ),
                ),
                (
                    "decided_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("decided_at", models.DateTimeField(null=True)),
                ("purged", models.BooleanField(default=False)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["state", "folded", "id"], name="letter_queue"),
                    models.Index(condition=models.Q(("purged", False)), fields=["decided_at"], name="letter_to_purge"),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("kind", "correction"),
                            ("kind", "memory"),
                            ("kind", "name"),
                            ("kind", "removal"),
                            _connector="OR",
                        ),
                        name="letter_kind_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("state", "waiting"),
                            ("state", "acted-on"),
                            ("state", "declined"),
                            ("state", "dismissed"),
                            _connector="OR",
                        ),
                        name="letter_state_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("decided_at", None), ("state", "waiting")),
                            models.Q(models.Q(("state", "waiting"), _negated=True), ("decided_at__isnull", False)),
                            _connector="OR",
                        ),
                        name="decided_letter_has_a_time",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Merge",
            fields=[
                (
                    "victim",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="merge",
                        serialize=False,
                        to="archive.victim",
                    ),
                ),
                (
                    "into",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.victim"
                    ),
                ),
                (
                    "head",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.victim"
                    ),
                ),
                (
                    "merged_by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("merged_at", models.DateTimeField()),
                ("last_entry", models.BigIntegerField()),
                ("confirmed_at", models.DateTimeField(null=True)),
                (
                    "undone_by",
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
                "indexes": [
                    models.Index(
                        condition=models.Q(("undone_by__isnull", False)), fields=["undone_by"], name="merge_to_undo"
                    )
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("victim", models.F("into")), _negated=True),
                            models.Q(("victim", models.F("head")), _negated=True),
                        ),
                        name="merge_joins_two",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "letter",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.letter"
                    ),
                ),
                ("urgent", models.BooleanField(default=False)),
                ("due_at", models.DateTimeField()),
                ("tries", models.PositiveSmallIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="OwnField",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.SlugField(max_length=40, unique=True)),
                ("label", models.CharField(max_length=80, verbose_name="label")),
                (
                    "type",
                    models.CharField(
                        choices=[("line", "A few words"), ("paragraph", "A paragraph"), ("date", "A date")],
                        default="line",
                        max_length=20,
                        verbose_name="what it holds",
                    ),
                ),
                ("many", models.BooleanField(default=False, verbose_name="a person can have several")),
                ("public", models.BooleanField(default=False, verbose_name="shown on public pages")),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("type", "line"), ("type", "paragraph"), ("type", "date"), _connector="OR"),
                        name="own_field_type_known",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Pair",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "a",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="archive.victim",
                    ),
                ),
                (
                    "b",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="archive.victim"
                    ),
                ),
                ("score", models.FloatField()),
                ("reasons", models.TextField()),
                ("decision", models.CharField(blank=True, max_length=10)),
                (
                    "decided_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("decided_at", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [models.Index(fields=["decision", "-score", "id"], name="pair_order")],
                "constraints": [
                    models.UniqueConstraint(fields=("a", "b"), name="pair_once"),
                    models.CheckConstraint(condition=models.Q(("a__lt", models.F("b"))), name="pair_in_order"),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("decision", ""),
                            ("decision", "same"),
                            ("decision", "different"),
                            ("decision", "unsure"),
                            ("decision", "confirmed"),
                            _connector="OR",
                        ),
                        name="pair_decision_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("decision", ""),
                            models.Q(("decided_at__isnull", False), ("decided_by__isnull", False)),
                            _connector="OR",
                        ),
                        name="decided_pair_has_reviewer",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="PortraitImage",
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
                    "victim",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="images",
                        to="archive.victim",
                    ),
                ),
                (
                    "original",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="archive.storedfile"
                    ),
                ),
                ("extension", models.CharField(max_length=10)),
                ("consent", models.BooleanField(null=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("victim", "original"), name="portrait_image_once")],
            },
        ),
        migrations.CreateModel(
            name="PortraitSize",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "image",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sizes",
                        to="archive.portraitimage",
                    ),
                ),
                ("width", models.IntegerField()),
                ("height", models.IntegerField()),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="archive.storedfile"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("image", "width"), name="portrait_size_once")],
            },
        ),
        migrations.CreateModel(
            name="ProtectedName",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="protected_names", to="archive.event"
                    ),
                ),
                ("spelling", models.CharField(max_length=300)),
                ("attributed", models.BooleanField(default=False)),
                (
                    "added_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("added_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("spelling", ""), _negated=True), name="protected_name_is_spelled"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="PublicPerson",
            fields=[
                ("id", archive.models.columns.KeyField(max_length=10, primary_key=True, serialize=False)),
                ("sort_key", archive.models.columns.KeyField(max_length=120)),
                ("revision", models.BigIntegerField()),
                ("named", models.BooleanField()),
                ("people", models.BigIntegerField(default=1)),
                ("outcome", models.CharField(blank=True, max_length=20)),
                ("year", models.BigIntegerField(null=True)),
                ("anniversary", models.SmallIntegerField(null=True)),
                ("age_group", archive.models.columns.KeyField(blank=True, max_length=10)),
                ("withheld", models.BooleanField(default=False)),
                ("in_downloads", models.BooleanField(default=True)),
                ("for_search_engines", models.BooleanField(default=True)),
                ("stale", models.BooleanField(default=False)),
                ("brief", models.TextField()),
                ("document", models.TextField()),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("stale", True)), fields=["id"], name="public_person_stale"),
                    models.Index(fields=["revision", "id"], name="public_person_changes"),
                    models.Index(fields=["age_group"], name="public_person_age"),
                    models.Index(
                        fields=[
                            "year",
                            "age_group",
                            "outcome",
                            "named",
                            "withheld",
                            "in_downloads",
                            "stale",
                            "people",
                            "id",
                        ],
                        name="public_person_totals",
                    ),
                    models.Index(
                        condition=models.Q(("anniversary__isnull", False)),
                        fields=["anniversary"],
                        name="public_person_anniversary",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="PublicEvent",
            fields=[
                ("id", archive.models.columns.KeyField(max_length=10, primary_key=True, serialize=False)),
                ("sort_key", archive.models.columns.KeyField(max_length=120)),
                ("revision", models.BigIntegerField()),
                ("parent_id", archive.models.columns.KeyField(blank=True, db_index=True, max_length=10)),
                ("search_text", models.TextField()),
                ("document", models.TextField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PublicCitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source_id", archive.models.columns.KeyField(max_length=10)),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="cited",
                        to="archive.publicperson",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="cited",
                        to="archive.publicevent",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["source_id", "person"], name="public_citation"),
                    models.Index(
                        condition=models.Q(("event__isnull", False)), fields=["event"], name="public_citation_event"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="PublicCorrection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=10)),
                ("record_id", archive.models.columns.KeyField(db_index=True, max_length=10)),
                ("day", archive.models.columns.KeyField(db_index=True, max_length=10)),
                ("place", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="PublicListing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="archive.publicperson",
                    ),
                ),
                ("kind", archive.models.columns.KeyField(max_length=10)),
                ("key", archive.models.columns.KeyField(max_length=120)),
                ("label", archive.models.columns.KeyField(blank=True, max_length=120)),
            ],
            options={
                "indexes": [models.Index(fields=["kind", "key", "label", "person"], name="public_listing")],
            },
        ),
        migrations.CreateModel(
            name="PublicPart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="parts",
                        to="archive.publicperson",
                    ),
                ),
                ("event_id", archive.models.columns.KeyField(max_length=10)),
            ],
            options={
                "indexes": [models.Index(fields=["event_id", "person"], name="public_part")],
            },
        ),
        migrations.CreateModel(
            name="PublicSound",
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
                "indexes": [models.Index(fields=["key", "word", "sketch", "people"], name="public_sound")],
            },
        ),
        migrations.CreateModel(
            name="PublicSource",
            fields=[
                ("id", archive.models.columns.KeyField(max_length=10, primary_key=True, serialize=False)),
                ("sort_key", archive.models.columns.KeyField(max_length=120)),
                ("revision", models.BigIntegerField()),
                ("document", models.TextField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PublicText",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=10)),
                ("record_id", archive.models.columns.KeyField(db_index=True, max_length=10)),
                ("letters", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="PublicWord",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("word", archive.models.columns.KeyField(max_length=40)),
                ("place", models.PositiveSmallIntegerField(default=0)),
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
                    models.Index(fields=["word", "place", "person"], name="public_word"),
                    models.Index(fields=["person", "word", "place"], name="public_word_person"),
                ],
            },
        ),
        migrations.CreateModel(
            name="RecoveryCode",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="PublicGroup",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", archive.models.columns.KeyField(max_length=10)),
                ("key", archive.models.columns.KeyField(blank=True, max_length=120)),
                ("records", models.BigIntegerField()),
                ("label", archive.models.columns.KeyField(blank=True, max_length=120)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("kind", "key", "label"), name="one_public_group")],
            },
        ),
        migrations.CreateModel(
            name="PublicTally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", archive.models.columns.KeyField(max_length=10)),
                ("key", archive.models.columns.KeyField(blank=True, max_length=120)),
                ("records", models.BigIntegerField()),
                ("cell", archive.models.columns.KeyField(max_length=100)),
                ("people", models.BigIntegerField()),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("kind", "key", "cell"), name="one_public_tally")],
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, primary_key=True, serialize=False)),
                ("written", models.BigIntegerField(default=0)),
                ("public", models.BigIntegerField(default=0)),
                ("stamp", models.CharField(default="", max_length=16)),
                ("last_claim", models.BigIntegerField(default=0)),
                ("earlier", models.TextField(default="")),
            ],
            options={
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_revision")],
            },
        ),
        migrations.CreateModel(
            name="Sending",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("who", archive.models.columns.KeyField(max_length=64)),
                ("size", models.BigIntegerField()),
                ("at", models.DateTimeField(db_index=True)),
            ],
            options={
                "indexes": [models.Index(fields=["who", "at"], name="sending_who")],
            },
        ),
        migrations.CreateModel(
            name="SourceLink",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="link",
                        serialize=False,
                        to="archive.source",
                    ),
                ),
                ("due_at", models.DateTimeField(db_index=True)),
                (
                    "copy_wanted_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                (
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
                            ("broken", "The site’s answer was an error, or was cut short."),
                        ],
                        max_length=20,
                    ),
                ),
                ("checked_at", models.DateTimeField(null=True)),
                (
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
                            ("broken", "The site’s answer was an error, or was cut short."),
                        ],
                        max_length=20,
                    ),
                ),
                ("missing_since", models.DateTimeField(null=True)),
                ("dead", models.BooleanField(default=False)),
                ("decided", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="SourceText",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="texts", to="archive.source"
                    ),
                ),
                (
                    "file",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="source_texts",
                        to="archive.storedfile",
                    ),
                ),
                ("file_name", models.CharField(blank=True, max_length=255)),
                ("origin", models.CharField(blank=True, max_length=2000)),
                ("captured", models.BooleanField(default=False)),
                ("offers", models.JSONField(blank=True, default=dict)),
                ("answered", models.BooleanField(default=False)),
                (
                    "added_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("added_at", models.DateTimeField()),
                ("text", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, unique=True, verbose_name="name")),
                ("slug", models.SlugField(allow_unicode=True, max_length=100, unique=True, verbose_name="slug")),
                ("public", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TaggedEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "tag",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tagged_events", to="archive.tag"
                    ),
                ),
                (
                    "content_object",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="archive.event"),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("content_object", "tag"), name="event_tagged_once")],
            },
        ),
        migrations.CreateModel(
            name="TaggedVictim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "tag",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tagged_victims", to="archive.tag"
                    ),
                ),
                (
                    "content_object",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="archive.victim"),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("content_object", "tag"), name="victim_tagged_once")],
            },
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("id", archive.models.columns.KeyField(max_length=10, primary_key=True, serialize=False)),
                ("key", models.CharField(max_length=64)),
                ("reason", models.TextField()),
                (
                    "erased_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("erased_at", models.DateTimeField()),
                ("files_left", models.JSONField(default=list)),
                ("compacted", models.BooleanField(default=False)),
                ("wiped", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="TombstoneHash",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "tombstone",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="hashes", to="archive.tombstone"
                    ),
                ),
                ("digest", archive.models.columns.KeyField(db_index=True, max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Upkeep",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "chore",
                    models.CharField(
                        choices=[
                            ("backup", "Backup"),
                            ("verification", "Verification"),
                            ("restore", "Restore"),
                            ("static-copy", "Static Copy"),
                        ],
                        max_length=20,
                    ),
                ),
                ("at", models.DateTimeField()),
                (
                    "by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("problems", models.PositiveIntegerField(default=0)),
                ("revision", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="uploads", to="archive.storedfile"
                    ),
                ),
                ("file_name", models.CharField(max_length=255)),
                ("request", models.TextField()),
                (
                    "added_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("added_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Wish",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "contact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="wishes", to="archive.familycontact"
                    ),
                ),
                ("matter", models.CharField(max_length=20)),
                ("show", models.BooleanField()),
                ("name", models.CharField(blank=True, max_length=300)),
                ("state", models.CharField(max_length=10)),
                ("effects", models.JSONField(default=dict)),
                ("made_at", models.DateTimeField()),
            ],
            options={
                "indexes": [models.Index(condition=models.Q(("state", "waiting")), fields=["id"], name="wish_waiting")],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("matter", "page"),
                            ("matter", "name"),
                            ("matter", "other-names"),
                            ("matter", "portrait"),
                            ("matter", "story"),
                            ("matter", "circumstances"),
                            ("matter", "born"),
                            ("matter", "tributes"),
                            ("matter", "search-engines"),
                            ("matter", "downloads"),
                            _connector="OR",
                        ),
                        name="wish_matter_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("state", "in-force"),
                            ("state", "waiting"),
                            ("state", "declined"),
                            ("state", "replaced"),
                            _connector="OR",
                        ),
                        name="wish_state_known",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("show", True), models.Q(("state", "waiting"), _negated=True), _connector="OR"
                        ),
                        name="wish_for_less_never_waits",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("state__in", ["in-force", "waiting"])),
                        fields=("contact", "matter", "state"),
                        name="one_wish_on_each_matter",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="WrongTries",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("who", models.CharField(max_length=64)),
                ("door", models.CharField(max_length=50)),
                ("count", models.PositiveIntegerField(default=0)),
                ("next_try_at", models.DateTimeField(db_index=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("who", "door"), name="one_count_for_each_door")],
            },
        ),
        migrations.AddField(
            model_name="victim",
            name="tags",
            field=taggit.managers.TaggableManager(
                blank=True,
                help_text="A comma-separated list of tags.",
                through="archive.TaggedVictim",
                to="archive.Tag",
                verbose_name="Tags",
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="tags",
            field=taggit.managers.TaggableManager(
                blank=True,
                help_text="A comma-separated list of tags.",
                through="archive.TaggedEvent",
                to="archive.Tag",
                verbose_name="Tags",
            ),
        ),
    ]
