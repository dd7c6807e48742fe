"""A quick, seeded run of benchmarks/mishaps."""

import pytest

from benchmarks.mishaps.archives import Archive
from benchmarks.mishaps.trials import Trial


@pytest.mark.usefixtures("ready_made")
def test_the_archive_is_whole_after_a_kill_or_a_full_disk(program):
    if not program.database_url:
        program.home.rename(program.folder / "archive")
    archive = Archive(program.folder, people=60, seed=1, database_url=program.database_url or "")
    trial = Trial(archive, ["publish", "backup"])
    assert trial.repeat(trial.kill, 2) == {"publish": 1, "backup": 1}
    if not program.database_url:
        assert trial.repeat(trial.limit_files, 2) == {"publish": 1, "backup": 1}

    # The trial can fail.
    (program.folder / "backup.zip").write_bytes(b"PK\x05\x06" + bytes(18))
    with pytest.raises(AssertionError, match="Acknowledged and then lost"):
        trial.check()
