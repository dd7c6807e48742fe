import datetime
import io

import pytest
from django.urls import reverse

from archive.curation.accounts.setup import operator
from archive.curation.erasure.erasures import erase
from archive.models import StoredFile
from archive.preservation.files import buckets, stored_files
from archive.preservation.files.buckets import BucketStore, StorageTrouble
from archive.preservation.files.stores import current_store
from tests.factories import published
from tests.images import give_portrait
from tests.recordings import upload, wav, work
from tests.server.neighbours import KEY_ID, READER_ID, SECRET, seaweedfs

from .conftest import answer


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    with seaweedfs(tmp_path_factory.mktemp("buckets") / "weed") as variables:
        endpoint = variables["MEMORIAL_S3_URL"].removesuffix("/memorial/town")
        where = {"endpoint": endpoint, "bucket": "memorial", "prefix": "town/", "region": "us-east-1"}
        yield where | {"key_id": KEY_ID, "secret": SECRET}


def advice(place):
    """The first thing that storing a file does is to look for it."""
    with pytest.raises(StorageTrouble) as trouble:
        BucketStore(**place).size("a-file")
    return str(trouble.value)


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"key_id": "nobody"}, "does not know the key"),
        ({"secret": "another"}, "Check MEMORIAL_S3_SECRET"),
        ({"key_id": READER_ID}, "may list the bucket"),
        ({"bucket": "other"}, "no such bucket"),
    ],
)
def test_a_refusal_names_what_to_put_right(place, wrong, words):
    assert words in advice(place | wrong)


def test_a_skewed_clock_is_not_blamed_on_the_key(place, monkeypatch):
    slow = datetime.datetime.now(datetime.UTC) - datetime.timedelta(hours=2)
    monkeypatch.setattr("botocore.auth.get_current_datetime", lambda: slow)
    assert "clock is wrong" in advice(place)


def test_a_bucket_at_another_regions_host_names_the_region(site):
    """SeaweedFS has no regions, so this is Amazon's answer from a server of the test's own."""
    moved = answer("<Error><Code>PermanentRedirect</Code></Error>", 301, x_amz_bucket_region="eu-west-3")
    site.pages["/memorial?list-type=2&prefix=a-file&max-keys=1&encoding-type=url"] = moved
    place = {"endpoint": site.url, "bucket": "memorial", "prefix": "", "region": "us-east-1"}
    assert "region “eu-west-3”" in advice(place | {"key_id": KEY_ID, "secret": SECRET})


@pytest.mark.django_db(transaction=True)
def test_an_erasure_leaves_no_version_of_a_file_in_a_versioned_bucket(source, settings, place, home):
    settings.MEMORIAL_BUCKET = place
    store = current_store()
    # Stored before versioning was turned on, and again after.
    give_portrait(person := published(source), source)
    store.client.put_bucket_versioning(Bucket="memorial", VersioningConfiguration={"Status": "Enabled"})
    for sha256 in StoredFile.objects.values_list("pk", flat=True):
        with store.open(stored_files.name_of(sha256)) as file:
            store.save(stored_files.name_of(sha256), file)
    kept, earlier = (stored_files.store(io.BytesIO(data), operator()).pk for data in (b"Kept", b"Erased by 0.1.0"))
    StoredFile.objects.filter(pk=earlier).delete()
    store.client.delete_object(Bucket="memorial", Key=f"town/{stored_files.name_of(earlier)}")
    assert list(store.hidden()) == [stored_files.name_of(earlier)]

    erase(operator(), person, "Asked")
    left = store.client.list_object_versions(Bucket="memorial")
    keys = [each["Key"] for kind in ("Versions", "DeleteMarkers") for each in left.get(kind, ())]
    assert [each for each in keys if not each.endswith("/")] == [f"town/{stored_files.name_of(kept)}"]


def test_a_long_recording_is_sent_in_parts_copied_from_the_bucket_and_played_from_any_place(
    place, source, settings, home, monkeypatch, as_contributor
):
    settings.MEMORIAL_BUCKET = place
    monkeypatch.setattr(buckets, "_PART", 5 * 1024 * 1024)
    file = upload(source, tape := wav(60, rate=48_000))
    work()
    file.refresh_from_db()
    for route, whole in (("file_original", tape), ("file_play", stored_files.read_stored(file.access_copy))):
        part = as_contributor.get(reverse(f"admin:{route}", args=[file.id]), headers={"Range": "bytes=1000-"})
        assert (part.status_code, part.getvalue()) == (206, whole[1000:])
    assert not list(home.glob("*/*"))
