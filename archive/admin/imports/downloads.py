"""Files that the import screens hand out. They are always saved, and never shown by the browser."""

from collections.abc import Iterable

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from archive.curation.imports.batches import Problem
from archive.importing.reports import problems_workbook


def download(data: bytes, name: str, content_type: str = "application/octet-stream") -> HttpResponse:
    disposition = content_disposition_header(True, " ".join(name.split())) or "attachment"
    return HttpResponse(data, content_type, headers={"Content-Disposition": disposition})


def problems_download(problems: Iterable[Problem], name: str) -> HttpResponse:
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    return download(problems_workbook(problems), name, kind)
