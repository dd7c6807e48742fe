"""The real settings, on a scratch data folder, and on PostgreSQL only if TEST_DATABASE_URL names one."""

import atexit
import os
import shutil
import tempfile

_home = os.environ["MEMORIAL_HOME"] = tempfile.mkdtemp(prefix="memorial-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
# Whoever runs the tests may keep a real archive, and these may name it.
for _name in ("MEMORIAL_SETTINGS_FILE", "MEMORIAL_URL", "MEMORIAL_S3_URL", "MEMORIAL_SECRET"):
    os.environ.pop(_name, None)
for _name in [each for each in os.environ if each.startswith("MEMORIAL_COPY_")]:
    del os.environ[_name]
# No test fetches a page, except from a server that it has started.
os.environ["MEMORIAL_CAPTURE"] = "off"
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")

from memorial.settings import *  # noqa: E402, F403
from memorial.settings import DATABASES, INSTALLED_APPS  # noqa: E402

# A program that a test starts is not to find the database by accident.
del os.environ["DATABASE_URL"]

INSTALLED_APPS = [*INSTALLED_APPS, "tests.quick_flush"]
# Otherwise each test's client lists every static file before its first request.
WHITENOISE_AUTOREFRESH = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, not memory, so that tests meet the locking that a real archive has.
    DATABASES["default"]["TEST"] = {"NAME": f"{_home}/test.sqlite3"}
    # It need not outlast a power cut.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
