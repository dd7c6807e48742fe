import pytest


@pytest.fixture
def home(transactional_db, settings, tmp_path):
    """Stored files go to a folder of this test's own."""
    settings.MEMORIAL_HOME = tmp_path
    return tmp_path
