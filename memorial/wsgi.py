"""The site for any WSGI server. `memorial serve` is the usual way, and also runs the background tasks."""

import os

from django.db import connections

from memorial.server import settings_file
from memorial.server.application import for_serving
from memorial.server.upgrades import open_archive

os.environ["DJANGO_SETTINGS_MODULE"] = "memorial.settings"
settings_file.load()
application = for_serving()
open_archive(create=True)
# The server may fork after loading this module.
connections.close_all()
