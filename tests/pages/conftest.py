"""The desk's moderators, for what they set that readers then see."""

from tests.admin.conftest import as_administrator, as_reviewer

__all__ = ["as_administrator", "as_reviewer"]
