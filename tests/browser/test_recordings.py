"""From a box of tapes and scans to a voice on the site, and off it again."""

import re

from playwright.sync_api import expect

from archive.models import Claim, SourceFile
from archive.preservation.files.stored_files import read_stored
from tests.browser.conftest import look
from tests.factories import published
from tests.recordings import needs_tesseract, scan, wav, work


def chosen(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def add_source(page, title, *files):
    page.goto("/admin/sources/add/")
    page.get_by_label("Title", exact=True).fill(title)
    page.get_by_label("Its files").set_input_files(list(files))
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title, timeout=20_000)
    return page.url


def seek(page, seconds):
    player = page.locator("audio, video")
    player.evaluate("player => player.readyState || new Promise(ready => player.onloadedmetadata = ready)")
    player.evaluate("(player, to) => new Promise(done => { player.onseeked = done; player.currentTime = to })", seconds)


@needs_tesseract
def test_a_moderator_cites_a_scan_and_a_recording_and_a_reader_hears_an_excerpt_until_the_withdrawal(
    open_page, reviewer, source, settings, tmp_path
):
    settings.MEMORIAL_HOME = tmp_path
    person, page = published(source), open_page(reviewer)
    # Large enough to be sent in pieces, of which one is lost on the way.
    tape = wav(90, rate=48_000)
    page.route("**/pieces/", lambda route: route.abort(), times=1)
    testimony = add_source(page, "Her sister's testimony", chosen("rosa.wav", tape))
    assert read_stored(SourceFile.objects.get().original) == tape
    pages = (
        "Register of burials\nParish of Averil",
        "Ines Valderrey, teacher\nBuried 3 March 1977\nWitness: Tam Reedling",
    )
    add_source(page, "Register of burials", chosen("register.pdf", scan(*pages)))
    expect(page.get_by_text("Its pages are being prepared and read.")).to_be_visible()
    work()
    expect(page.get_by_text("Machine-read")).to_be_visible(timeout=20_000)

    # A name that stands only in the scan, and is asked for in another spelling.
    page.goto("/admin/sources/")
    page.get_by_role("searchbox").fill("Tam Readling")
    page.keyboard.press("Enter")
    expect(page.locator(".excerpt")).to_have_text("Witness: Tam Reedling")
    look(page, "source-search")
    page.get_by_role("link", name="Page 2").click()
    expect(page.get_by_role("img", name="Page 2")).to_be_visible()
    look(page, "source-scan")
    page.locator(".found", has_text="Tam Reedling").click()
    expect(page.locator("[name=fact-name]")).to_have_value("Tam Reedling")
    expect(page.get_by_label("Where in it")).to_have_value("page 2")
    page.on("dialog", lambda dialog: dialog.accept())

    # The scan is suggested for the person whom it names, and a region of its page is cited.
    page.goto(f"/admin/people/{person}/")
    look(page, "source-suggested")
    page.locator("#suggested").get_by_role("link", name="Add what it says").click()
    expect(page.get_by_label("Where in it")).to_have_value("page 2")
    page.locator(".found", has_text="3 March 1977").click()
    page.locator(".pane").get_by_role("button", name="Died", exact=True).click()
    page.get_by_role("link", name="Previous page").click()
    page.get_by_role("button", name="Zoom in").click()
    expect(page.get_by_role("img", name="Page 1")).to_be_visible()
    page.get_by_role("link", name="Next page").click()
    expect(page.get_by_role("img", name="Page 2")).to_be_visible()
    page.locator(".sheet").scroll_into_view_if_needed()
    box = page.locator(".sheet").bounding_box()
    page.mouse.move(box["x"] + 0.045 * box["width"], box["y"] + 0.225 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.445 * box["width"], box["y"] + 0.365 * box["height"])
    page.mouse.up()
    look(page, "source-citing")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("button", name="Confirm").click()
    page.wait_for_url(f"**/people/{person}/")
    died = Claim.objects.get(field="died")
    assert (died.value, died.quotation) == ("1977-03-03", "Buried 3 March 1977")
    assert re.fullmatch(r"page 2, region 4,2[23],41,1[45]", died.locator)
    expect(page.locator("#suggested")).to_have_count(0)
    page.locator("#field-died").get_by_role("link", name="Register of burials").click()
    expect(page.locator(".sheet rect")).to_have_attribute("width", "41")
    assert page.locator(".sheet").bounding_box()["width"] > 1.5 * page.locator(".window").bounding_box()["width"]

    # A transcript is typed beside the player, and a minute is cited.
    page.goto(testimony)
    page.get_by_role("link", name="Type or import a transcript").click()
    for seconds, words in (
        (2, "We lived by the quay."),
        (65, "Ines Valderrey taught us to sing."),
        (80, "That is all."),
    ):
        seek(page, seconds)
        page.get_by_label("The text").press("Control+Enter")
        page.keyboard.type(words)
    look(page, "source-transcript")
    page.get_by_role("button", name="Save", exact=True).click()
    page.locator(".found", has_text="Ines Valderrey").click()
    page.wait_for_url(f"**/people/{person}/**")
    seek(page, 67)
    page.get_by_role("button", name="Cite this moment").click()
    page.get_by_text("More facts").click()
    page.locator("[name=fact-occupation]").fill("Teacher")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("button", name="Confirm").click()
    page.wait_for_url(f"**/people/{person}/")
    page.locator("#field-occupation").get_by_role("link", name="Her sister's testimony").click()
    page.wait_for_url("**/?at=00%3A01%3A07")
    expect(page.locator("audio")).to_have_js_property("currentTime", 67)
    expect(page.locator(".here")).to_contain_text("taught us to sing")

    page.get_by_role("link", name="Let readers hear it").click()
    seek(page, 65)
    page.get_by_role("button", name="Use the player’s time").first.click()
    page.get_by_label("To", exact=True).fill("1:20")
    page.get_by_label("What is it?").fill("Her sister remembers")
    page.get_by_label("Credit").fill("Recorded by the Averil history group")
    page.get_by_label("The speaker’s consent").fill("She signed our form on 2 May.")
    page.get_by_role("button", name="Show what readers will get").click()
    expect(page.locator(".excerpt")).to_have_text("Ines Valderrey taught us to sing.")
    look(page, "source-clearing")
    page.get_by_role("button", name="Clear it for readers").click()
    expect(page.get_by_text("It is being cut")).to_be_visible()
    work()
    page.reload()
    expect(page.get_by_role("link", name="Readers can hear it")).to_be_visible()
    look(page, "source-recording")

    reader = open_page()
    reader.goto(f"/people/{person}/")
    reader.get_by_role("link", name="Listen").click()
    player = reader.locator("video")
    expect(player).to_have_js_property("paused", True)
    with reader.expect_response("**/sound.mp3") as fetched:
        player.evaluate("player => player.play()")
    player.evaluate("player => new Promise(heard => player.ontimeupdate = () => player.currentTime > 0.3 && heard())")
    seek(reader, 6)
    assert (fetched.value.status, round(player.evaluate("player => player.duration"))) == (206, 15)
    assert player.evaluate("player => player.webkitAudioDecodedByteCount") > 0
    assert player.evaluate("player => player.textTracks[0].activeCues[0].text") == "Ines Valderrey taught us to sing."
    player.evaluate("player => player.pause()")
    look(reader, "public-recording")

    page.goto(f"/admin/people/{person}/withdraw/")
    page.get_by_label("Why?").fill("The family asked.")
    page.get_by_role("button", name="Withdraw").click()
    page.wait_for_url(f"**/people/{person}/")
    assert reader.request.get(fetched.value.url).status == 410
