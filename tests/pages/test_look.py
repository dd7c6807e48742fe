import io
import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from archive.public import read
from memorial.pages import templates
from memorial.pages.site import theme
from tests.images import photograph
from tests.pages.test_pages import words


def test_an_administrator_sets_the_logo_the_colour_and_the_licence(client, as_administrator):
    assert "have not chosen a licence" in client.get("/about/").text
    assert client.get("/logo.png").status_code == 404
    logo = SimpleUploadedFile("logo.jpg", photograph((600, 800)))
    as_administrator.submit("look", logo=logo, accent="FC0", licence="CC-BY-4.0", terms="Tell us.")
    about = client.get("/about/")
    assert "under the licence CC BY 4.0" in words(about)
    assert ('src="/logo.png"' in about.text, 'href="/theme.css"' in about.text) == (True, True)
    image = Image.open(io.BytesIO(client.get("/logo.png").content))
    assert (image.format, max(image.size) <= 160, image.info) == ("PNG", True, {})
    light, dark = re.findall("#[0-9a-f]{6}", client.get("/theme.css").text)
    assert (theme.contrast(light, "#faf8f3") > 7, dark) == (True, "#ffcc00")
    as_administrator.submit("look", no_logo="on")
    assert client.get("/logo.png").status_code == 404


@pytest.mark.parametrize(
    ("answers", "refusal"),
    [({"accent": "red;}"}, "is not a colour"), ({"logo": b"<svg onload='x'/>"}, "not a picture that we can read")],
)
def test_a_bad_colour_or_logo_is_refused_and_nothing_is_saved(as_administrator, answers, refusal):
    answers = {key: SimpleUploadedFile("logo.png", each) if key == "logo" else each for key, each in answers.items()}
    assert refusal in as_administrator.submit("look", licence="CC0-1.0", **answers).text
    assert read.site().licence is None


def test_the_accent_is_measured_against_the_stylesheets_own_backgrounds():
    css = (Path(theme.__file__).parents[2] / "static/memorial/site.css").read_text()
    assert re.findall("--wash: (#\\w+)", css) == [theme.LIGHT_WASH, theme.DARK_WASH]
    assert round(theme.contrast("#000000", "#ffffff")) == 21


def test_a_template_in_the_data_folder_is_used_in_place_of_ours_and_can_extend_it(client, db, settings):
    own = Path(settings.MEMORIAL_HOME, "templates/memorial/about.html")
    own.parent.mkdir(parents=True, exist_ok=True)
    own.write_text('{% extends "original/about.html" %}{% block content %}{{ super() }}Our thanks{% endblock %}')
    try:
        templates._environment.cache_clear()
        assert re.search("How this memorial is kept.*Our thanks", words(client.get("/about/")))
    finally:
        own.unlink()
        templates._environment.cache_clear()


def test_our_indentation_is_not_sent_and_an_operators_is(client, db, settings):
    own = Path(settings.MEMORIAL_HOME, "templates/memorial/parts/licence.html")
    own.parent.mkdir(parents=True, exist_ok=True)
    own.write_text("<pre>A verse,\n  set in</pre>")
    try:
        templates._environment.cache_clear()
        assert [line for line in client.get("/about/").text.splitlines() if line[:1] == " "] == ["  set in</pre>"]
    finally:
        own.unlink()
        templates._environment.cache_clear()


def test_a_fault_of_ours_gets_a_kind_page_in_the_readers_language(client, db, monkeypatch):
    monkeypatch.setattr(read, "totals", lambda *given: 1 / 0)
    client.raise_request_exception = False
    response = client.get("/es/people/")
    assert (response.status_code, "El fallo es nuestro" in response.text) == (500, True)


def test_the_scheme_changes_only_colours_and_the_width_changes_none():
    """The browser tests rely on this to pair each width with one scheme."""
    folder = Path(theme.__file__).parents[2] / "static/memorial"
    css = (folder / "site.css").read_text() + (folder / "forms.css").read_text()
    blocks = re.findall(r"@media ([^{]+)\{(.*?)\n\}", css, re.S)
    assert len(blocks) == css.count("@media") > 0
    for condition, rules in blocks:
        colours = {bool(re.search("#|color|background|opacity", each)) for each in re.findall(r"[\w-]+: [^;]+;", rules)}
        assert colours == {"prefers-color-scheme" in condition}, condition
