"""A fixed small cast of users, and a source to cite."""

import gc

import pytest
from hypothesis import settings

from archive.curation.accounts.setup import operator
from archive.curation.sources.records import SourceDetails, add_source
from archive.models import Role, User
from archive.public.read.site import _site_at

pytest_plugins = ["tests.databases"]

# As in the program itself: Python would otherwise search for garbage after every 700 objects.
gc.set_threshold(50_000)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

PASSWORD = "rowan-trees-by-the-quay"


def pytest_collection_finish():
    """What has been imported stays for good, so the collector need not look at it again."""
    gc.freeze()


def make_user(username, role, **more):
    user = User(username=username, name=username.title(), role=role, **more)
    user.set_password(PASSWORD)
    user.save()
    return user


def the_report():
    return add_source(operator(), SourceDetails("Report of the inquiry", "official"))


@pytest.fixture(autouse=True)
def _forget_other_archives():
    """Every test's archive starts at the same empty revision."""
    _site_at.cache_clear()


@pytest.fixture
def contributor(db):
    return make_user("cora", Role.CONTRIBUTOR)


@pytest.fixture
def reviewer(db):
    return make_user("remy", Role.REVIEWER)


@pytest.fixture
def administrator(db):
    return make_user("ada", Role.ADMINISTRATOR, sees_confidential=True)


@pytest.fixture
def source(db):
    return the_report()


@pytest.fixture
def other_source(db):
    return add_source(operator(), SourceDetails("Town names its dead", "news"))
