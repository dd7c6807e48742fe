"""A name is withheld where it means someone who is not to be named, and a reviewer is asked where that is not plain."""

import io
import json

import pytest
from django.core.management import call_command
from django.test import Client

from archive.curation import derived_tables, stale_records, transactions
from archive.curation.accounts.changes import change_access
from archive.curation.accounts.setup import operator
from archive.curation.claims.reviews import reject
from archive.curation.claims.visibility import set_shown
from archive.curation.duplicates.merge_undo import unmerge
from archive.curation.duplicates.merges import merge
from archive.curation.mentions.answers import answer
from archive.curation.mentions.protected_names import protect_names
from archive.curation.people.publication import publish, withdraw
from archive.curation.people.relatives import relate
from archive.curation.people.tags import set_tag_public, tag
from archive.curation.site.settings import change_settings
from archive.curation.sources.records import SourceDetails, add_source, retract_source
from archive.curation.transactions import NotAllowed
from archive.models import Basis, Claim, Mention, ProtectedName, PublicPerson, Tag
from archive.public import read
from archive.values.facts import Citation
from archive.values.subjects import About
from archive.values.types.relatives import Relative
from archive.values.wishes import Matter
from tests.admin.conftest import Moderator
from tests.factories import (
    a_relative,
    a_wish,
    add_event_fact,
    add_fact,
    claims,
    draft,
    event_says,
    public_event,
    published,
    shown,
    them,
)
from tests.importing.lists import imported
from tests.promises import public_outputs


def page(person):
    return Client().get(f"/people/{person}/").text


def waiting():
    return list(Mention.objects.filter(ground=""))


def news(title, url=""):
    return add_source(operator(), SourceDetails(title, "news", url=url))


@pytest.mark.parametrize(
    ("name", "story", "title"),
    [
        ("Ana Sofia Orvel", "Ana Orvel sold flowers.", "Ana Orvel, florist"),
        ("Orvel, Nessa", "Nessa Orvel sold flowers.", "Obituaries: Orvel, Nessa"),
        ("Ana Sofia Orvel", "Mrs Orvel sold flowers.", "Town mourns Mrs Orvel"),
    ],
)
@pytest.mark.parametrize("protected_first", [True, False])
def test_a_victim_who_shares_a_protected_surname_keeps_her_story_and_her_obituary(
    db, name, story, title, protected_first
):
    event, obituary = public_event(None), news(title, "https://news.example/obituaries/orvel")
    if protected_first:
        protect_names(operator(), event.id, ["Viktor Orvel"])
    ana = published(obituary, name, story=story, event=event)
    protect_names(operator(), event.id, ["Viktor Orvel"])
    assert "withheld" not in page(ana) and shown(ana, "story") == [story]
    assert (read.source(obituary.id).title, read.source(obituary.id).url) == (title, obituary.url)
    assert waiting() == []


def test_what_context_cannot_decide_is_left_out_and_asked_about(source, reviewer):
    event = public_event(source, account="Orvel opened the door.")
    ana = published(source, "Ana Orvel", event=event, age="60")
    protect_names(reviewer, event.id, ["Viktor Orvel"])
    assert public_outputs.where("opened the door", public_outputs.served()) == []
    desk, (mention,) = Moderator(reviewer), waiting()
    assert "Who is meant?" in desk.text("index") and "waits for an answer" in desk.text("event", event.id)
    asked = desk.text("mention", mention.id)
    assert all(each in asked for each in ("<mark>Orvel</mark> opened", "Viktor Orvel", "Ana Orvel", "aged 60"))
    desk.submit("mention", mention.id, meant=ana)
    assert (event_says(event), waiting()) == (["Orvel opened the door."], [])
    desk.submit("mention", mention.id, meant=ProtectedName.objects.get().id)
    assert event_says(event) == ["[name withheld] opened the door."]
    assert Claim.objects.get(field="account").value == "Orvel opened the door."


def test_someone_else_holds_only_against_those_whom_the_reviewer_saw(source, reviewer, contributor):
    pell = published(source, "Pell Oster", story="He rowed with Juan Perez.")
    withdraw(reviewer, them(published(source, "Juan Perez")), "Asked")
    with pytest.raises(NotAllowed):
        answer(contributor, Mention.objects.get().id, "")
    answer(reviewer, Mention.objects.get().id, "")
    assert shown(pell, "story") == ["He rowed with Juan Perez."]
    withdraw(reviewer, them(draft(source, "Juan Perez")), "Asked")
    assert shown(pell, "story") == ["He rowed with [name withheld]."]


def test_one_answer_can_hold_wherever_the_same_words_stand(source, reviewer):
    people = [published(source, name, home="Plaza Juan Perez") for name in ("Ana Quell", "Pell Oster")]
    withdraw(reviewer, them(published(source, "Juan Perez")), "Asked")
    Moderator(reviewer).submit("mention", Mention.objects.first().id, meant="nobody", everywhere="on")
    assert [shown(each, "home") for each in people] == [["Plaza Juan Perez"]] * 2


def test_an_answer_outlives_a_merge(source, other_source, reviewer):
    pell = published(other_source, "Pell Oster", story="He rowed with Juan Perez.")
    elder, again, younger = (published(source, "Juan Perez") for _ in range(3))
    withdraw(reviewer, them(younger), "Asked")
    answer(reviewer, waiting()[0].id, again)
    merge(reviewer, elder, again)
    assert (shown(pell, "story"), waiting()) == (["He rowed with Juan Perez."], [])


def test_a_relatives_story_means_the_relative(source, reviewer):
    wife = published(source, "Rosa Quell", story="She married Juan Perez. Juan kept bees.")
    husband, boy = published(source, "Juan Perez"), published(source, "Juan Perez")
    relate(reviewer, wife, Relative(husband, "spouse"), Citation(source.id))
    withdraw(reviewer, them(boy), "Asked")
    assert shown(wife, "story") == ["She married Juan Perez. Juan kept bees."]


def test_a_withdrawn_persons_first_name_goes_where_a_tie_makes_it_plain(source, reviewer):
    cited = Citation(source.id, quotation="Ines and Maud were found by the door.")
    event = public_event(source, account="Then Ines rang the bell.")
    ines, maud = published(cited, "Ines Valderrey", event=event), published(cited, "Maud Quell")
    brother = published(source, "Jon Oster", story="He taught Ines to swim.")
    stranger = published(source, "Pell Vane", story="He married Ines in May.")
    relate(reviewer, brother, Relative(ines, "sibling"), Citation(source.id))
    withdraw(reviewer, them(ines), "Asked")
    assert "Ines" not in page(maud) + page(brother) + event_says(event)[0]
    assert shown(stranger, "story") == ["He married Ines in May."]


@pytest.mark.parametrize("draft_first", [True, False])
def test_a_draft_is_not_named_in_anothers_quotation_until_they_are_published(source, reviewer, draft_first):
    nessa = draft(source, "Nessa Quill") if draft_first else None
    pell = published(Citation(source.id, quotation="Pell Oster and Nessa Quill died."), "Pell Oster")
    nessa = nessa or draft(source, "Nessa Quill")
    assert public_outputs.where("Quill", public_outputs.served()) == []
    publish(reviewer, them(nessa), Basis.PUBLIC_RECORD, accept_proposed=True)
    assert "Pell Oster and Nessa Quill died." in page(pell)


def test_a_contributors_draft_is_kept_out_of_later_texts_and_only_raises_a_question_about_earlier_ones(
    source, reviewer, contributor, administrator
):
    earlier = published(source, "Pell Oster", story="He rowed with Nessa Quill.")
    nessa = draft(source, "Nessa Quill", by=contributor)
    later = published(source, "Maud Vane", story="She sang with Nessa Quill.")
    assert shown(earlier, "story") + shown(later, "story") == [
        "He rowed with Nessa Quill.",
        "She sang with [name withheld].",
    ]
    change_access(administrator, contributor.id, role="reviewer", sees_confidential=False)
    assert shown(earlier, "story") == ["He rowed with [name withheld]."]
    change_access(administrator, contributor.id, role="contributor", sees_confidential=False)
    answer(reviewer, waiting()[0].id, nessa)
    assert shown(earlier, "story") == ["He rowed with [name withheld]."]


def test_a_second_list_of_the_same_people_takes_no_text_down(source, other_source):
    published(source, "Nessa Quill")
    event = public_event(news("A year on"), account="Nessa Quill rang the bell.")
    draft(other_source, "Nessa Quill")
    assert (event_says(event), waiting()) == (["Nessa Quill rang the bell."], [])


def test_a_rejected_name_is_nobodys(source, reviewer):
    pell, person = published(source, "Pell Oster", story="He rowed with Nessa Quill."), published(source)
    reject(reviewer, claims(add_fact(person, source, "name", "Nessa Quill")), "Another woman")
    withdraw(reviewer, them(person), "Asked")
    assert shown(pell, "story") == ["He rowed with Nessa Quill."]


def test_a_contributors_protected_name_takes_nothing_down_until_a_reviewer_agrees(source, contributor, reviewer):
    event = public_event(source, account="Ines Valderrey rang the bell.")
    ines = published(source, event=event)
    before = page(ines)
    Moderator(contributor).submit("event_protect", event.id, names="Ines Valderrey\nViktor Orvel")
    assert (page(ines), event_says(event)) == (before, ["Ines Valderrey rang the bell."])
    assert shown(published(source, "Pell Oster", event=event, story="He saw Viktor Orvel."), "story") == [
        "He saw [name withheld]."
    ]
    desk = Moderator(reviewer)
    assert "Names to protect" in desk.text("index")
    desk.submit("protection_agree", ProtectedName.objects.get(spelling="Ines Valderrey").id)
    assert Client().get(f"/people/{ines}/").status_code == 410


def test_a_protected_name_is_withheld_from_the_settings_and_from_related_events(source, reviewer, administrator):
    change_settings(administrator, {"introduction": "We never name Viktor Orvel.", "name": "Against Orvel"})
    fire, trial = public_event(source), public_event(source, title="The trial", account="Viktor Orvel was tried.")
    witness = published(source, event=trial, story="She faced Orvel.")
    call_command(
        *("protect_name", "Viktor Orvel", "--event", fire.id, "--reason", "He set it", "--json"),
        stdout=(output := io.StringIO()),
    )
    assert json.loads(output.getvalue())["protected"] == 1
    assert read.site().introduction == "We never name [name withheld]."
    assert event_says(trial) == ["Viktor Orvel was tried."]
    tie = add_event_fact(fire, source, "related", trial)
    assert public_outputs.where("Orvel", public_outputs.served()) == []
    reject(reviewer, claims(tie), "Another trial")
    assert shown(witness, "story") == ["She faced Orvel."]


def test_the_command_refuses_an_unknown_event_and_a_missing_reason(source):
    for event, reason, words in (("nosuch", "Why", "No event"), (public_event(source).id, " ", "Give a reason")):
        with pytest.raises(Exception, match=words):
            call_command("protect_name", "Viktor Orvel", "--event", event, "--reason", reason)
    assert not ProtectedName.objects.exists()


def test_a_tag_that_names_someone_withdrawn_is_not_shown_at_all(source, reviewer):
    ines, pell = published(source), published(source, "Pell Oster")
    tag(reviewer, About.PERSON, [pell], "Friends of Ines Valderrey")
    set_tag_public(reviewer, Tag.objects.get().id, True)
    withdraw(reviewer, them(ines), "Asked")
    assert public_outputs.where("Friends of", public_outputs.served()) == []


def test_a_son_keeps_a_name_that_holds_a_protected_one_but_a_description_does_not(source, reviewer):
    event = public_event(source)
    protect_names(reviewer, event.id, ["Viktor Orvel"])
    son, mother = (
        published(source, name, event=event) for name in ("Jon Viktor Orvel", "Hedda, mother of Viktor Orvel")
    )
    assert shown(son, "name") + shown(mother, "name") == ["Jon Viktor Orvel", "Hedda, mother of [name withheld]"]


def test_refused_circumstances_leave_other_pages_and_headlines_until_the_family_agrees(source, reviewer):
    passage = "Ines and Pell were found strangled in the boathouse at dawn"
    report = news("Two strangled in boathouse", "https://news.example/two-strangled")
    ines = published(Citation(report.id, quotation=passage))
    pell = published(Citation(report.id, quotation=passage), "Pell Oster")
    maud = published(Citation(report.id, quotation=f"Maud said that {passage}, and wept"), "Maud Quell")
    add_fact(pell, Citation(report.id, quotation="Pell kept bees"), "occupation", "Beekeeper")
    add_fact(ines, source, "occupation", "Teacher")
    a_wish(a_relative(ines), Matter.CIRCUMSTANCES, False)
    assert public_outputs.where("strangled", public_outputs.served()) == []
    assert "Pell kept bees" in page(pell) and "Report of the inquiry" in page(ines)
    assert "another family has asked" in Moderator(reviewer).text("person", maud)


def test_a_reviewer_can_say_that_a_headline_tells_nothing(reviewer):
    report = news("A teacher remembered")
    a_wish(a_relative(published(report)), Matter.CIRCUMSTANCES, False)
    assert read.source(report.id).title == "[not shown]"
    Moderator(reviewer).submit("mention", waiting()[0].id, meant="nobody")
    assert read.source(report.id).title == "A teacher remembered"


def test_hiding_more_never_brings_a_name_back(source, other_source, reviewer):
    pell, ines = (
        published(source, "Pell Oster", story="He knew Nessa Quill and Ines Valderrey."),
        published(other_source),
    )
    set_shown(reviewer, claims(add_fact(ines, source, "name", "Nessa Quill")), False)
    retract_source(reviewer, other_source.id, "Forged")
    assert shown(pell, "story") == ["He knew [name withheld] and [name withheld]."]


def test_a_withdrawn_name_leaves_a_description_and_a_short_name_in_another_script(source, reviewer):
    ines, child = published(source), published(source, "Unborn child of Ines Valderrey")
    add_fact(ines, source, "name", "王伟")
    friend = published(source, "Pell Oster", story="他和王伟一起。")
    withdraw(reviewer, them(ines), "Asked")
    assert shown(child, "name") + shown(friend, "story") == [
        "Unborn child of [name withheld]",
        "他和[name withheld]一起。",
    ]


def test_a_withdrawn_sons_obituary_does_not_become_his_fathers(source, reviewer):
    obituary = news("Juan Perez, 17, drowned")
    boy, father = published(obituary, "Juan Perez"), published(source, "Juan Perez", story="His son Juan Perez died.")
    add_fact(father, obituary, "home", "Averil")
    withdraw(reviewer, them(boy), "Asked")
    assert (read.source(obituary.id).title, shown(father, "story"), len(waiting())) == ("[not shown]", [], 2)


def test_a_gap_does_not_give_away_the_surname_of_a_relative_in_another_event(source, reviewer):
    event = public_event(source)
    pell = published(source, "Pell Oster", event=event, story="His aunt Mrs Orvel raised him.")
    aunt = published(source, "Ana Orvel", event=public_event(source, title="The flood"))
    relate(reviewer, pell, Relative(aunt, "sibling"), Citation(source.id))
    protect_names(reviewer, event.id, ["Viktor Orvel"])
    assert shown(pell, "story") == []


@pytest.mark.parametrize(
    ("protected", "name"),
    [("Виктор Иванович Квелов", "Виктор Петрович Квелов"), ("طارق خالد الفلاني", "خالد طارق الفلاني")],
)
def test_protecting_a_name_leaves_the_page_of_a_man_with_another_fathers_name(source, reviewer, protected, name):
    person = published(source, name, event=(event := public_event(source)))
    protect_names(reviewer, event.id, [protected])
    assert shown(person, "name") == [name]


def test_a_surname_that_is_kept_off_her_page_leaves_her_own_texts(reviewer):
    obituary = news("Miss Valderrey mourned")
    ines = published(obituary, "Ines", story="Miss Valderrey danced.")
    set_shown(reviewer, claims(add_fact(ines, obituary, "name", "Ines Valderrey")), False)
    assert public_outputs.where("Valderrey", public_outputs.served()) == []


def test_the_queue_does_not_tell_whose_confidential_name_it_is(source, reviewer, administrator):
    secret, ines = add_source(operator(), SourceDetails("Testimony", confidential=True)), published(source)
    set_shown(administrator, claims(add_fact(ines, secret, "name", "Nessa Quill")), False)
    published(source, "Pell Oster", story="He rowed with Nessa Quill.")
    assert "Quill" not in Moderator(reviewer).text("mentions", show="settled")
    assert Moderator(reviewer).open("mention", Mention.objects.get().id).status_code == 403
    assert "Quill" in Moderator(administrator).text("mentions", show="settled")


def test_another_save_does_not_let_a_contributors_draft_change_older_words(source, contributor, administrator):
    change_settings(administrator, {"introduction": "Founded by Maud Vane."})
    pell = published(source, "Pell Oster", story="He knew Maud Vane.", home="Averil")
    draft(source, "Maud Vane", by=contributor)
    change_settings(administrator, {"method": "We check twice."})
    for showing in (False, True):
        set_shown(administrator, Claim.objects.filter(field="home"), showing)
    assert [read.site().introduction, *shown(pell, "story")] == ["Founded by Maud Vane.", "He knew Maud Vane."]


def test_an_answer_given_while_two_were_merged_is_asked_again_when_they_part(source, other_source, reviewer):
    published(other_source, "Pell Oster", story="He rowed with Juan Perez.")
    one, two, gone = (published(source, "Juan Perez") for _ in range(3))
    withdraw(reviewer, them(gone), "Asked")
    head = merge(reviewer, one, two)
    answer(reviewer, waiting()[0].id, head)
    unmerge(reviewer, min({one, two} - {head}), "Two men")
    assert len(waiting()) == 1


def test_many_pages_that_name_one_another_are_all_current_after_a_publish_and_after_a_rebuild(db, monkeypatch):
    names = [f"{given} Quill" for given in ("Ana", "Jon", "Maud", "Pell", "Rosa", "Tam")]
    batch = imported(
        "name,outcome,story\n" + "".join(f"{each},died,They knew {' and '.join(names)}.\n" for each in names)
    )
    for module in (transactions, derived_tables, stale_records):
        monkeypatch.setattr(module, "BATCH_SIZE", 2)
    call_command("publish", "--import", batch.id, "--basis", "public-record", stdout=io.StringIO())
    published_so = set(PublicPerson.objects.values_list("document", "stale"))
    assert [stale or "withheld" in document for document, stale in published_so] == [False] * 6
    derived_tables.rebuild_everything(operator())
    assert set(PublicPerson.objects.values_list("document", "stale")) == published_so


def test_a_victim_keeps_the_womans_form_of_a_protected_surname(source, reviewer):
    event = public_event(source, account="Орвелова А. С. продавала цветы.")
    protect_names(reviewer, event.id, ["Виктор Иванович Орвелов"])
    published(source, "Анна Сергеевна Орвелова", event=event)
    assert event_says(event) == ["Орвелова А. С. продавала цветы."]
