"""A reviewer says who is meant, and an administrator erases one of two namesakes."""

from playwright.sync_api import expect

from archive.curation.accounts.setup import operator
from archive.curation.mentions.protected_names import protect_names
from tests.factories import a_letter, draft, event_says, public_event, published, shown

from .conftest import look


def test_answering_tying_a_letter_and_erasing_among_namesakes(open_page, administrator, source, other_source):
    event = public_event(source, account="The school was quiet that morning. Mrs Orvel opened the door at eight.")
    published(source, "Ana Sofia Orvel", event=event, age="60")
    protect_names(operator(), event.id, ["Viktor Orvel"])
    boy = draft(other_source, "Juan Perez", age="17")
    published(other_source, "Juan Perez", age="60")
    wife, friend = (
        published(source, name, story=story)
        for name, story in (("Rosa Quell", "She married Juan Perez in 1971."), ("Pell Oster", "Juan Perez sat by him."))
    )
    letter = a_letter(kind="removal", text="Please take my son Juan Perez out of your archive.")
    desk = open_page(administrator)

    desk.get_by_role("heading", name="Who is meant?").get_by_role("link").click()
    look(desk, "who-is-meant")
    desk.get_by_role("listitem").filter(has_text="opened the door").get_by_role("link", name="Answer").click()
    desk.get_by_label("Ana Sofia Orvel").check()
    look(desk, "who-is-meant-question")
    desk.get_by_role("button", name="Save").click()
    desk.get_by_role("button", name="Confirm").click()
    expect(desk.locator(".report")).to_contain_text("Mrs Orvel opened")
    assert "Mrs Orvel" in event_says(event)[0]

    desk.goto(f"/admin/letters/{letter.id}/")
    desk.get_by_role("link", name="Say whom it is about").click()
    desk.get_by_label("aged 17").check()
    look(desk, "letter-tie")
    desk.get_by_role("button", name="Save").click()
    expect(desk.get_by_role("link", name="Withdraw")).to_be_visible()

    desk.goto(f"/admin/people/{boy}/erase/")
    desk.get_by_role("listitem").filter(has_text="sat by him").get_by_role("checkbox").check()
    desk.get_by_label("Why?").fill("His mother asked.")
    desk.get_by_label("cannot be undone").check()
    look(desk, "erase-among-namesakes")
    desk.get_by_role("button", name="Erase for good").click()
    desk.get_by_role("link", name="Look at them").click()
    look(desk, "after-an-erasure")
    desk.get_by_role("button", name="Someone else").click()
    desk.get_by_role("button", name="Confirm").click()
    expect(desk.get_by_text("There is nothing here.")).to_be_visible()
    assert shown(wife, "story") + shown(friend, "story") == [
        "She married Juan Perez in 1971.",
        "[name withheld] sat by him.",
    ]
