"""Stored files in an S3-compatible bucket. Readers never get an address in it: every byte passes through the site."""

import datetime
import io
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

import botocore.session
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, SSLError
from django.utils.translation import gettext as _

from archive.values.errors import Refused

from .scratch import new_path, scratch_path
from .stores import Lying

_IN_MEMORY = 8 * 1024 * 1024
# S3 takes no more than 5 GB in one request.
_PART = 32 * 1024 * 1024
_WRONG_REGION = ("AuthorizationHeaderMalformed", "IllegalLocationConstraintException", "InvalidRegion")


class StorageTrouble(Refused):
    """The bucket could not be used. It says nothing of whether a file is there."""


def _advice(error: ClientError) -> str:
    said, about = error.response.get("Error", {}), error.response.get("ResponseMetadata", {})
    code, status = said.get("Code", ""), about.get("HTTPStatusCode")
    if code == "NoSuchBucket":
        return _("The file storage has no such bucket. Create it, or check MEMORIAL_S3_URL.")
    if code in ("RequestTimeTooSkewed", "RequestExpired"):
        return _("The file storage says that this server’s clock is wrong. Set the clock, and try again.")
    if code in _WRONG_REGION or status in (301, 307):
        region = about.get("HTTPHeaders", {}).get("x-amz-bucket-region") or said.get("Region")
        advice = _("The bucket is in another region. Check MEMORIAL_S3_REGION, and the host in MEMORIAL_S3_URL.")
        return f"{advice} " + _("The file storage names the region “%s”.") % region[:40] if region else advice
    if code == "InvalidAccessKeyId":
        return _("The file storage does not know the key. Check MEMORIAL_S3_KEY_ID.")
    if code == "SignatureDoesNotMatch":
        return _("The file storage does not accept the key’s secret. Check MEMORIAL_S3_SECRET.")
    if status in (401, 403):
        return _(
            "The file storage refused access. Check that the key in MEMORIAL_S3_KEY_ID may list the bucket, and read, "
            "write and delete in it."
        )
    if status == 507 or "Quota" in code or "Full" in code:
        return _("The file storage is full. Make room in it, and try again.")
    return _("The file storage failed (%s). Try again, and if it goes on, ask whoever provides it.") % str(code)


@contextmanager
def _plainly() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if error.response.get("Error", {}).get("Code") in ("NoSuchKey", "NoSuchVersion", "404"):
            raise FileNotFoundError from None
        raise StorageTrouble(_advice(error)) from None
    except SSLError:
        raise StorageTrouble(_("The file storage’s certificate cannot be trusted. Check MEMORIAL_S3_URL.")) from None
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
        """Not by HEAD, whose refusals have no body and so do not say why."""
        with _plainly():
            found = self.client.list_objects_v2(Bucket=self.bucket, Prefix=self.prefix + name, MaxKeys=1)
        return next((each["Size"] for each in found.get("Contents", ()) if each["Key"] == self.prefix + name), None)

    def open(self, name: str) -> IO[bytes]:
        with ExitStack() as on_failure, _plainly():
            file = on_failure.enter_context(tempfile.SpooledTemporaryFile(_IN_MEMORY, dir=str(new_path().parent)))
            self._fetch(name, file)
            on_failure.pop_all()
        file.seek(0)
        return file

    def _fetch(self, name: str, into: IO[bytes]) -> None:
        into.writelines(self.client.get_object(Bucket=self.bucket, Key=self.prefix + name)["Body"].iter_chunks(1 << 20))

    def open_from(self, name: str, start: int, length: int) -> IO[bytes]:
        with _plainly():
            wanted = f"bytes={start}-{start + length - 1}"
            body: IO[bytes] = self.client.get_object(Bucket=self.bucket, Key=self.prefix + name, Range=wanted)["Body"]
        return body

    @contextmanager
    def on_disk(self, name: str) -> Iterator[Path]:
        with scratch_path() as path:
            with _plainly(), path.open("wb") as file:
                self._fetch(name, file)
            yield path

    def save(self, name: str, file: IO[bytes]) -> None:
        size, where = file.seek(0, io.SEEK_END), {"Bucket": self.bucket, "Key": self.prefix + name}
        file.seek(0)
        with _plainly():
            if size <= _PART:
                self.client.put_object(**where, Body=file)
            else:
                self._save_in_parts(where, file)

    def _save_in_parts(self, where: dict[str, str], file: IO[bytes]) -> None:
        where = where | {"UploadId": self.client.create_multipart_upload(**where)["UploadId"]}
        try:
            parts = [
                {"PartNumber": number, "ETag": self.client.upload_part(**where, PartNumber=number, Body=part)["ETag"]}
                for number, part in enumerate(iter(lambda: file.read(_PART), b""), start=1)
            ]
            self.client.complete_multipart_upload(**where, MultipartUpload={"Parts": parts})
        except BaseException:
            with suppress(BotoCoreError, ClientError):
                self.client.abort_multipart_upload(**where)
            raise

    def publish(self, name: str, file: IO[bytes], kind: str, caching: str) -> None:
        """For a bucket that readers do fetch from, the static copy's. No earlier version of the file is left."""
        key = self.prefix + name
        with _plainly():
            stored = self.client.put_object(
                Bucket=self.bucket, Key=key, Body=file, ContentType=kind, CacheControl=caching
            )
        if stored.get("VersionId", "null") != "null":
            self._delete_versions(key, but=stored["VersionId"])

    def delete(self, name: str) -> None:
        key = self.prefix + name
        with _plainly():
            marked = self.client.delete_object(Bucket=self.bucket, Key=key)
        # A bucket that has ever had versioning only hides the file, and answers with the marker that it made.
        if marked.get("DeleteMarker") or marked.get("VersionId"):
            self._delete_versions(key)

    def _version_pages(self, prefix: str) -> Iterator[dict[str, Any]]:
        yield from self.client.get_paginator("list_object_versions").paginate(Bucket=self.bucket, Prefix=prefix)

    def _delete_versions(self, key: str, but: str = "") -> None:
        try:
            with _plainly():
                pages = list(self._version_pages(key))
                # The markers go last, so that the file is never in view again.
                for each in (
                    each for kind in ("Versions", "DeleteMarkers") for page in pages for each in page.get(kind, ())
                ):
                    if each["Key"] == key and each["VersionId"] != but:
                        self.client.delete_object(Bucket=self.bucket, Key=key, VersionId=each["VersionId"])
        except StorageTrouble:
            raise StorageTrouble(
                _("The bucket keeps old versions of a deleted file. Let its key list and delete versions.")
            ) from None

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
