"""After any run of actions by every role, the desk has told the truth about the public pages.

The differences are worked out here from the stored JSON, and share no code with the desk's.
"""

import json
import re
from collections import Counter

import msgspec
import pytest
from django.test import Client
from django.urls import reverse

from archive.admin.claims.sheet import lines_of
from archive.models import HistoryEntry, PublicEvent, PublicPerson, PublicSource
from archive.public.documents import DECODERS
from archive.values.types.registry import restore
from tests.admin.changes.random_runs import MARKED, QUOTATIONS, Run
from tests.admin.conftest import Moderator, asks_to_confirm

SEEDS, STEPS = range(2), 35
TABLES = {"person": PublicPerson, "event": PublicEvent, "source": PublicSource}


def public():
    return {
        (kind, id_): json.loads(msgspec.json.encode(DECODERS[kind](document)))
        for kind, table in TABLES.items()
        for id_, document in table.objects.values_list("id", "document")
    }


def facts_of(document):
    return [*document.get("facts", ()), *document.get("earlier_tolls", ())]


def parts_of(document):
    """By field, or by the name of any other part of the document."""
    parts = {key: value for key, value in document.items() if key not in ("id", "facts", "earlier_tolls", "reviewed")}
    parts["corrections"] = [each["text"] for each in parts.get("corrections", ())] or None
    for fact in facts_of(document):
        parts.setdefault(fact["field"], []).append(fact)
    return parts


def values_of(document):
    return Counter((each["field"], json.dumps(each["value"]), "until" in each) for each in facts_of(document))


def check_page(page, before, after):
    old, new = parts_of(before), parts_of(after)
    differing = {key for key in old | new if old.get(key) != new.get(key)}
    untold = {"title", "listed_under", "confidential"} if page.fate == "appears" else set()
    assert {each.key for each in page.changes} - {"reviewed"} == differing - untold
    assert all(
        each.why for each in page.changes if each.verb == "drops" and each.key in map(field_of, facts_of(before))
    )
    for values, verbs in (
        (values_of(after) - values_of(before), ("says", "reads")),
        (values_of(before) - values_of(after), ("drops",)),
    ):
        for field, value, _earlier in values:
            told = [each for each in page.changes if each.key == field]
            value = json.loads(value)
            words = restore(value["type"], value["text"], value.get("detail", {})).words()
            if value["type"] not in ("event", "relative") and not any(each.verb == "reads" for each in told):
                assert any(each.verb in verbs and each.words.startswith(words) for each in told), (words, told)
    for change in page.changes:
        if change.verb in ("quotes", "unquotes") or (
            change.key in MARKED["person"] and change.verb in ("says", "drops")
        ):
            holder = after if change.verb in ("says", "quotes") else before
            assert change.words.removesuffix(" (disputed)") in json.dumps(holder, ensure_ascii=False)
    for words in QUOTATIONS:
        if (words in json.dumps(after)) > (words in json.dumps(before)):
            assert any(words in each.words + each.cited for each in page.changes)


def field_of(fact):
    return fact["field"]


def check_report(report, before, after):
    fates = {
        key: "goes" if key not in after else "changes" if key in before else "appears"
        for key in before | after
        if before.get(key) != after.get(key)
    }
    assert {(each.kind, each.id): each.fate for each in (report.pages if report else ())} == fates
    for page in report.pages if report else ():
        if page.fate == "goes":
            assert page.why
        else:
            check_page(page, before.get((page.kind, page.id), {}), after[page.kind, page.id])


def check_marks(record, documents, user):
    response = Client().get(reverse(record.kind, args=[record.id]))
    html, lines = response.text if response.status_code == 200 else "", lines_of(record, user)
    for line in lines:
        if line.statement.field.key in MARKED[record.kind]:
            word = re.match(r"zq\d+x", line.statement.value.store().text)[0]
            same = [each for each in lines if word in each.statement.value.store().text]
            assert any(each.mark.shown for each in same) == (word in html), line
        if line.stands and line.statement.state != "proposed" and html and not line.mark.shown:
            assert line.mark.remarks or line.statement.field.key == "note", line
    for words in QUOTATIONS:
        assert any(e.mark.quoted and e.statement.citation.quotation == words for e in lines) == (words in html), words
    coded = [
        each.statement for each in lines if each.mark.shown and each.statement.field.key in ("born", "died", "age")
    ]
    facts = facts_of(documents.get((record.kind, record.id), {}))
    assert {each.statement.field.key for each in lines if each.mark.shown} == set(map(field_of, facts))
    assert {each.value.store().text for each in coded} == {
        cited.get("says", fact["value"])["text"]
        for fact in facts
        if fact["field"] in ("born", "died", "age")
        for cited in fact["citations"]
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_what_each_save_reports_is_the_difference_and_the_record_marks_what_the_page_shows(
    seed, contributor, reviewer, administrator
):
    run, told = Run(seed), Counter()
    desks = {user: Moderator(user) for user in (contributor, reviewer, administrator)}
    for _step in range(STEPS):
        user = run.pick([contributor, contributor, reviewer, reviewer, reviewer, *[administrator] * 3])
        route, arguments, typed = run.next_action(user)
        name, _mark, query = route.partition("?")
        typed = {key.replace("_", "-") if key.startswith("fact_") else key: value for key, value in typed.items()}
        typed |= {"reason": "Because", "seen": HistoryEntry.latest_id()}
        before = public()
        response = desks[user].post(f"{reverse(f'admin:{name}', args=arguments)}?{query}", typed, follow=True)
        assert response.status_code in (200, 403, 404, 409)
        foreseen = response.context["foreseen"] if asks_to_confirm(response) else None
        if foreseen:
            assert public() == before, "showing it first changed something"
            response = desks[user].confirm(response)
        report, after = response.context and response.context.get("report"), public()
        check_report(report, before, after)
        if foreseen:
            assert report.mark() == foreseen.mark(), "the trial and the save differ"
        else:
            assert before.keys() == after.keys(), route
            assert all(values_of(before[key]) == values_of(after[key]) for key in before), route
        assert user != contributor or before == after, f"a contributor changed a public page by {route}"
        told.update(each.verb for page in (report.pages if report else ()) for each in page.changes)
        for record in run.records() if before != after or name.startswith("claim") else ():
            check_marks(record, after, administrator)
    assert told["says"] and told["drops"], "the run was too tame to show anything"
