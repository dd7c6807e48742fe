import io

import pytest

from archive.curation.accounts.setup import operator
from archive.curation.erasure.erasures import erase
from archive.models import StoredFile
from archive.preservation.files import stored_files
from archive.preservation.files.stores import current_store
from tests.factories import published
from tests.images import give_portrait
from tests.server.neighbours import KEY_ID, SECRET, seaweedfs


@pytest.mark.django_db(transaction=True)
def test_an_erasure_leaves_no_version_of_a_file_in_a_versioned_bucket(source, settings, tmp_path, home):
    with seaweedfs(tmp_path / "weed") as variables:
        endpoint = variables["MEMORIAL_S3_URL"].removesuffix("/memorial/town")
        place = {"endpoint": endpoint, "bucket": "memorial", "prefix": "town/", "region": "us-east-1"}
        settings.MEMORIAL_BUCKET = place | {"key_id": KEY_ID, "secret": SECRET}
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
