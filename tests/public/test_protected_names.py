import pytest

from archive.curation.events.records import choose_leading_toll, edit_event, publish_events
from archive.curation.mentions.protected_names import end_protection, protect_names, set_attribution
from archive.curation.people.publication import checklist, withdraw
from archive.curation.sources.records import SourceDetails, add_source
from archive.curation.transactions import NotAllowed
from archive.example import ensure_example
from archive.matching.mentions.bearers import Bearer, NameState
from archive.matching.mentions.masks import as_shown
from archive.matching.mentions.verdicts import Context, Passage, judge
from archive.models import Event, ProtectedName
from archive.public import read
from archive.values.facts import Citation
from archive.values.types.counts import Toll
from archive.values.types.moments import Moment
from tests.factories import add_claim, add_event_fact, add_fact, an_event, published, shown, them
from tests.promises import public_outputs

NAMES = ["Corvin Marrowgate", "d’Orvel, Jean", "Piet van der Quell", "柯文海", "كورفين مروغيت"]


def without_protected(text, names):
    bearers = [Bearer(str(number), name, NameState.PROTECTED) for number, name in enumerate(names)]
    return as_shown(text, judge([passage := Passage(text)], bearers, Context()).get(passage, []))


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("set by Corvin Marrowgate, 20", "set by [name withheld], 20"),
        ("CÓRVIN MÁRROWGATE’s coat", "[name withheld]’s coat"),
        ("Ma\u0301rrowgate", "[name withheld]"),
        ("Mr Marrowgate and the Marrowgates", "Mr [name withheld] and the [name withheld]"),
        ("C. Marrowgate", "[name withheld]"),
        ("corvin-marrowgate, #CorvinMarrowgate2", "[name withheld], #[name withheld]2"),
        ("Jean D'Orvel said", "[name withheld] said"),
        ("Piet van der Quell drove the van", "[name withheld] drove the van"),
        ("他说，是柯文海。", "他说，是[name withheld]。"),
        ("قال لمروغيت", "قال [name withheld]"),
        ("Corvin, aged six, grew marrows by the gate", "Corvin, aged six, grew marrows by the gate"),
    ],
)
def test_a_protected_name_is_caught_however_it_is_written(text, public):
    assert without_protected(text, NAMES) == public


@pytest.mark.parametrize(
    ("address", "holds"),
    [
        ("https://news.example/2012/corvin-marrowgate-named", True),
        ("https://news.example/who_was_M%C3%A1rrowgate", True),
        ("https://news.example/themarrowgatefile", True),
        ("https://news.example/harbour-school", False),
    ],
)
def test_a_protected_name_is_found_in_a_web_address(address, holds):
    assert (without_protected(address, NAMES) != address) is holds


def test_protecting_a_name_takes_it_from_every_public_output_at_once_and_can_be_ended(contributor, reviewer):
    name = "Corvin Marrowgate"
    source = add_source(reviewer, SourceDetails(f"{name} named", author=name, url="https://news.example/marrowgate"))
    cited = Citation(source.id, f"under {name}", f"{name} did it", f"{name}’s brother")
    war = an_event(title=f"{name}’s year")
    event = an_event(cited, f"The fire set by {name}", war, account=f"{name} set it.", timeline=Moment(name, when=name))
    add_event_fact(event, cited, "toll", Toll(13, 13, f"people, with {name}"))
    choose_leading_toll(reviewer, event.id, f"people, with {name}")
    published(cited, event=event, story="She taught Marrowgate.", home=f"Next door to {name}")
    publish_events(reviewer, Event.objects.all())
    assert len(public_outputs.where("marrowgate", public_outputs.served())) > 10

    protect_names(reviewer, war.id, [name])
    everything = public_outputs.served(searches=["Marrowgate", "Corvin"])
    assert public_outputs.where("marrowgate", everything) == public_outputs.where("corvin", everything) == []
    assert f"/events/{event.id}/" not in everything["/search/?q=Marrowgate"]
    assert "and 12 people who are not named here" in everything[f"/events/{event.id}/"]

    with pytest.raises(NotAllowed):
        end_protection(contributor, ProtectedName.objects.get().id, "Convicted")
    end_protection(reviewer, ProtectedName.objects.get().id, "Convicted")
    assert read.source(source.id).title == f"{name} named"


def test_a_victim_who_shares_the_surname_keeps_her_own_name(source, reviewer):
    event = an_event()
    protect_names(reviewer, event.id, ["Corvin Marrowgate"])
    mother = published(source, "Hedda Marrowgate", event=event, story="Hedda Marrowgate raised Corvin Marrowgate.")
    assert shown(mother, "name") == ["Hedda Marrowgate"]
    assert shown(mother, "story") == ["Hedda Marrowgate raised [name withheld]."]


def test_namesakes_in_other_events_are_untouched_until_they_are_tied_to_this_one(reviewer):
    event, source = an_event(), add_source(reviewer, SourceDetails("The Marrowgate papers"))
    protect_names(reviewer, event.id, ["Corvin Marrowgate"])
    person = published(source, story="She married a Marrowgate.", event=an_event(title="The flood"))
    assert (shown(person, "story"), read.source(source.id).title) == (["She married a Marrowgate."], source.title)
    add_fact(person, source, "event", event)
    assert shown(person, "story") == ["She married a [name withheld]."]
    assert read.source(source.id).title == "The [name withheld] papers"


def test_every_protected_name_applies_to_someone_who_is_tied_to_no_event(reviewer):
    source = add_source(reviewer, SourceDetails("Corvin Marrowgate named"))
    mother = published(source, "Hedda Marrowgate", story="She raised Corvin Marrowgate.")
    protect_names(reviewer, an_event().id, ["Corvin Marrowgate"])
    assert shown(mother, "story") == ["She raised [name withheld]."]
    assert read.source(source.id).title == "[name withheld] named"


def test_the_example_never_names_the_man_who_set_the_fire_or_his_brother(db):
    ensure_example()
    everything = public_outputs.served()
    assert public_outputs.where("[name withheld]", everything)
    assert public_outputs.where("Corvin", everything) == public_outputs.where("Edric", everything) == []


@pytest.mark.parametrize(
    ("name", "text", "public"),
    [
        ("สมศักดิ์ ศรีสุข", "by สมศักดิ์ ศรีสุข then", "by [name withheld] then"),
        ("ကျော်ဇော မင်းထွန်း", "by မင်းထွန်း then", "by [name withheld] then"),
        ("Soldier Q", "A soldier saw Soldier Q.", "A soldier saw [name withheld]."),
        ("Corvin M.", "Corvin M. and Corvin Oster", "[name withheld]. and Corvin Oster"),
        ("Agent 471", "Agent 471, page 471", "[name withheld], page 471"),
        ("Корвин Марровгатов", "с Марровгатовым", "с [name withheld]"),
    ],
)
def test_names_that_are_not_two_latin_words_are_caught_too(name, text, public):
    assert without_protected(text, [name]) == public


def test_a_name_is_withheld_from_the_title_of_the_larger_event(source, reviewer):
    parent = an_event(source, "The Marrowgate killings")
    event = an_event(source, "The fire", parent)
    publish_events(reviewer, Event.objects.all())
    protect_names(reviewer, event.id, ["Corvin Marrowgate"])
    assert public_outputs.where("Marrowgate", public_outputs.served()) == []


def test_a_contributor_cannot_end_a_protection_by_a_side_door(source, reviewer, contributor):
    war = an_event(title="The war")
    raid = an_event(title="The raid", parent=war)
    protect_names(reviewer, war.id, ["Corvin Marrowgate"])
    with pytest.raises(NotAllowed):
        edit_event(contributor, raid.id, "The raid", None)
    person = published(source, story="Marrowgate saw it.")
    add_claim(person, source, "event", an_event(title="The flood"), contributor)
    assert shown(person, "story") == ["[name withheld] saw it."]


def test_a_victim_who_shares_the_surname_keeps_her_name_on_other_pages_while_she_is_shown(source, reviewer):
    event = an_event(source, account="Hedda Marrowgate was the first.")
    mother = published(source, "Hedda Marrowgate", event=event)
    protect_names(reviewer, event.id, ["Corvin Marrowgate"])
    assert read.event(event.id)[0].settled("account").text == "Hedda Marrowgate was the first."
    withdraw(reviewer, them(mother), "Her sister asked")
    assert read.event(event.id)[0].settled("account").text == "[name withheld] was the first."


def test_someone_whose_whole_name_is_protected_has_no_page(source, reviewer):
    event = an_event()
    person = published(source, "Corvin Marrowgate", event=event)
    protect_names(reviewer, event.id, ["Marrowgate, Corvin"])
    assert public_outputs.where("Corvin", public_outputs.served()) == []
    assert "own name is a protected name" in checklist(person)[3].words
    end_protection(reviewer, ProtectedName.objects.get().id, "Wrongly accused")
    assert shown(person, "name") == ["Corvin Marrowgate"]


def test_an_event_can_say_who_is_held_responsible_there_and_nowhere_else(source, reviewer, administrator):
    finding = "The inquiry found that Corvin Marrowgate gave the order, as Edric Quell testified."
    event = an_event(source, account="Corvin Marrowgate came at night.", responsibility=finding)
    protect_names(reviewer, event.id, ["Corvin Marrowgate", "Edric Quell"])
    publish_events(reviewer, Event.objects.all())
    assert public_outputs.where("gave the order", public_outputs.served()) == []
    named = [ProtectedName.objects.get(spelling="Corvin Marrowgate").id]
    with pytest.raises(NotAllowed):
        set_attribution(reviewer, event.id, True, named, "We exist for accountability")
    set_attribution(administrator, event.id, True, named, "We exist for accountability")
    document = read.event(event.id)[0]
    assert document.settled("responsibility").text == finding.replace("Edric Quell", "[name withheld]")
    assert document.settled("account").text == "[name withheld] came at night."
