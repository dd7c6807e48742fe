"""Write a workbook a row at a time. Text is written as text, so it is never run as a formula or taken for a date."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

from archive.preservation.files.scratch import scratch_folder

Cell = str | int | float | bool | None
# Excel's own limits: rows under a header, and characters (in UTF-16) in a cell.
SHEET_ROWS, CELL_LENGTH = 1_048_575, 32_767
_CUT = " [cut short here]"


class Workbook:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._bold, self._text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        self._number = book.add_format({"num_format": "General"})

    def add(self, name: str, header: Sequence[str], rows: Iterable[Sequence[Cell]], widths: Sequence[int] = ()) -> None:
        """More rows than a sheet holds go on in another."""
        sheet = self._sheet(name, header, widths)
        for number, row in enumerate(rows):
            full, line = divmod(number, SHEET_ROWS)
            if full and not line:
                sheet = self._sheet(f"{name} {full + 1}", header, widths)
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    if cell:
                        sheet.write_string(line + 1, column, _fitted(cell))
                elif isinstance(cell, bool):
                    sheet.write_boolean(line + 1, column, cell)
                elif cell is not None:
                    sheet.write_number(line + 1, column, cell, self._number)

    def _sheet(self, name: str, header: Sequence[str], widths: Sequence[int]) -> Any:
        sheet = self._book.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for column, heading in enumerate(header):
            # What is typed into an empty cell stays text too.
            sheet.set_column(column, column, widths[column] if widths else 16, self._text)
            sheet.write_string(0, column, heading, self._bold)
        return sheet


@contextmanager
def workbook(file: IO[bytes]) -> Iterator[Workbook]:
    import xlsxwriter

    # Its parts are private, and may be large, so they are not left in the system's folder.
    with scratch_folder() as folder:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": str(folder), "use_zip64": True})
        yield Workbook(book)
        book.close()


def _fitted(text: str) -> str:
    if len(text) <= CELL_LENGTH // 2 or len(units := text.encode("utf-16-le")) <= 2 * CELL_LENGTH:
        return text
    return units[: 2 * (CELL_LENGTH - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
