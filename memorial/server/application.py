"""The site as a web process holds it."""

import gc

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

# Each thread has a connection, and each connection a cache. The system's own cache of the file serves them all.
_SQLITE_CACHE_KB = 8000


def for_serving() -> WSGIHandler:
    application = get_wsgi_application()
    database = settings.DATABASES["default"]
    if database["ENGINE"].endswith("sqlite3"):
        database["OPTIONS"]["init_command"] += f"; PRAGMA cache_size=-{_SQLITE_CACHE_KB}"
    # Imports every view now, so that the first reader does not wait for it.
    get_resolver().url_patterns  # noqa: B018
    # What has been loaded stays for good, and a page makes thousands of small objects that need no collector.
    gc.freeze()
    gc.set_threshold(20_000)
    return application
