"""The desk does no more work in a large archive than in a small one. Its limits are lowered, so that large is quick."""

import itertools

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from archive.admin.people import lists, table
from archive.admin.shared import counts
from archive.admin.sources import views as source_views
from archive.curation.accounts.setup import operator
from archive.curation.duplicates.merges import merge
from archive.curation.people.publication import publish, withdraw
from archive.curation.people.tags import tag
from archive.models import Basis, Claim, Event, Pair, PersonLabel, Tag, Victim
from archive.values.subjects import About
from tests.admin.conftest import Moderator
from tests.admin.test_roles import CASES, things  # noqa: F401
from tests.conftest import make_user
from tests.factories import add_claim, an_event, draft, them
from tests.importing.lists import imported
from tests.markup import figures, link_to

NAMES = ["".join(each).title() for each in itertools.product("bdgkl", "aeiou", "mnprs", "aeiou")]


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    for module in (counts, lists, source_views):
        monkeypatch.setattr(module, "COUNTED", 8)
    for module in (table, source_views):
        monkeypatch.setattr(module, "PAGE_SIZE", 5)
    monkeypatch.setattr(counts, "READ_UNASKED", 12)
    monkeypatch.setattr(lists, "_FEW", 12)


def a_list(names):
    """In ten events, with a possible duplicate for everyone."""
    rows = "".join(f"{name} Oster,1977,Flood {at if at < 10 else 0}\n" for at, name in enumerate(names))
    batch = imported(f"name,died,event\n{rows}", source=f"A list of {len(names)}")
    ids = sorted(batch.rows.values_list("victim", flat=True))
    tag(operator(), About.PERSON, ids, "sailors")
    Pair.objects.bulk_create(Pair(a_id=a, b_id=b, score=0.5) for a, b in zip(ids[::2], ids[1::2], strict=False))
    return batch


def cost(client, address):
    """Its queries and, on SQLite, the hundreds of steps that they take, which is the same on every machine."""
    steps = []
    if on_sqlite := connection.vendor == "sqlite":
        connection.connection.set_progress_handler(lambda: steps.append(1), 100)
    try:
        with CaptureQueriesContext(connection) as queries:
            client.get(address)
    finally:
        if on_sqlite:
            connection.connection.set_progress_handler(None, 0)
    return len(queries), len(steps)


@pytest.mark.parametrize("published", [False, True], ids=["drafts", "published"])
def test_no_screen_does_more_work_for_six_times_the_people(things, published):  # noqa: F811
    client = Moderator(make_user("someone", "administrator", sees_confidential=True))

    def costs(names):
        batch = a_list(names)
        if published:
            publish(
                operator(), Victim.objects.filter(import_rows__batch=batch), Basis.PUBLIC_RECORD, accept_proposed=True
            )
        event, source = Event.objects.get(title="Flood 0").id, batch.source_id
        named = things | {"EVENT": event, "SOURCE": source, "IMPORT": batch.id}
        addresses = {
            name: reverse(f"admin:{name}", args=[named.get(each, each) for each in arguments])
            for name, (_role, *arguments) in CASES.items()
        }
        late = {"person": PersonLabel.objects.order_by("-sort_key")[7].pk, "claim": Claim.objects.latest("id").id - 20}
        for address in (
            *("people/?after={person}", "people/?before={person}", "sources/{SOURCE}/?after={claim}"),
            *("people/?event={EVENT}", "people/?tag={tag}", "people/?batch={IMPORT}", "people/?source={SOURCE}"),
            *("people/?show=waiting&batch={IMPORT}", "people/?show=withdrawn&source={SOURCE}"),
            "duplicates/?batch=2",
        ):
            addresses[address] = "/admin/" + address.format(**named, **late, tag=Tag.objects.get(name="sailors").id)
        return {name: cost(client, address) for name, address in addresses.items()}

    few, many = costs(NAMES[::6]), costs([each for each in NAMES if each not in NAMES[::6]])
    assert {name: (few[name], many[name]) for name in few if many[name][0] > few[name][0]} == {}
    assert {name: (few[name], many[name]) for name in few if many[name][1] > 1.5 * few[name][1] + 15} == {}


def walk(client, address, link):
    """The ids on each page, and the last page's address."""
    pages = []
    while True:
        page = client.get(f"/admin/people/{address}")
        pages.append([each.label.victim_id for each in page.context["people"]])
        if not (found := link_to(page.text, f"{link} page")):
            return pages, address
        address = found


def test_the_pages_of_a_list_hold_everyone_once_in_both_directions(as_reviewer, source):
    for name in ["Tam Reedling"] * 7 + NAMES[:6]:
        draft(source, name)
    onward, last = walk(as_reviewer, "?show=draft", "Next")
    assert [len(each) for each in onward] == [5, 5, 3] and "show=draft" in last
    assert list(itertools.chain(*onward)) == [each.pk for each in PersonLabel.objects.order_by("sort_key", "victim")]
    assert walk(as_reviewer, last, "Previous")[0] == onward[::-1]

    withdraw(operator(), them(onward[1][-1]), "Asked")
    assert walk(as_reviewer, last, "Next")[0] == onward[2:]
    assert walk(as_reviewer, "?show=draft&after=nobody", "Next")[0][0] == onward[0]


@pytest.mark.parametrize(("size", "count"), [(3, "3"), (8, "8"), (9, "more than 8"), (14, "more than 8")])
def test_a_narrowed_list_counts_truly_and_finds_someone_by_a_merged_record(as_reviewer, source, size, count):
    event = an_event(source)
    for name in NAMES[100:114]:
        draft(source, name)
    elder = draft(source, "Tam Reedling")
    assert merge(operator(), elder, draft(source, "Tam Reedling", event=event)) == elder
    theirs = {elder, *(draft(source, name, event=event) for name in NAMES[: size - 1])}
    assert f"In this list: {count}." in as_reviewer.text("people", event=event.id)
    assert set(itertools.chain(*walk(as_reviewer, f"?event={event.id}", "Next")[0])) == theirs


def test_a_screen_that_must_read_everyone_does_so_when_asked_and_claims_no_number_before(as_administrator, source):
    batch = a_list(NAMES[:30])
    event, person = Event.objects.get(title="Flood 0").id, batch.rows.get(number=2).victim_id
    add_claim(draft(batch.source), source, "story", f"She taught {NAMES[0]} Oster to swim.")
    for screen, link, row, number in (
        (("event", event), "Count them now", "Drafts", "21"),
        (("import_undo", batch.id), "Count them first", "added to their record, or changed it.", "30"),
        (("person_erase", person), "Look for them first", "“[name withheld]”", "1"),
    ):
        unasked, asked = as_administrator.text(*screen), as_administrator.text(*screen, thorough="")
        before, after = ([n for label, n in figures(each).items() if label.endswith(row)] for each in (unasked, asked))
        assert link_to(unasked, link) == "?thorough" and not any(each[0].isdigit() for each in before)
        assert after == [number] and link not in asked
    assert "Erase for good" in asked and "Erase for good" not in unasked
