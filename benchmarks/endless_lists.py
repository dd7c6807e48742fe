"""Measure what it takes to refuse a list that has one endless row or cell, in each format.

.venv/bin/python -m benchmarks.endless_lists [--megabytes 60] [--only KIND ...]
"""

import argparse
import io
import multiprocessing
import os
import resource
import zipfile
from collections.abc import Callable

import django

_SHEET = b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData><row>%s</row>'
_XLSX = {
    "xl/workbook.xml": '<workbook xmlns:r="r"><sheets><sheet name="A" sheetId="1" r:id="a"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="a" Target="worksheets/a.xml"/></Relationships>',
}


def _filled(start: bytes, part: bytes, end: bytes = b"") -> Callable[[int], bytes]:
    return lambda size: b"".join([start, part * (size // len(part)), end])


def _zipped(parts: dict[str, str | bytes]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, data in parts.items():
            package.writestr(name, data)
    return file.getvalue()


def _xlsx(row: Callable[[int], bytes]) -> Callable[[int], bytes]:
    return lambda size: _zipped(_XLSX | {"xl/worksheets/a.xml": _SHEET % row(size) + b"</sheetData></worksheet>"})


def _docx(size: int) -> bytes:
    import docx

    (document := docx.Document()).add_table(1, 1)
    document.save(file := io.BytesIO())
    with zipfile.ZipFile(file) as package:
        parts: dict[str, str | bytes] = {name: package.read(name) for name in package.namelist()}
        row = _filled(b"<w:tr>", b"<w:tc><w:p/></w:tc>")(size)
        return _zipped(parts | {"word/document.xml": package.read("word/document.xml").replace(b"<w:tr>", row)})


# Each makes a file of about so many bytes, once it is unpacked.
KINDS: dict[str, Callable[[int], bytes]] = {
    "csv-commas": _filled(b"name,died\nMara Oster,1977\nInes", b","),
    "csv-cell": _filled(b"name,died\nMara Oster,1977\n", b"x"),
    "csv-lines": _filled(b"name,died\nMara Oster,1977\n", b'"\n",,,,,,,,'),
    "json-row": _filled(b"[[", b"0,", b"0]]"),
    "json-rows": _filled(b"[", b"[],", b"[]]"),
    "html-row": _filled(b"<table><tr>", b"<td>x"),
    "docx-row": _docx,
    "xlsx-row": _xlsx(_filled(b"", b"<c><v>1</v></c>")),
    "xlsx-cell": _xlsx(_filled(b'<c t="inlineStr"><is><t>', b"x", b"</t></is></c>")),
}


def _read(kind: str, data: bytes) -> None:
    from archive.importing.readers import read_grids
    from archive.values.errors import Refused

    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    try:
        outcome = f"{len(read_grids(data))} sheets"
    except (Refused, MemoryError) as error:
        outcome = repr(error)
    own, child = (resource.getrusage(each) for each in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    seconds = sum(each.ru_utime + each.ru_stime for each in (own, child))
    print(
        f"{kind}: {seconds:.1f} s, {(own.ru_maxrss - before + child.ru_maxrss) // 1024} MB more: {outcome}", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.endless_lists", description=__doc__)
    parser.add_argument("--megabytes", type=int, default=60)
    parser.add_argument("--only", nargs="+", choices=KINDS, default=list(KINDS))
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "memorial.settings"
    django.setup()
    for kind in options.only:
        data = KINDS[kind](options.megabytes << 20)
        (reader := multiprocessing.get_context("fork").Process(target=_read, args=(kind, data))).start()
        reader.join()


if __name__ == "__main__":
    main()
