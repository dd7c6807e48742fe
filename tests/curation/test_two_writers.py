import threading

from django.db import connection

from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import accept
from archive.models import Claim
from tests.factories import add_claim, claims, published, shown


def test_writers_take_turns_so_contradicting_claims_are_never_both_accepted(transactional_db, source):
    person, user, start, failures = published(source), operator(), threading.Barrier(4), []

    def write(age):
        try:
            start.wait()
            accept(user, claims(add_claim(person, source, "age", str(age), by=user)))
            accept(user, claims(add_claim(person, source, "occupation", f"Work {age}", by=user)))
        except Exception as error:
            failures.append(error)
        finally:
            connection.close()

    threads = [threading.Thread(target=write, args=(age,)) for age in range(30, 34)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert failures == []
    assert Claim.objects.filter(field="age").count() == 4
    assert Claim.objects.filter(field="age", state="accepted").count() <= 1
    assert sorted(shown(person, "occupation")) == ["Work 30", "Work 31", "Work 32", "Work 33"]
