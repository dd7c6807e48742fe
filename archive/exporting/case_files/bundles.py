"""Write a case file: a zip with the printable account, the files, and a list of their hashes."""

import hashlib
import zipfile
from dataclasses import dataclass
from typing import IO

from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from archive.curation.exports import note_export
from archive.db.snapshots import snapshot
from archive.exporting.packages import path_of
from archive.exporting.working import copy_stored, unless_erased_meanwhile
from archive.models import ArchiveSettings, User, Victim
from archive.models.duplicates import head_of
from archive.preservation.files.stored_files import fault_of
from archive.public.build.record_data import load_people
from archive.values.errors import Refused
from archive.values.subjects import Subject

from .accounts import Account
from .attachments import Attachment


@dataclass(frozen=True, slots=True)
class CaseFile:
    person: str
    claims: int
    files: list[str]
    left_out: list[str]
    unsound_files: list[str]  # Missing or damaged in the archive, and so left out.


def write_case_file(user: User, person_id: str, file: IO[bytes], *, confidential: bool = False) -> CaseFile:
    if not Victim.objects.filter(id=person_id).exists():
        raise Refused(_("The archive has no person with the id %s.") % person_id)
    note_export(user, "case-file", Subject.person(head_of(person_id)), confidential=confidential)
    with translation.override("en"), unless_erased_meanwhile():
        with snapshot():
            account = Account(load_people([person_id])[0], confidential=confidential)
        unsound = [each for each in account.attachments if not each.left_out and each.sha256 and fault_of(each.sha256)]
        for each in unsound:
            each.left_out = "It is missing or damaged in the archive."
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as bundle:
            hashes: dict[str, str] = {}
            for each in (one for one in account.attachments if not one.left_out):
                _add(bundle, each, hashes)
            context = {"archive": ArchiveSettings.load(), "made_at": timezone.now(), "left_out": account.left_out()}
            page = render_to_string("admin/exports/case_file.html", {"account": account, **context}).encode()
            bundle.writestr("index.html", page)
            listed = {"index.html": hashlib.sha256(page).hexdigest(), **hashes}
            bundle.writestr("SHA256SUMS", "".join(f"{digest}  {path}\n" for path, digest in listed.items()))
    claims = sum(len(each.lines) for each in account.sections)
    return CaseFile(account.person.id, claims, list(hashes), account.left_out(), [each.sha256 for each in unsound])


def _add(bundle: zipfile.ZipFile, attachment: Attachment, hashes: dict[str, str]) -> None:
    attachment.sha256 = attachment.sha256 or hashlib.sha256(attachment.text.encode()).hexdigest()
    attachment.path = path_of(attachment.sha256, attachment.name)
    if attachment.path in hashes:
        return
    hashes[attachment.path] = attachment.sha256
    if attachment.text:
        bundle.writestr(attachment.path, attachment.text)
        return
    with bundle.open(zipfile.ZipInfo(attachment.path, timezone.now().timetuple()[:6]), "w", force_zip64=True) as to:
        if not copy_stored(attachment.sha256, to):
            raise Refused(_("The stored file %s changed while it was copied. Try again.") % attachment.sha256[:12])
