"""Stored files in an S3-compatible bucket. Readers never get an address in it: every byte passes through the site."""

import datetime
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import IO, Any

import botocore.session
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.utils.translation import gettext as _

from archive.values.errors import Refused

from .stores import Lying

_IN_MEMORY = 8 * 1024 * 1024


class StorageTrouble(Refused):
    """The bucket could not be used. It says nothing of whether a file is there."""


@contextmanager
def _plainly() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        code = error.response.get("Error", {}).get("Code", "")
        status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode")
        if code == "NoSuchBucket":
            raise StorageTrouble(
                _("The file storage has no such bucket. Create it, or check MEMORIAL_S3_URL.")
            ) from None
        if status == 404:
            raise FileNotFoundError from None
        if status in (401, 403):
            raise StorageTrouble(
                _("The file storage refused access. Check MEMORIAL_S3_KEY_ID and MEMORIAL_S3_SECRET.")
            ) from None
        raise StorageTrouble(_("The file storage failed (%s). Check that it has room, and try again.") % code) from None
    except BotoCoreError:
        raise StorageTrouble(_("The file storage cannot be reached. Check MEMORIAL_S3_URL, and try again.")) from None


class BucketStore:
    def __init__(self, endpoint: str, bucket: str, prefix: str, key_id: str, secret: str, region: str) -> None:
        self.bucket, self.prefix = bucket, prefix
        # With the keys given, the library looks for none of its own, on this machine or on its network.
        self.client = botocore.session.Session().create_client(
            "s3",
            endpoint_url=endpoint,
            region_name=region,
            aws_access_key_id=key_id,
            aws_secret_access_key=secret,
            config=Config(
                s3={"addressing_style": "path"},
                defaults_mode="legacy",
                connect_timeout=5,
                read_timeout=30,
                retries={"mode": "standard", "total_max_attempts": 3},
                # Not every compatible server knows the newer checksums, and we check SHA-256 ourselves.
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            ),
        )

    def size(self, name: str) -> int | None:
        try:
            with _plainly():
                return int(self.client.head_object(Bucket=self.bucket, Key=self.prefix + name)["ContentLength"])
        except FileNotFoundError:
            return None

    def open(self, name: str) -> IO[bytes]:
        with ExitStack() as on_failure, _plainly():
            file = on_failure.enter_context(tempfile.SpooledTemporaryFile(_IN_MEMORY))
            for chunk in self.client.get_object(Bucket=self.bucket, Key=self.prefix + name)["Body"].iter_chunks(
                1 << 20
            ):
                file.write(chunk)
            on_failure.pop_all()
        file.seek(0)
        return file

    def save(self, name: str, file: IO[bytes]) -> None:
        with _plainly():
            self.client.put_object(Bucket=self.bucket, Key=self.prefix + name, Body=file)

    def delete(self, name: str) -> None:
        key = self.prefix + name
        with _plainly():
            marked = self.client.delete_object(Bucket=self.bucket, Key=key)
        # A bucket that has ever had versioning only hides the file, and answers with the marker that it made.
        if marked.get("DeleteMarker") or marked.get("VersionId"):
            try:
                self._delete_versions(key)
            except StorageTrouble:
                raise StorageTrouble(
                    _("The bucket keeps old versions of a deleted file. Let its key list and delete versions.")
                ) from None

    def _version_pages(self, prefix: str) -> Iterator[dict[str, Any]]:
        yield from self.client.get_paginator("list_object_versions").paginate(Bucket=self.bucket, Prefix=prefix)

    def _delete_versions(self, key: str) -> None:
        with _plainly():
            pages = list(self._version_pages(key))
            # The markers go last, so that the file is never in view again.
            for each in (
                each for kind in ("Versions", "DeleteMarkers") for page in pages for each in page.get(kind, ())
            ):
                if each["Key"] == key:
                    self.client.delete_object(Bucket=self.bucket, Key=key, VersionId=each["VersionId"])

    def hidden(self) -> Iterator[str]:
        # A server with no versioning, or a key with no right to it, refuses the question.
        with suppress(StorageTrouble), _plainly():
            for page in self._version_pages(self.prefix):
                markers = (each for each in page.get("DeleteMarkers", ()) if each["IsLatest"])
                yield from (each["Key"].removeprefix(self.prefix) for each in markers)

    def everything(self) -> Iterator[Lying]:
        with _plainly():
            for page in self.client.get_paginator("list_objects_v2").paginate(Bucket=self.bucket, Prefix=self.prefix):
                for each in page.get("Contents", ()):
                    yield Lying(each["Key"].removeprefix(self.prefix), each["LastModified"].astimezone(datetime.UTC))


bucket_store = cache(BucketStore)
