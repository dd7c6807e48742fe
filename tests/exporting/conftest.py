import pytest

from tests.admin.conftest import as_administrator, as_contributor, as_reviewer  # noqa: F401
from tests.preservation.conftest import home, start_afresh  # noqa: F401


@pytest.fixture(autouse=True)
def _an_archive_of_its_own(transactional_db, home):  # noqa: F811
    """An export reads a snapshot, which cannot be taken inside a test's transaction."""
