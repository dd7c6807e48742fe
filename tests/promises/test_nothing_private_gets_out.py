"""Promise 1. Markers planted in everything private appear in no public response or file."""

import itertools

import pytest
from django.apps import apps
from django.core.management import get_commands
from django.db import models
from django.utils import timezone
from msgspec.structs import replace

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import reject, supersede
from archive.curation.claims.visibility import set_shown
from archive.curation.events.records import edit_event, publish_events, withdraw_events
from archive.curation.pages.versions import publish_page, withdraw_page, write_page
from archive.curation.people.publication import withdraw
from archive.curation.people.safeguards import place_hold
from archive.curation.people.tags import tag
from archive.curation.places.records import add_place, merge_places, publish_place, withdraw_place
from archive.curation.site.settings import add_own_field, change_settings
from archive.curation.site.text_versions import Text, set_versions
from archive.curation.sources.records import SourceDetails, add_source, retract_source
from archive.curation.transactions import writing
from archive.example import ensure_example
from archive.models import (
    Ability,
    ArchiveSettings,
    Claim,
    Event,
    Excerpt,
    FamilyContact,
    Letter,
    OwnField,
    PageVersion,
    PersonLabel,
    Place,
    PlaceLink,
    Question,
    SavedView,
    Source,
    SourceFile,
    StoredFile,
    Tag,
    Victim,
    Wish,
)
from archive.public.build import records
from archive.values.facts import Citation
from archive.values.fields import BUILT_IN
from archive.values.pages import PageWords
from archive.values.subjects import About, Subject
from archive.values.types.cohorts import Household, Incident
from archive.values.types.places import Within
from archive.values.types.wordings import Where
from memorial.static_site import maker
from tests.factories import add_claim, add_event_fact, add_fact, an_event, claims, draft, published, says, them
from tests.images import encoded, give_portrait, quarters
from tests.own_pages import a_page
from tests.places import add_place_fact, place_called, placed, public_places
from tests.promises import public_outputs, site_outputs
from tests.promises.columns import COLUMNS, PUBLIC_FIELDS

MARK = "zqprivate"
_NUMBERS = itertools.count()
CONTROL = "zqcontrol"


def test_every_route_is_classified():
    """The admin's routes have a test of their own, which turns away anyone who has not signed in."""
    assert {name for name in public_outputs.route_names() if not name.startswith("admin:")} == {
        *public_outputs.ROUTES,
        *site_outputs.ROUTES,
    }


def test_every_command_is_classified():
    ours = {name for name, app in get_commands().items() if app in ("archive", "memorial")}
    assert ours <= {*public_outputs.PUBLIC_COMMANDS, *public_outputs.OPERATORS_COMMANDS}


def test_every_column_is_classified():
    tables = {
        model._meta.label: sorted(field.name for field in model._meta.concrete_fields)
        for model in apps.get_app_config("archive").get_models()
    }
    assert tables == {label: sorted(" ".join(kinds.values()).split()) for label, kinds in COLUMNS.items()}


def marked_source(name, **details):
    text = f"{MARK}{name}"
    url = f"https://{text}.example/"
    return add_source(operator(), SourceDetails(text, author=text, publisher=text, url=url, **details))


def plant_in_records(source):
    """Private fields, and public fields of whatever has not passed the gate. Returns the one public person."""
    user, event = operator(), an_event(source)
    person = published(Citation(source.id, quotation=CONTROL), event=event, story=CONTROL)
    for about, add in ((About.PERSON, add_fact), (About.EVENT, add_event_fact)):
        for key in set(BUILT_IN.of(about)) - set(PUBLIC_FIELDS[about].split()):
            cited = Citation(marked_source("ofprivatefield").id, f"{MARK}locator")
            add(person if about is About.PERSON else event, cited, key, f"{MARK}field {key}")
    add_own_field(user, f"{MARK}ownlabel")
    add_fact(person, source, f"{MARK}ownlabel", f"{MARK}ownvalue")
    tag(user, About.PERSON, [person], f"{MARK}tag")
    tag(user, About.EVENT, [event.id], f"{MARK}tag")

    add_claim(person, marked_source("ofproposal"), "name", f"{MARK}proposed")
    reject(user, claims(add_fact(person, marked_source("ofrejected"), "name", f"{MARK}rejected")), f"{MARK}why")
    set_shown(user, claims(add_fact(person, source, "name", f"{MARK}keptback")), False)
    old = add_fact(person, Citation(source.id, quotation=f"{MARK}oldquotation"), "name", f"{MARK}superseded")
    new = add_claim(person, source, "name", "Inés", corrects=old, reason=f"{MARK}reason", wording=f"{MARK}wording")
    supersede(user, claims(new))
    add_fact(person, retracted := marked_source("retracted"), "name", f"{MARK}unsupported")
    retract_source(user, retracted.id, f"{MARK}why")
    secret = marked_source("confidential", confidential=True)
    add_fact(person, Citation(secret.id, *[f"{MARK}confidentialcitation"] * 3), "tribute", "She sang.")
    give_portrait(person, source, encoded(quarters(), comment=f"{MARK}metadata"))
    give_portrait(published(source, "Maud", age="7"), marked_source("ofportrait"), alt=f"{MARK}noconsent")

    hidden_event, gone_event = an_event(source, f"{MARK}draftevent"), an_event(source, f"{MARK}withdrawnevent")
    publish_events(user, Event.objects.filter(id=gone_event.id))
    for other in (hidden_event, gone_event):
        add_fact(person, source, "event", other)
        add_event_fact(event, source, "related", other)
    Event.objects.filter(id=event.id).update(parent=hidden_event)
    withdraw_events(user, Event.objects.filter(id=gone_event.id), f"{MARK}why")

    plant_in_versions(event, [hidden_event, gone_event])

    # Two public people are in these with the others. In those with marked ids, one is alone.
    together = {"incident": Incident("bbbbbbbbb2"), "household": Household("bbbbbbbbb3"), "event": event}
    alone = {"incident": Incident(f"{MARK}2"), "household": Household(f"{MARK}3")}
    hidden = [
        draft(marked_source("ofdraft"), f"{MARK}draft", **together),
        published(marked_source("ofwithdrawn"), f"{MARK}withdrawn", **together),
        published(source, f"{MARK}held", **together),
    ]
    for key, cohort in alone.items():
        add_fact(person, source, key, together[key])
        for each in (person, *hidden):
            add_fact(each, marked_source("ofcohort"), key, cohort)
    withdraw(user, them(hidden[1]), f"{MARK}why")
    place_hold(user, them(hidden[2]), f"{MARK}why")
    published(source, "Pell", "missing", died_place=f"{MARK}notdead", **together)
    plant_in_places(source)
    withdraw_page(user, a_page(f"{MARK}withdrawnpage", "Gone"), f"{MARK}why")
    write_page(user, page := a_page(f"{MARK}replaced"), {"en": PageWords("The garden", "It is open.")})
    publish_page(user, PageVersion.objects.latest("id").pk)
    write_page(user, page, {"en": PageWords("The garden", f"{MARK}waiting")})
    return person


def plant_in_versions(event, hidden_events):
    """Those of what is private, and those of words that have since been changed."""
    user = operator()
    change_settings(user, {"contact": "Ask at the mill."})
    texts = [Text(each, "title") for each in (event, *hidden_events)] + [Text(ArchiveSettings.load(), "contact")]
    texts += [
        Text(Tag.objects.get(name=f"{MARK}tag"), "name"),
        Text(OwnField.objects.get(key=f"{MARK}ownlabel"), "label"),
    ]
    for text in texts:
        set_versions(user, text, dict.fromkeys(("en", "es", "ar"), f"{MARK}version"))
    change_settings(user, {"contact": "Ask at the school."})
    edit_event(user, event.id, f"{event.title} again", hidden_events[0].id)


def plant_in_places(source):
    """The places of whoever is not shown, those that a fact keeps private, and what is private of a public place."""
    draft(source, f"{MARK}draft", home=Where(f"{MARK}draftshome", spot="10, 20"))
    withdraw(operator(), them(placed(source, "Wren Ash", home=Where(f"{MARK}gonehome", spot="11, 21"))), f"{MARK}why")
    person = placed(source, "Tam Ash", home=f"{MARK}kepthome", died_place=Where("The mill", spot="12, 22"))
    set_shown(operator(), Claim.objects.filter(victim=person, field="home"), False)
    mill = place_called("The mill")
    merge_places(operator(), place_called(f"{MARK}gonehome"), mill)
    add_place_fact(mill, marked_source("ofplacesnote"), "note", f"{MARK}note")
    withdrawn, _claims = add_place(operator(), [says(source, "name", f"{MARK}place", About.PLACE)])
    publish_place(operator(), withdrawn)
    add_place_fact(mill, source, "within", Within(withdrawn))
    withdraw_place(operator(), withdrawn, f"{MARK}why")
    assert public_places() == ["The mill"]


def some_row(model):
    """A row of the table, made with the least that it needs if there is none."""
    if row := model.objects.first():
        return row
    values = {}
    for field in model._meta.concrete_fields:
        if field.is_relation and not field.null:
            values[field.name] = some_row(field.related_model)
        elif not (field.null or field.has_default() or field.blank):
            by_type = {models.DateTimeField: timezone.now(), models.IntegerField: 1, models.BooleanField: False}
            values[field.name] = next((value for kind, value in by_type.items() if isinstance(field, kind)), "created")
    return model.objects.create(**values)


def plant_rows_that_have_rules():
    """`some_row` cannot make these."""
    now, person = timezone.now(), Victim.objects.filter(state="published").earliest("id")
    if not FamilyContact.objects.exists():
        decided = {"standing": "confirmed", "grounds": "Met", "decided_by": operator(), "link_expires_at": now}
        contact = FamilyContact.objects.create(victim=person, added_at=now, **decided)
        Wish.objects.create(contact=contact, matter="name", show=True, state="waiting", made_at=now)
    if not Excerpt.objects.exists():
        added = {"source": some_row(Source), "original": some_row(StoredFile), "added_by": operator(), "added_at": now}
        recording = SourceFile.objects.create(number=99, kind="audio", **added)
        cleared = {"credit": "The archive", "consent": "By letter", "cleared_by": operator(), "cleared_at": now}
        Excerpt.objects.create(source_file=recording, start=0, end=1, with_picture=False, **cleared)
    if not PlaceLink.objects.exists():
        PlaceLink.objects.create(key="0" * 16, source=some_row(Source), state="refused")
    if not Question.objects.exists():
        Question.objects.create(victim=person, asked_by=operator(), asked_at=now)
    if not SavedView.objects.exists():
        SavedView.objects.create(owner=operator(), parameters={})
    if not Letter.objects.exists():
        Letter.objects.create(victim=person, kind="memory", received_at=now)


def plant_in_columns():
    plant_rows_that_have_rules()
    for label, kinds in COLUMNS.items():
        model = apps.get_model(label)
        for column in kinds.get("private", "").split():
            some_row(model)
            # What a reviewed claim says cannot be changed, so its wording was planted as it was entered.
            rows = (
                model.objects.filter(state="proposed")
                if (label, column) == ("archive.Claim", "wording")
                else model.objects.all()
            )
            if model._meta.get_field(column).unique:
                for pk in list(rows.values_list("pk", flat=True)):
                    rows.filter(pk=pk).update(**{column: f"{MARK}{column}{next(_NUMBERS)}"})
                continue
            marker = f"{MARK}{column}"[: model._meta.get_field(column).max_length]
            if len(key := [each.name for each in model._meta.pk_fields]) > 1 and column in key:
                # Of the rows that only this column tells apart, one can have the marker.
                at, every = key.index(column), list(rows.values_list(*key))
                one_each = {(*pk[:at], *pk[at + 1 :]): pk for pk in sorted(every, key=lambda pk: pk[at] == marker)}
                assert sum(rows.filter(pk=pk).update(**{column: marker}) for pk in one_each.values())
            else:
                assert rows.update(**{column: marker})


def rebuild_everything():
    with writing(operator(), Ability.REVIEW) as write:
        write.rebuild_people(Victim.objects.all())
        write.rebuild(Subject.event(each.id) for each in Event.objects.all())
        write.rebuild(Subject.place(each.id) for each in Place.objects.all())


def leaks(folder=None):
    """With a folder, the static copy is built there and searched too."""
    # Before the rebuild, so that the builder meets the markers, and after it, for the tables that it refills.
    plant_in_columns()
    rebuild_everything()
    plant_in_columns()
    everything = public_outputs.served(searches=[MARK, "Ines"])
    assert {"export", "/api/v1/people/"} < set(public_outputs.where(CONTROL, everything))
    if folder:
        files = public_outputs.copied(folder)
        assert public_outputs.where(CONTROL, files)
        everything |= files
    # A search must not so much as confirm that a private name belongs to a public person.
    confirms = [address for address in public_outputs.where("Valderrey", everything) if address.endswith(f"q={MARK}")]
    return public_outputs.where(MARK, everything) + confirms


def test_no_marker_reaches_the_public(db, source, tmp_path):
    plant_in_records(source)
    assert leaks(tmp_path) == []


def test_the_markers_find_a_leak_that_only_the_static_copy_has(db, source, tmp_path, monkeypatch):
    for name in ("Ines Control", "Maud Control"):
        published(Citation(source.id, quotation=CONTROL), name)
    relinked = maker.relinked
    draft(source, f"{MARK}draft")

    def with_every_name(html, *more, **options):
        return relinked(html + " ".join(PersonLabel.objects.values_list("name", flat=True)), *more, **options)

    monkeypatch.setattr(maker, "relinked", with_every_name)
    found = leaks(tmp_path)
    assert "about/index.html" in found
    assert all(each.endswith(".html") for each in found)


def test_no_marker_reaches_the_public_from_the_example(db):
    ensure_example()
    # Two, because planting puts a hold on whoever has the lowest id.
    for name in ("Ines Control", "Maud Control"):
        published(Citation(add_source(operator(), SourceDetails("A letter")).id, quotation=CONTROL), name)
    assert leaks() == []


@pytest.mark.parametrize(
    ("name", "leaky"),
    [
        ("may_show", lambda real: lambda statement: True),
        ("obstacles", lambda real: lambda person: []),
        (
            "_copy_citation",
            lambda real: lambda each, *more: replace(real(each, *more), locator=each.citation.locator),
        ),
    ],
)
def test_the_markers_find_a_leak_planted_in_the_builder(db, source, monkeypatch, name, leaky):
    plant_in_records(source)
    monkeypatch.setattr(records, name, leaky(getattr(records, name)))
    assert "export" in leaks()
