from playwright.sync_api import expect

from archive.curation.accounts.setup import operator
from archive.curation.site.settings import change_settings
from archive.curation.sources.records import SourceDetails, add_source, add_text
from archive.example.reports import SECOND_REPORT
from tests.browser.conftest import look
from tests.browser.test_volunteer_alone import follow, press

# Where to press and where to let go, so as to select these words. Marked names break a passage into several nodes.
ENDS = """words => {
    const passage = [...document.querySelectorAll(".passages p")].find(each => each.textContent.includes(words));
    passage.scrollIntoView({block: "center"});
    const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT), letters = [];
    for (let node; node = walker.nextNode(); ) for (let at = 0; at < node.length; at++) letters.push([node, at]);
    const start = passage.textContent.indexOf(words);
    return [[start, "left", 1], [start + words.length - 1, "right", -1]].map(([place, side, inward]) => {
        const [node, at] = letters[place], range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + 1);
        const box = range.getBoundingClientRect();
        return [box[side] + inward, box.top + box.height / 2];
    });
}"""


def quote(page, words):
    page.wait_for_load_state()
    start, end = page.evaluate(ENDS, words)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()
    expect(page.get_by_label("Its words")).to_have_value(words)


def enter_child(page, words, name, age):
    quote(page, words)
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("What happened", exact=True).select_option("Died")
    page.get_by_label("Age", exact=True).fill(age)


def test_a_contributor_reads_a_report_into_drafts_and_a_reviewer_publishes_them(open_page, contributor, reviewer):
    change_settings(operator(), {"second_review": True})
    page = open_page(contributor)
    follow(page, "Add a source")
    page.get_by_label("Title").fill("Marrowgate’s victims named")
    page.get_by_label("Its text").fill(SECOND_REPORT)
    press(page, "Save")

    enter_child(page, "They were Anton and Tove.", "Anton", "6 or 7")
    page.get_by_label("A new event").check()
    page.get_by_label("What is the event called?").fill("The fire at the harbour school")
    page.get_by_label("Are there names to protect?").fill("Corvin Marrowgate")
    press(page, "Save and add another")
    expect(page.locator("mark")).to_have_text(["They were Anton and Tove."])

    enter_child(page, "Piet Corrowin, whose daughter Maud was seven", "Maud Corrowin", "7")
    expect(page.get_by_label("Where in it")).to_have_value("paragraph 3")
    page.get_by_text("More about the name").click()
    page.get_by_label("The name is inferred").check()
    press(page, "Save and add another")

    enter_child(page, "Anton Yarrowby, 6", "Anton Yarrowby", "6")
    press(page, "Save and add another")
    look(page, "likely-the-same")
    page.get_by_label("Yes: add these facts to Anton").check()
    press(page, "Save and add another")

    follow(page, "How many people")
    page.get_by_role("button", name="Quote from paragraph 2").click()
    page.get_by_label("How many people").fill("11")
    page.get_by_label("Who is counted").fill("people lost at the school")
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("waits for another moderator")
    expect(page.get_by_role("button", name="Accept")).to_have_count(0)

    page = open_page(reviewer)
    look(page, "desk-with-work")
    follow(page, "The fire at the harbour school")
    page.get_by_role("button", name="Accept: How many people").click()
    follow(page, "Choose the count that leads")
    page.get_by_label("11 people lost at the school").check()
    press(page, "Save")
    follow(page, "Review")
    follow(page, "Marrowgate’s victims named")
    press(page, "Publish the drafts…")
    expect(page.frame_locator("iframe[title='Maud Corrowin']").locator("h1")).to_have_text("Maud Corrowin")
    look(page, "bulk-samples")
    page.get_by_label("Next of kin were told").check()
    press(page, "Publish them")
    expect(page.locator("main")).to_contain_text("The waiting period")
    look(page, "bulk-report")
    follow(page, "People")
    press(page, "Publish the drafts…")
    page.get_by_label("Next of kin were told").check()
    page.get_by_label("The waiting period has passed").check()
    press(page, "Publish them")
    press(page, "Confirm")
    expect(page.locator("main")).to_contain_text("2 people were published.")

    reader = open_page(java_script_enabled=False)
    reader.goto("/")
    follow(reader, "The fire at the harbour school")
    expect(reader.locator(".names a")).to_have_text(["Anton Yarrowby", "Maud Corrowin"])
    expect(reader.locator("main")).to_contain_text("and nine people who are not named here")
    follow(reader, "Maud Corrowin")
    expect(reader.locator("main")).to_contain_text("Maud Corrowin (inferred)")
    expect(reader.locator("main")).to_contain_text("[name withheld]’s victims named, paragraph 3")


def test_picking_a_source_brings_its_text_and_takes_no_passage_from_another(open_page, reviewer):
    for title, text in (("Cutting", "She sang."), ("Inquiry", "She rowed.")):
        add_text(reviewer, add_source(reviewer, SourceDetails(title)).id, text)
    page = open_page(reviewer)
    follow(page, "Add a person")
    page.get_by_label("Name", exact=True).fill("Pell")
    page.locator("#id_source").select_option(label="Cutting")
    page.get_by_role("button", name="Quote from paragraph 1").click()
    expect(page.get_by_label("Its words")).to_have_value("She sang.")
    page.locator("#id_source").select_option(label="Inquiry")
    expect(page.locator(".passages")).to_have_text("She rowed.")
    expect(page.get_by_label("Its words")).to_have_value("")
    expect(page.get_by_label("Name", exact=True)).to_have_value("Pell")


def test_a_picker_looks_up_what_it_has_no_room_for(open_page, reviewer):
    add_source(reviewer, SourceDetails("Crónica del puerto"))
    for number in range(30):
        add_source(reviewer, SourceDetails(f"Cutting {number}"))
    page = open_page(reviewer)
    follow(page, "Add a person")
    expect(page.locator("#id_source")).not_to_contain_text("Crónica")
    page.locator(".when-picked").get_by_label("Type to find another").fill("cronica")
    expect(page.locator("#id_source option:checked")).to_have_text("Crónica del puerto")
