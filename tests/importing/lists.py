"""Invented lists, and short ways to read and import them."""

import datetime
import io
import textwrap

import openpyxl
import xlwt

from archive.curation.accounts.setup import operator
from archive.importing import runner
from archive.importing.mapping.request import Mapping, Request
from archive.importing.preview import ListFile, make_plan, table_of
from archive.importing.reports import as_read
from archive.importing.rows.list_reader import read_list
from archive.models import Claim
from archive.values.fields import BUILT_IN
from archive.values.subjects import About

TODAY = datetime.date(2026, 6, 1)
TITLE = "The harbour list"


def file_of(contents):
    return ListFile(
        "list", contents if isinstance(contents, bytes) else textwrap.dedent(contents).lstrip("\n").encode()
    )


def workbook(merge=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merge:
            sheet.merge_cells(cells)
    book.save(output := io.BytesIO())
    return output.getvalue()


def old_workbook(rows, number_format="yyyy-mm-dd"):
    """An xls. A cell that begins with # is an error."""
    book = xlwt.Workbook()
    sheet, dated = book.add_sheet("List"), xlwt.easyxf(num_format_str=number_format)
    for at, row in enumerate(rows):
        for column, cell in enumerate(row):
            if str(cell).startswith("#"):
                sheet.row(at).set_cell_error(column, cell)
            else:
                sheet.write(at, column, cell, *([dated] if isinstance(cell, datetime.date) else []))
    book.save(output := io.BytesIO())
    return output.getvalue()


def reading(contents, **mapping):
    """Needs no database."""
    request = Request(TITLE, mapping=Mapping(**mapping))
    return read_list(table_of(file_of(contents), request), request, BUILT_IN.of(About.PERSON), TODAY)


def people(contents, *keys, **mapping):
    """For each row, the values of these keys as they are read."""
    read = reading(contents, **mapping)
    read.check_ready()
    rows = [tuple(as_read(row).get(key) for key in keys) for row in read.people_rows]
    return rows if len(keys) > 1 else [row[0] for row in rows]


def problems(contents, **mapping):
    return [problem for row in reading(contents, **mapping).rows for problem in row.problems]


def planned(contents, source=TITLE, event="", by=None, matches=None, accept_matches=False, **mapping):
    request = Request(source, event, Mapping(**mapping), matches or {}, accept_matches)
    return make_plan(by or operator(), file_of(contents), request)


def imported(contents, **options):
    plan = planned(contents, **options)
    return runner.run(runner.begin(plan).pk, plan)


def person_named(name):
    return Claim.objects.filter(field="name", value=name).values_list("victim", flat=True).distinct().get()


def said_of(name, field):
    return list(
        Claim.objects.filter(victim=person_named(name), field=field).order_by("id").values_list("value", flat=True)
    )
