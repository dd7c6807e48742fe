"""The results as tables, in Markdown."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

# By the number of people, and then by what was measured.
Results = dict[int, dict[str, Any]]
# The admin's times are set against those in an archive of this size.
SMALL = 1000
SLOWEST_SHOWN = 6


def _table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])


def _of(results: Results, key: str, least: int = SMALL + 1) -> dict[str, Any]:
    return {f"{size:,}": found[key] for size, found in sorted(results.items()) if key in found and size >= least}


def _pages(results: Results) -> Iterator[str]:
    if not (sizes := _of(results, "pages")):
        return

    def cell(rate: dict[str, float]) -> str:
        ratio = rate["ours"] / rate["theirs"]
        return f"{rate['ours']:,.0f} / {rate['theirs']:,.0f} = **{ratio:.{1 if ratio >= 1 else 2}f}**"

    kinds = next(iter(sizes.values()))["rates"]
    rows = [[kind, *(cell(each["rates"][kind]) for each in sizes.values())] for kind in kinds]
    yield _table(["Pages a second, ours / Datasette’s", *sizes], rows)
    waits = {"everyone": "All the names", "median": "Names with a filter, median", "slowest": "The slowest filter"}
    for when in next(iter(sizes.values()))["first"]:
        rows = [
            [words, *(f"{each['first'][when][key]:,.0f} ms" for each in sizes.values())] for key, words in waits.items()
        ]
        yield _table([f"The first request after {when}", *sizes], rows)
    yield _table(
        ["Memory", *sizes], [["The largest server process", *(f"{each['megabytes']} MB" for each in sizes.values())]]
    )


def _bulk(results: Results) -> Iterator[str]:
    if not (sizes := _of(results, "bulk")):
        return

    def cell(cost: dict[str, Any] | None) -> str:
        return (
            f"{'' if cost['finished'] else 'stopped at '}{cost['seconds']:,.0f} s, {cost['megabytes']} MB"
            if cost
            else ""
        )

    def ratio(costs: dict[str, Any], *steps: str) -> str:
        if steps[0] not in costs:
            return ""
        return f"**{sum(costs[each]['seconds'] for each in steps) / costs['sqlite-utils']['seconds']:.1f}**"

    def for_each_person(copy: dict[str, Any]) -> str:
        if not (people := copy.get("people")):
            return ""
        part = "" if copy["finished"] else f", for the own pages of the first {people:,}"
        return f"{1000 * copy['seconds'] / people:.1f} ms, {copy['files'] / people:.1f} files{part}"

    names = dict.fromkeys(name for costs in sizes.values() for name in costs)
    rows = [[f"`{name}`", *(cell(costs.get(name)) for costs in sizes.values())] for name in names]
    for words, steps in (
        ("Import and publish / sqlite-utils", ("import_list", "publish")),
        ("The same at the desk", ("import, at the desk", "publish, at the desk")),
    ):
        rows.append([words, *(ratio(costs, *steps) for costs in sizes.values())])
    if "build_static" in names:
        copies = (for_each_person(costs.get("build_static", {})) for costs in sizes.values())
        rows.append(["The static copy, for each person", *copies])
    if len(stored := _of(results, "database")) == len(sizes):
        rows.append(["The database, for each person", *(f"{each['bytes'] / 1000:.1f} KB" for each in stored.values())])
    yield _table(["Bulk work", *sizes], rows)


def _desk(results: Results) -> Iterator[str]:
    small, sizes = results.get(SMALL, {}).get("admin", {}), _of(results, "admin")
    if not (small and sizes):
        return
    growth = {address: max(each.get(address, 0) for each in sizes.values()) / small[address] for address in small}
    rows = [
        [address, *(f"{each[address]:,.0f} ms" if address in each else "" for each in (small, *sizes.values()))]
        for address in sorted(growth, key=growth.__getitem__, reverse=True)[:SLOWEST_SHOWN]
    ]
    yield _table([f"Of {len(small)} admin pages, those that grow most", f"{SMALL:,}", *sizes], rows)


def _crowd(results: Results) -> Iterator[str]:
    runs = {
        f"{database}, {size}": found
        for database in ("SQLite", "PostgreSQL")
        for size, found in _of(results, f"crowd on {database}").items()
    }
    if runs:
        rows = [
            [name, *(f"{run[name]:,}" if isinstance(run[name], int) else run[name] for run in runs.values())]
            for name in next(iter(runs.values()))
        ]
        yield _table(["A crowd", *runs], rows)


def tables(results: Results) -> str:
    return "\n\n".join(table for part in (_pages, _bulk, _desk, _crowd) for table in part(results))
