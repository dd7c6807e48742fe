"""The site for any WSGI server. `memorial serve` is the usual way, and also runs the background tasks."""

import os

from django.core.wsgi import get_wsgi_application
from django.db import connections

from memorial.opening import open_archive

os.environ["DJANGO_SETTINGS_MODULE"] = "memorial.settings"
application = get_wsgi_application()
open_archive()
# The server may fork after loading this module.
connections.close_all()
