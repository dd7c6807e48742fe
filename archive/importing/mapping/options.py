"""Turn the options of `import_list` into a mapping. They add to those of a mapping file, and override them."""

from collections.abc import Mapping as Lookup
from collections.abc import Sequence
from typing import Any

from archive.values.errors import Refused

from .request import EVERY_COLUMN, Mapping, answers_in, matches_of


def mapping_from(saved: bytes | None, options: Lookup[str, Any]) -> Mapping:
    base = Mapping() if saved is None else Mapping.from_file(saved)
    given = {column for column, _key in options["map"]}
    values = {column: dict(meanings) for column, meanings in base.value.items()}
    for cell, meaning in options["value"]:
        column, _colon, text = cell.partition(":")
        values.setdefault(column.strip(), {})[text] = meaning
    if len(dict(options["set"])) < len(set(options["set"])):
        raise Refused("--set gives one field two values. Choose one.")
    return Mapping(
        map=Mapping.columns([*(pair for pair in base.pairs() if pair[0] not in given), *options["map"]]),
        value=values,
        set=base.set | dict(options["set"]),
        sheet=options["sheet"] or base.sheet,
        header_row=base.header_row if options["header_row"] is None else options["header_row"],
        encoding=options["encoding"] or base.encoding,
        name_order=options["name_order"] or base.name_order,
        date_order=base.date_orders() | {column or EVERY_COLUMN: order for column, order in options["date_order"]},
        years_from=base.first_years() | {column or EVERY_COLUMN: year for column, year in options["years_from"]},
        calendar=base.calendars() | {column or EVERY_COLUMN: name for column, name in options["calendar"]},
    )


def matches_from(pairs: Sequence[tuple[str, str]]) -> dict[int, str]:
    for row, _person in pairs:
        if not row.isdecimal() or len(row) > 9:
            raise Refused(f"In --match, “{row}” is not the number of a row.")
    return matches_of({place: id_ for row, ids in pairs for place, id_ in answers_in({int(row): ids}).items()})
