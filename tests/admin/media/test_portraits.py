import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from archive.curation.sources.records import SourceDetails, add_source, retract_source
from archive.importing.mapping.layout import targets
from archive.models import Claim, PortraitImage, Source, StoredFile
from archive.values.fields import BUILT_IN
from archive.values.subjects import About
from tests.factories import draft, published, shown
from tests.images import HEIC, SECRET, give_portrait, image_address, photograph

WORDS = {"alt": "Ines at the school gate", "credit": "Her family", "rights": "By permission"}


def upload(client, person, source, data=None, **more):
    picture = SimpleUploadedFile("ines-at-home.txt", photograph() if data is None else data, "text/plain")
    return client.submit(
        "portrait_add", person, **{"picture": picture, "how": "picked", "source": source.id} | WORDS | more
    )


def the_claim():
    return Claim.objects.filter(field="portrait").latest("id")


def test_a_reviewer_adds_a_portrait_and_its_source_in_one_save(as_reviewer, source, client):
    person = published(source, age="33")
    record = upload(as_reviewer, person, source, HEIC.read_bytes(), how="new", title="Family album").text
    assert "Portrait:</b>" in record and f"/admin/portraits/{the_claim().value}/64.jpg" in record
    page = client.get(f"/people/{person}/").text
    assert "Family album" in page and image_address(the_claim(), 64) in page and "ines-at-home" not in page + record


def test_a_contributors_portrait_waits_and_the_preview_shows_it(as_contributor, as_reviewer, source, client):
    person = published(source, age="33")
    assert "Waiting for review" in upload(as_contributor, person, source).text
    address = f"/admin/portraits/{the_claim().value}/60.jpg"
    assert address in as_contributor.text("preview", "person", person, waiting="")
    assert address not in as_contributor.text("preview", "person", person)
    assert SECRET.encode() not in as_contributor.get(address).content
    assert (client.get(address).status_code, shown(person, "portrait")) == (302, [])
    as_reviewer.submit("claim_accept", the_claim().id)
    assert client.get(image_address(the_claim())).status_code == 200


def test_a_drafts_portrait_is_in_its_preview(as_reviewer, source):
    person = draft(source, age="33")
    assert "There is no public page" in upload(as_reviewer, person, source, shows="adult").text
    assert f"/admin/portraits/{the_claim().value}/60.jpg" in as_reviewer.text("preview", "person", person, waiting="")


@pytest.mark.parametrize("data", [b"", photograph()[:-200]], ids=["empty", "cut short"])
def test_a_refused_picture_states_the_limits_and_loses_nothing_typed(as_reviewer, source, data):
    response = upload(as_reviewer, published(source, age="33"), source, data, how="new", title="Family album")
    assert "up to 30 MB and 65 megapixels" in response.context["form"].errors["picture"][0]
    assert all(f'value="{each}"' in response.text for each in (*WORDS.values(), "Family album"))
    assert (StoredFile.objects.count(), Source.objects.count()) == (0, 1)


def test_a_save_that_is_refused_leaves_no_stored_file_and_holds_the_picture(
    as_reviewer, reviewer, source, other_source, settings, tmp_path
):
    settings.MEMORIAL_HOME = tmp_path
    person = published(source, age="33")
    assert "is kept, unless you choose another" in upload(as_reviewer, person, source, credit="").text
    retract_source(reviewer, other_source.id, "Mislabelled")
    assert upload(as_reviewer, person, other_source).context["form"].errors
    assert [each.name for each in tmp_path.iterdir()] == ["unsaved"]


def test_the_form_asks_about_a_child_only_where_the_sources_do_not_tell(as_reviewer, source):
    person = published(source)
    assert "Say whether this is a child’s portrait." in upload(as_reviewer, person, source).text
    assert "needs the family’s consent" in upload(as_reviewer, person, source, shows="child").text
    child, adult = published(source, "Maud", age="7"), published(source, "Pell", age="70")
    assert 'name="shows' not in as_reviewer.text("portrait_add", child)
    upload(as_reviewer, child, source, shows="adult")
    upload(as_reviewer, adult, source, shows_a_child="on")
    assert [shown(each, "portrait") for each in (person, child, adult)] == [[], [], []]


def test_a_reviewer_records_and_ends_consent_and_the_history_says_how(as_reviewer, source):
    person = published(source, age="7")
    images = [give_portrait(person, source, photograph((60, height))).value for height in (70, 80)]
    assert as_reviewer.submit("portrait_consent", images[0], given="yes", how="").context["form"].errors
    for image in images:
        record = as_reviewer.submit("portrait_consent", image, given="yes", how="Her mother, by letter").text
    assert "Remy recorded consent to showing" in record and "Her mother, by letter" in record
    assert len(shown(person, "portrait")) == 2
    record = as_reviewer.submit("portrait_consent", images[0], given="none", how="She rang").text
    assert (
        record.count("Not shown, because consent for this picture was refused, or has ended") == 2
        and shown(person, "portrait") == []
    )


def test_ending_consent_does_not_wait_on_a_colleagues_change_but_giving_it_does(as_reviewer, source):
    image = give_portrait(published(source, age="7"), source).value
    assert "someone else changed it" in as_reviewer.submit("portrait_consent", image, given="yes", how="x", seen=0).text
    as_reviewer.submit("portrait_consent", image, given="no", how="She rang", seen=0)
    assert PortraitImage.objects.get().consent is False


def test_the_words_are_corrected_without_uploading_again(as_contributor, as_reviewer, source, client):
    person = published(source, age="33")
    old = give_portrait(person, source)
    form = as_contributor.get(f"/admin/facts/{old.id}/correct/", follow=True).text
    assert 'value="Her family"' in form and 'type="file"' not in form
    changed = WORDS | {"credit": "Oriel Fenhallow", "reason": "She took it"}
    as_contributor.submit("portrait_correct", old.id, how="picked", source=source.id, **changed)
    assert shown(person, "portrait") == ["Ines at the school gate (Her family; By permission)"]
    record = as_reviewer.submit("claim_prefer", the_claim().id).text
    assert shown(person, "portrait") == ["Ines at the school gate (Oriel Fenhallow; By permission)"]
    assert '<del dir="auto">Ines at the school gate (Her family;' in record
    assert client.get(image_address(old)).status_code == 200


def test_a_portrait_is_kept_private_rejected_and_looked_at_again_like_any_fact(as_reviewer, source):
    person = published(source, age="33")
    claim = give_portrait(person, source).id
    assert "chose to keep it private" in as_reviewer.submit("claim_hide", claim).text
    assert "Now says" in as_reviewer.submit("claim_show", claim).text
    assert "Shown on the public page." not in as_reviewer.submit("claim_reject", claim, reason="Her sister").text
    as_reviewer.submit("claim_reopen", claim, reason="It is her")
    as_reviewer.submit("claim_accept", the_claim().id)
    assert len(shown(person, "portrait")) == 1


def test_the_original_is_downloaded_untouched_as_an_attachment(as_contributor, source):
    image = give_portrait(draft(source), source).value
    response = as_contributor.open("portrait_original", image)
    assert response.content == photograph() and "no-store" in response["Cache-Control"]
    assert response["Content-Disposition"] == f'attachment; filename="portrait-{image}.jpg"'


def test_a_confidential_sources_original_stays_closed_even_after_citing_another(
    as_reviewer, as_administrator, administrator, source
):
    secret = add_source(administrator, SourceDetails("From Dorrit Quell", confidential=True))
    claim = give_portrait(published(source, age="33"), secret, by=administrator)
    record = as_reviewer.submit("portrait_correct", claim.id, how="picked", source=source.id, reason="x", **WORDS).text
    assert the_claim().source == source and "Download the original" not in record and "Dorrit" not in record
    assert as_reviewer.open("portrait_original", claim.value).status_code == 403
    assert as_administrator.open("portrait_original", claim.value).content == photograph()


def test_a_portrait_is_never_offered_as_text(as_reviewer, source):
    person = draft(source)
    assert "fact-portrait" not in as_reviewer.text("person_add") + as_reviewer.text("person_more", person)
    assert as_reviewer.open("fact_add", "person", person, "portrait").url == f"/admin/people/{person}/portrait/"
    assert "portrait" not in targets(BUILT_IN.of(About.PERSON))
    assert as_reviewer.open("portrait_correct", Claim.objects.get(field="name").id).status_code == 404
