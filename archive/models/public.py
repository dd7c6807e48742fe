"""Public records: all that the public site may read. Derived, and written only by `archive.public.build`.

The tables that link to a record carry no database constraint, so that a record can be replaced in one statement."""

from django.db import models
from django.db.models import Q

from archive.values.types.names import SORT_KEY_LIMIT

from .columns import ID_LENGTH, KeyField, where_set
from .name_index.clues import Term
from .name_index.tables import NameWord, Sound


class PublicRecord(models.Model):
    is_derived = True
    bookkeeping = ("revision",)

    id = KeyField(primary_key=True, max_length=ID_LENGTH)
    sort_key = KeyField(max_length=SORT_KEY_LIMIT)
    revision = models.BigIntegerField()  # The public revision at which the document last changed.

    class Meta:
        abstract = True


_COUNTED_BY = ("year", "age_group", "outcome", "named", "withheld", "in_downloads")


class PublicPerson(PublicRecord):
    COUNTED_BY = _COUNTED_BY

    named = models.BooleanField()
    people = models.BigIntegerField(default=1)  # More for a record that stands for several unnamed people.
    outcome = models.CharField(max_length=20, blank=True)  # Empty where it is disputed.
    year = models.BigIntegerField(null=True)  # Of the death or disappearance, or else of the detention or finding.
    anniversary = models.SmallIntegerField(null=True)  # MMDD
    day = models.BigIntegerField(null=True)  # The first that the date of `year` can mean, as YYYYMMDD.
    age_group = KeyField(max_length=10, blank=True)
    age = models.IntegerField(null=True)  # The least that it can be, in days.
    withheld = models.BooleanField(default=False)  # A source knows the name, and does not give it.
    in_downloads = models.BooleanField(default=True)  # And in the API.
    for_search_engines = models.BooleanField(default=True)
    stale = models.BooleanField(default=False)  # Never served as it is.
    summary = models.TextField()  # See `public.summaries`.
    # Last, so that SQLite reads the other columns without walking through it.
    document = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=Q(stale=True), name="public_person_stale"),
            models.Index(fields=["revision", "id"], name="public_person_changes"),
            models.Index(fields=["age_group"], name="public_person_age"),
            # Totals that have no running count are read from this alone, and never from the long rows.
            models.Index(fields=[*_COUNTED_BY, "stale", "people", "id"], name="public_person_totals"),
            where_set("anniversary", "public_person_anniversary"),
        ]

    @classmethod
    def any_stale(cls) -> bool:
        # Asked only whether one exists, SQLite walks the index of totals, and not that of the stale.
        return cls.objects.filter(stale=True).values_list("id").first() is not None


class PublicEvent(PublicRecord):
    parent_id = KeyField(max_length=ID_LENGTH, blank=True, db_index=True)
    search_text = models.TextField()  # Its titles and then its place, folded, with a bar between.
    places = models.TextField(db_default="")  # Its place and those around that, each as "place:source".
    document = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["places"], condition=~Q(places=""), name="public_event_placed")]


class PublicPlace(PublicRecord):
    name = models.TextField()
    search_text = models.TextField()  # All its names, folded, with a bar between.
    parent_id = KeyField(max_length=ID_LENGTH, blank=True, db_index=True)
    around = models.TextField(blank=True)  # The ids of all the places that contain it.
    lat = models.FloatField(null=True)
    lon = models.FloatField(null=True)
    in_downloads = models.BooleanField()
    document = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["sort_key", "id"], name="public_place_order")]


class PublicSource(PublicRecord):
    in_downloads = models.BooleanField(db_default=True)  # As it was at `revision`.
    document = models.TextField()


class PublicPart(models.Model):
    """A person is remembered under an event, directly or through one of its parts."""

    is_derived = True

    pk = models.CompositePrimaryKey("person", "event_id")
    person = models.ForeignKey(
        PublicPerson, models.DO_NOTHING, related_name="parts", db_constraint=False, db_index=False
    )
    event_id = KeyField(max_length=ID_LENGTH)

    class Meta:
        indexes = [models.Index(fields=["event_id", "person"], name="public_part")]


class PublicCitation(models.Model):
    """A public person, event or place cites a source. A source is public only for as long as one does."""

    is_derived = True

    source_id = KeyField(max_length=ID_LENGTH)
    person = models.ForeignKey(PublicPerson, models.DO_NOTHING, null=True, related_name="cited", db_constraint=False)
    event = models.ForeignKey(
        PublicEvent, models.DO_NOTHING, null=True, related_name="cited", db_constraint=False, db_index=False
    )
    place = models.ForeignKey(
        PublicPlace, models.DO_NOTHING, null=True, related_name="cited", db_constraint=False, db_index=False
    )

    class Meta:
        indexes = [
            where_set("place", "public_citation_place"),
            models.Index(fields=["source_id", "person"], name="public_citation"),
            where_set("event", "public_citation_event"),
        ]

    @classmethod
    def in_downloads(cls) -> "models.QuerySet[PublicCitation]":
        return cls.objects.filter(Q(event__isnull=False) | Q(person__in_downloads=True) | Q(place__in_downloads=True))


class PublicSound(Sound):
    pass


class PublicWord(NameWord):
    person = models.ForeignKey(PublicPerson, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    sounds = PublicSound

    class Meta:
        indexes = [models.Index(fields=["person", "word", "place", "size"], name="public_word_person")]


class PublicTerm(Term):
    person = models.ForeignKey(PublicPerson, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)

    class Meta:
        indexes = [models.Index(fields=["person", "term", "narrows"], name="public_term_person")]


class Gone(models.Model):
    """An address that was public once. It says nothing of what stood there."""

    id = KeyField(primary_key=True, max_length=ID_LENGTH)
    kind = models.CharField(max_length=10)  # person, event, place or source
    revision = models.BigIntegerField(db_index=True)


class PublicListing(models.Model):
    """Where a public person stands in lists."""

    # An order of names (see `collation.ORDER_OF`), whose key is the person's place in it. Or a type of cohort, or:
    OWN = "own"  # A field of the archive's own. Its key is the field's, a colon, and the value's.
    PLACE, TAG, OUTSIDE_TOLL = "place", "tag", "outside"
    # AT has a place's id, for each place that the person is at or within. ROLE has that id and a key of PLACE_ROLES.
    AT, ROLE = "at", "role"
    ON_MAPS = "+"  # Ends the label of an AT row, unless the person may be living.

    pk = models.CompositePrimaryKey("person", "kind", "key")
    person = models.ForeignKey(PublicPerson, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    kind = KeyField(max_length=10)
    key = KeyField(max_length=SORT_KEY_LIMIT)
    label = KeyField(max_length=SORT_KEY_LIMIT, blank=True)  # A place or a tag, as written.

    is_derived = True

    class Meta:
        indexes = [models.Index(fields=["kind", "key", "label", "person"], name="public_listing")]

    @classmethod
    def of_each_person(cls, kind: str) -> "models.QuerySet[PublicListing]":
        """For a subquery. A plain "equals" would have SQLite walk everyone's listings of that kind, for each person."""
        return cls.objects.filter(person=models.OuterRef("id"), kind__iexact=kind)


class _Count(models.Model):
    """A running count, so that a change to one person does not mean counting everyone again. It includes the stale."""

    # A kind of `PublicListing` that is not a language, or one of these:
    EVERYONE, EVENT, SOURCE = "everyone", "event", "source"

    kind = KeyField(max_length=10)
    key = KeyField(max_length=SORT_KEY_LIMIT, blank=True)
    records = models.BigIntegerField()

    is_derived = True

    class Meta:
        abstract = True


class PublicGroup(_Count):
    """How many records have an event, a source, or one spelling of a place or a tag."""

    label = KeyField(max_length=SORT_KEY_LIMIT, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "key", "label"], name="one_public_group")]


class PublicTally(_Count):
    """How many of those with an event or a tag are alike in all that totals tell apart."""

    cell = KeyField(max_length=100)  # Their values of `PublicPerson.COUNTED_BY`, in JSON.
    people = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "key", "cell"], name="one_public_tally")]
