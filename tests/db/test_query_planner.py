import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from archive.curation.duplicates.pairs import profiles_in, store_pairs
from archive.db.statements import fetch
from archive.models import Claim, PersonLabel
from tests.factories import draft


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans from its own statistics.")
@pytest.mark.parametrize(
    "broad", [{"source": "s"}, {"linked_event": "e"}, {"batch": 1}, {"source": "s", "state": "proposed"}]
)
def test_sqlite_finds_a_batch_of_peoples_claims_by_person_and_a_sources_claims_by_source(db, broad):
    # An event's index has the person in it too.
    by_person = "(linked_event_id=? AND victim_id=?)" if "linked_event" in broad else "(victim_id=?)"
    assert by_person in Claim.objects.filter(victim__in=map(str, range(1000)), **broad).explain()
    assert f"({next(iter(broad))}_id=?)" in Claim.objects.filter(**broad).explain()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans from its own statistics.")
def test_sqlite_finds_what_waits_without_walking_what_was_reviewed(db):
    waiting = Claim.objects.filter(state="proposed")
    assert "claim_waiting" in waiting.filter(source="s").explain()
    assert "claim_waiting" in waiting.order_by("source").values("source").distinct().explain()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans from its own statistics.")
def test_sqlite_replaces_peoples_pairs_without_walking_every_pair_that_waits(source):
    people = profiles_in(PersonLabel.objects.filter(victim=draft(source)))
    with CaptureQueriesContext(connection) as queries:
        store_pairs(people, {})
    plans = [str(fetch(f"EXPLAIN QUERY PLAN {each['sql']}")) for each in queries if '"archive_pair"' in each["sql"]]
    assert plans and all("(a_id=?)" in each and "(b_id=?)" in each for each in plans)
