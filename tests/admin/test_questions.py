"""Open questions are asked, assigned, discussed and closed. They are private, and erasure reaches them."""

from archive.curation.accounts.setup import operator
from archive.curation.duplicates.merges import merge
from archive.curation.erasure.erasures import erase
from archive.curation.people.saved_views import save_view
from archive.curation.places.records import add_place
from archive.curation.questions.discussions import ask, assign, reply
from archive.curation.sources.records import SourceDetails, add_source
from archive.models import Question, Reply, SavedView
from archive.values.subjects import About
from tests.factories import an_event, draft, says
from tests.markup import texts

ASKED = "Ask the parish for the burial entry"


def listed(client, show):
    return texts(client.text("questions", show=show), ".rows > li > a")


def test_a_question_is_assigned_discussed_closed_and_opened_again(as_contributor, as_reviewer, reviewer, source):
    person = draft(source)
    as_contributor.send("question_ask", "person", person, text=ASKED, assignee=reviewer.pk)
    assert (listed(as_reviewer, "mine"), listed(as_contributor, "mine")) == ([ASKED], [])
    assert ASKED in as_reviewer.text("index") and ASKED in as_contributor.text("person", person)
    number, same = Question.objects.get().pk, {"assignee": reviewer.pk, "was_assigned": reviewer.pk}
    assert "Write something" in as_reviewer.send("question", number, **same).text
    as_reviewer.send("question", number, text="I have written to them.", **same)
    page = as_reviewer.send("question", number, text="It is entry 12.", close="1", **same)
    assert texts(page.text, ".rows .lines") == ["I have written to them.", "It is entry 12."]
    assert (listed(as_reviewer, "mine"), listed(as_reviewer, "closed")) == ([], [ASKED])
    as_contributor.send("question", number, reopen="1", was_assigned=reviewer.pk)
    assert listed(as_reviewer, "unassigned") == [ASKED]


def test_a_place_has_questions_too(as_contributor, source):
    place, _claims = add_place(operator(), [says(source, "name", "The north field", About.PLACE)])
    assert ASKED in as_contributor.send("question_ask", "place", place, text=ASKED).text
    assert "The north field" in as_contributor.text("questions")


def test_a_reply_does_not_take_back_a_colleagues_assigning(as_contributor, reviewer, source):
    question = ask(operator(), "event", an_event().id, ASKED)
    assign(reviewer, question.pk, reviewer)
    as_contributor.send("question", question.pk, text="Which parish?", was_assigned="")
    assert Question.objects.get().assigned_to == reviewer


def test_a_question_follows_a_merge_and_is_nobodys_once_its_assignee_has_left(as_contributor, reviewer, source):
    first, second = draft(source), draft(source)
    ask(operator(), "person", second, ASKED, reviewer)
    assert ASKED in as_contributor.text("person", merge(operator(), first, second))
    reviewer.is_active = False
    reviewer.save()
    assert listed(as_contributor, "unassigned") == [ASKED]


def test_a_question_about_a_confidential_source_is_as_confidential(as_reviewer, as_administrator, reviewer):
    secret = add_source(operator(), SourceDetails("A witness", confidential=True))
    as_administrator.send("question_ask", "source", secret.id, text=ASKED, assignee=reviewer.pk)
    assert not Question.objects.exists()
    as_administrator.send("question_ask", "source", secret.id, text=ASKED)
    assert (listed(as_reviewer, "open"), listed(as_administrator, "open")) == ([], [ASKED])
    assert as_reviewer.open("question", Question.objects.get().pk).status_code == 404
    assert as_reviewer.open("question_ask", "source", secret.id).status_code == 404


def test_erasure_takes_their_questions_and_their_name_from_those_about_others(source, reviewer):
    event = an_event()
    ines, tam = draft(source, event=event), draft(source, "Tam Reedling", event=event)
    reply(operator(), ask(operator(), "person", ines, ASKED).pk, "Entry 12")
    other = ask(operator(), "person", tam, "Did he know Ines Valderrey?")
    reply(operator(), other.pk, "He taught Ines Valderrey to swim.")
    save_view(reviewer, "Her", {"q": "Ines Valderrey"})
    report = erase(operator(), ines, "Asked")
    assert Question.objects.get().text == "Did he know [name withheld]?"
    assert Reply.objects.get().text == "He taught [name withheld] to swim."
    assert report.queued == 1 and SavedView.objects.exists(), "a view may mean a namesake, so it is asked about"
