"""Every kind of public page, as readers meet it: on a phone, in the dark, right to left, by keyboard and on paper."""

import os
from pathlib import Path

import pypdfium2
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from archive.curation.accounts.setup import operator
from archive.curation.families.contacts import make_link
from archive.curation.families.submissions import Post, receive
from archive.curation.site.appearance import change_presentation
from archive.curation.sources.records import SourceDetails, add_source, retract_source
from archive.example import ensure_example
from archive.models import Event, FamilyContact, PersonLabel, Source
from archive.public import read
from archive.values.types.base import NOT_KNOWN
from memorial.api import downloads
from memorial.pages.events.tolls import key_of
from memorial.pages.lists import pagination
from memorial.pages.people import gatherings
from tests.browser.conftest import WCAG
from tests.factories import add_fact, an_event, published
from tests.images import give_portrait, photograph
from tests.pages.factories import crowd

PAGES = {
    "home": "/",
    "names": "/people/",
    "narrowed": "/people/?year=1977",
    "person": "/people/{ines}/",
    "disputed": "/people/{samir}/",
    "remembrance": "/people/{ines}/remembrance/",
    "cite": "/people/{ines}/cite/",
    "events": "/events/",
    "event": "/events/{fire}/",
    "large-event": "/events/{flood}/",
    "event-names": "/events/{flood}/names/page/2/",
    "figure": "/events/{fire}/figures/" + key_of("people injured who survived") + "/",
    "book": "/events/{fire}/book/",
    "aloud": "/events/{fire}/aloud/",
    "lives": "/events/{fire}/book/lives/",
    "plaques": "/events/{fire}/plaques/",
    "places": "/places/",
    "notices": "/notices/",
    "source": "/sources/{year_on}/",
    "search": "/search/?q=ines",
    "similar-names": "/search/?q=samer&age=30-44",
    "nothing-found": "/search/?q=zzz",
    "about": "/about/",
    "corrections": "/corrections/",
    "write": "/write/",
    "receipt": "/letters/a-private-link/",
    "family": "/family/{family}/",
    "downloads": "/downloads/",
    "not-found": "/nowhere/",
    "gone": "/people/{gone}/",
    "retracted": "/sources/{retracted}/",
}
# The rules whose answer can depend on the colours or the width. The rest are asked once for each page.
BY_SIGHT = {"runOnly": ["color-contrast", "link-in-text-block", "target-size", "scrollable-region-focusable"]}
# Each page is seen at both widths and in both schemes, in each language. The scheme changes only colours, and the width
# none, as tests/pages/test_look.py makes sure, so the other pairings can show nothing more.
VIEWS = {"en": ((320, "dark"), (1280, "light")), "ar": ((1280, "dark"), (320, "light"))}
# The frame is the same on every page, and the journey below goes through it. Radio buttons share one stop.
WATCH_THE_KEYBOARD = """() => {
    const main = document.querySelector("main");
    const offered = "a, button, summary, select, textarea, input:not([type=hidden])";
    const stop = each => each.type == "radio" ? main.querySelector(`[name="${each.name}"]`) : each;
    window.unreached = new Set([...main.querySelectorAll(offered)].map(stop));
    const stops = unreached.size;
    document.querySelectorAll("script:not([type='application/ld+json'])").forEach(each => unreached.add(each));
    addEventListener("focusin", ({target}) => {
        if (getComputedStyle(target).outlineStyle != "none") unreached.delete(stop(target));
    });
    main.focus();
    return stops;
}"""


@pytest.fixture
def pages(transactional_db, monkeypatch):
    """The example, with an event that is large once pages are made short."""
    monkeypatch.setattr(gatherings, "is_local", lambda address: False)
    ensure_example()
    monkeypatch.setattr(pagination, "NAMES_PER_PAGE", 10)
    monkeypatch.setattr(pagination, "LETTERS_FROM", 10)
    user, flood = operator(), an_event(title="The flood")
    register, retracted = (add_source(user, SourceDetails(title)) for title in ("Register", "Rumour"))
    people = [{"name": f"{letter}ell", "died": "1977", "age": "30"} for letter in "BCDFGHJKLMNP"]
    crowd(register, [{**each, "event": flood} for each in (*people, {"name": NOT_KNOWN, "count": "60"})])
    gone = published(retracted, "Sunniva Ambry")
    retract_source(user, retracted.id, "It was made up.")
    change_presentation(user, licence="CC-BY-4.0", terms="", accent="#c2553f")
    labels = {"ines": "Ines Valderrey", "samir": "Samir Darwazi"}
    ids = {key: PersonLabel.objects.get(name=name).pk for key, name in labels.items()}
    ids |= {"fire": Event.objects.get(title__contains="fire").id, "flood": flood.id, "retracted": retracted.id}
    ids |= {"year_on": Source.objects.get(title="A year on").id, "gone": gone}
    receive(Post("memory", "She taught me to swim."), "a-private-link", "a reader")
    ids["family"] = make_link(user, FamilyContact.objects.get().pk)
    return {name: address.format(**ids) for name, address in PAGES.items()}


def faults_of(page, name, language):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    options, faults = WCAG, []
    for width, scheme in VIEWS[language]:
        page.set_viewport_size({"width": width, "height": 720})
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, f"{name} is wider than {width} px"
        found = page.evaluate(
            "options => axe.run(options).then(found => found.violations.map(each => [each.id, each.nodes[0].html]))",
            {**options, "resultTypes": ["violations"]},
        )
        faults += [(name, language, scheme, width, *each) for each in found]
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"public-{name}-{language}-{scheme}-{width}.png"), full_page=True)
        options = BY_SIGHT
    return faults


def out_of_reach(page):
    """Whatever the page offers that Tab does not reach, or reaches with no sign. Also any script that it would need."""
    stops = page.evaluate(WATCH_THE_KEYBOARD)
    for _press in range(stops):
        page.keyboard.press("Tab")
    return page.evaluate("[...unreached].map(each => each.outerHTML)")


def test_every_kind_of_page_is_accessible_sets_no_cookie_and_asks_nothing_of_another_host(
    pages, open_page, live_server, monkeypatch
):
    page, asked, faults = open_page(), [], []
    page.add_init_script(Axe().axe_script)
    page.on("request", lambda request: asked.append(request.url))
    for language, prefix in (("en", ""), ("ar", "/ar")):
        for name, address in pages.items():
            status = {"not-found": 404, "gone": 410, "retracted": 410}.get(name, 200)
            assert page.goto(prefix + address).status == status
            expect(page.locator(f"html[lang={language}] .invented")).to_be_visible()
            faults += faults_of(page, name, language)
            if language == "en":
                faults += [(name, "keyboard", each) for each in out_of_reach(page)]
        with monkeypatch.context() as patch:
            patch.setattr(read, "parts_of", lambda *given: 1 / 0)
            assert page.goto(f"{prefix}/events/page/1/").status == 500
            faults += faults_of(page, "fault", language)
        with monkeypatch.context() as patch, downloads._turn:
            patch.setattr(downloads, "LARGE", 0)
            assert page.goto(f"{prefix}/downloads/people.csv").status == 429
            faults += faults_of(page, "wait", language)
    assert not faults, "\n".join(map(str, faults))
    assert [url for url in asked if not url.startswith(live_server.url)] == []
    assert page.context.cookies() == []


def test_with_no_javascript_and_no_mouse_a_reader_narrows_the_names_and_follows_a_fact_to_its_source(pages, open_page):
    page = open_page(java_script_enabled=False)

    def tab_to(target):
        for _press in range(80):
            page.keyboard.press("Tab")
            if target.and_(page.locator(":focus")).count():
                return expect(target).not_to_have_css("outline-style", "none")
        pytest.fail(f"The keyboard does not reach {target}.")

    def press(target):
        tab_to(target)
        page.keyboard.press("Enter")

    page.goto(pages["names"])
    press(page.get_by_role("link", name="Skip to the content"))
    press(page.get_by_text("Narrow the names"))
    tab_to(page.get_by_label("From the year"))
    page.keyboard.type("1994")
    press(page.get_by_role("button", name="Show these names"))
    page.wait_for_url("**from=1994**")
    press(page.get_by_role("link", name="Ines Valderrey"))
    page.wait_for_url("**" + pages["person"])
    press(page.get_by_role("link", name="Source 1").first)
    expect(page.locator("li:target")).to_contain_text("Town names its dead")
    press(page.get_by_role("link", name="Back to where source 1 is cited"))
    expect(page.get_by_text("She went back into the hall")).to_be_hidden()
    press(page.get_by_text("Read about the circumstances"))
    expect(page.get_by_text("She went back into the hall")).to_be_visible()
    press(page.get_by_role("link", name="Share a memory"))
    page.wait_for_url("**/write/**")
    tab_to(page.get_by_label("Your words", exact=True))
    page.keyboard.type("She taught me to read.")
    press(page.get_by_role("button", name="Send"))
    expect(page.get_by_role("heading", name="Thank you for writing")).to_be_visible()
    press(page.get_by_role("link", name="Search", exact=True))
    page.wait_for_url("**/search/")
    tab_to(page.get_by_label("Look for a name"))
    page.keyboard.type("samer\n")
    expect(page.get_by_role("link", name="Samir Darwazi")).to_be_visible()
    press(page.get_by_role("link", name="العربية"))
    expect(page.get_by_role("link", name="سمير دروزي")).to_be_visible()


def test_a_full_remembrance_prints_on_one_sheet(transactional_db, source, other_source, open_page):
    facts = {"born": "1961", "born_place": "Port Averil", "died": "1994", "sex": "female", "home": "Quay Street"}
    facts |= {"occupation": "Teacher", "story": "She grew sweet peas. " * 42, "tribute": "She sang flat. " * 15}
    person = published(source, event=an_event(source, place="Port Averil"), **facts)
    add_fact(person, other_source, "name", "إينيس فالديري")
    add_fact(person, other_source, "story", "There is a great deal more to tell. " * 100)
    give_portrait(person, source, photograph((600, 800)))
    page = open_page()
    for prefix, paper in (("", "Letter"), ("/ar", "A4")):
        page.goto(f"{prefix}/people/{person}/remembrance/")
        (sheet,) = pypdfium2.PdfDocument(page.pdf(format=paper))
        text = sheet.get_textpage().get_text_range()
        assert ("sweet peas" in text, source.title in text, person in text) == (True, True, True)
