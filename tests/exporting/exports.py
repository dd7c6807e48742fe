"""Make working exports, read and alter them, and take them in."""

import csv
import hashlib
import json
import shutil

from archive.curation.accounts.setup import operator
from archive.curation.sources.records import SourceDetails, add_source
from archive.values.working_tables import guarded, unguarded
from tests.preservation.test_verifying import run


def a_witness(title="What Odile Marsh told us"):
    return add_source(operator(), SourceDetails(title, "testimony", confidential=True))


def exported(folder, *more):
    status, report = run("export_working", str(folder), *more)
    assert status == 0, report
    return folder


def table(folder, name):
    with (folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return [{column: unguarded(cell) for column, cell in row.items()} for row in csv.DictReader(file)]


def all_text(folder):
    return "".join(each.read_bytes().decode(errors="ignore") for each in folder.rglob("*") if each.is_file())


def altered(folder, name, change):
    """A copy in which `change` has edited the table's rows, as another program might have written it."""
    copy = shutil.copytree(folder, folder.with_name(f"{folder.name}-altered"), dirs_exist_ok=True)
    columns, path = list((rows := table(copy, name))[0]), copy / f"{name}.csv"
    change(rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *([guarded(row[each]) for each in columns] for row in rows)])
    described = json.loads((copy / "datapackage.json").read_text())
    resource = next(each for each in described["resources"] if each["name"] == name)
    resource["hash"] = f"sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}"
    (copy / "datapackage.json").write_text(json.dumps(described))
    return copy


def taken_in(folder, *more, status=0):
    found, report = run("import_archive", str(folder), *more)
    assert found == status, report
    return report


def followed(report):
    """Returns those who were held."""
    return [each["id"] for each in run("publish", "--import", report["import"], "--basis", "public-record")[1]["held"]]
