"""Short ways to make a bulk edit."""

from archive.curation.accounts.setup import operator
from archive.curation.bulk_edits.changes import Edit, Operation
from archive.curation.bulk_edits.edits import begin_edit, choose, edit_some
from archive.models.imports import Stage
from archive.values.facts import Citation
from tests.factories import says, them


def an_edit(source, operation, field, value=None, only=None, **more):
    value, only = (each and says(source, field, each).value.store() for each in (value, only))
    return Edit(Operation(operation), field, Citation(source.id), "The register says so", value, only=only, **more)


def edited(people, *arguments, by=None, **more):
    user = by or operator()
    batch = begin_edit(user, choose(user, them(*people)).pk, an_edit(*arguments, **more))
    while batch.stage is Stage.RUNNING:
        batch = edit_some(user, batch.pk, 2)
    return batch
