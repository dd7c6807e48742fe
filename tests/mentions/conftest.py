from tests.families.conftest import home  # noqa: F401
