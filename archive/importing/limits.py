"""The most that one import takes. Each is well above real lists, and beyond it a file is refused at once."""

from django.utils.translation import gettext as _

from archive.values.errors import Refused
from archive.values.words.numbers import number_words

MEGABYTE = 1024 * 1024
FILE_SIZE = 250 * MEGABYTE
# For an upload, and for a workbook or JSON, whose cells are all in memory at once.
HELD_SIZE = 100 * MEGABYTE
UNPACKED_SIZE = 500 * MEGABYTE
ROWS = 2_000_000
COLUMNS = 1000
CELLS = 20_000_000
CELL_LENGTH = 32_767  # What a spreadsheet's cell can hold.
ROW_LENGTH = 1_000_000  # In characters, in a CSV.
ELEMENTS = 5_000_000  # Of a web page or a Word document.


def check_size(size: int, *, held: bool = True) -> None:
    if size > (most := min(FILE_SIZE, HELD_SIZE) if held else FILE_SIZE):
        raise Refused(_("The file is larger than the limit of %d MB. Split it into parts.") % (most // MEGABYTE))


def check_unpacked(size: int) -> None:
    if size > UNPACKED_SIZE:
        raise Refused(
            _("The workbook unpacks to more than the limit of %d MB. Save the list alone, as CSV.")
            % (UNPACKED_SIZE // MEGABYTE)
        )


def check_shape(rows: int, columns: int) -> None:
    if rows > ROWS:
        raise Refused(_("The list has more than the limit of %s rows. Split it into parts.") % number_words(ROWS))
    if columns > COLUMNS:
        raise Refused(
            _("The list has more than the limit of %s columns. Delete those not needed.") % number_words(COLUMNS)
        )
    check_cells(rows * columns)


def check_cells(cells: int) -> None:
    if cells > CELLS:
        raise Refused(_("The list has more than the limit of %s cells. Split it into parts.") % number_words(CELLS))


def check_elements(elements: int) -> None:
    if elements > ELEMENTS:
        raise Refused(
            _("The document has more than the limit of %s tags. Save the list as CSV.") % number_words(ELEMENTS)
        )


def row_too_long(row: int) -> Refused:
    return Refused(
        _("Row %(row)d is longer than the limit of %(limit)s characters, or has a quotation mark left open.")
        % {"row": row, "limit": number_words(ROW_LENGTH)}
    )


def cell_too_long(row: int = 0) -> Refused:
    if not row:
        return Refused(_("The list has a cell longer than the limit of %s characters.") % number_words(CELL_LENGTH))
    return Refused(
        _("Row %(row)d has a cell longer than the limit of %(limit)s characters, or a quotation mark left open.")
        % {"row": row, "limit": number_words(CELL_LENGTH)}
    )
