import pytest

from memorial.server.copy_settings import CopySettings
from memorial.static_site.destination import rounds

from .copies import URL


@pytest.fixture(autouse=True)
def _a_data_folder_of_its_own(settings, tmp_path, monkeypatch):
    settings.MEMORIAL_HOME = tmp_path / "home"
    settings.MEMORIAL_HOME.mkdir()
    monkeypatch.setattr(rounds, "SECONDS_BETWEEN_LOOKS", 0.02)


@pytest.fixture
def www(db, settings, tmp_path):
    """A folder that is the copy's destination."""
    (folder := tmp_path / "www").mkdir()
    settings.MEMORIAL_COPY = CopySettings(URL, folder=folder)
    return folder
