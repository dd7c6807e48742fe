"""The mark of the running code, for ETags and the addresses of static files."""

import hashlib
from functools import cache
from pathlib import Path

from django.apps import apps
from django.template import Engine


@cache
def release_mark() -> str:
    """Changes with the code that makes pages, so that an upgrade is not hidden behind an old ETag."""
    folders = [Path(apps.get_app_config(name).path) for name in ("archive", "memorial")]
    folders += map(Path, Engine.get_default().dirs)
    files = sorted(
        path
        for folder in folders
        for path in folder.rglob("*")
        if path.suffix in (".py", ".html", ".css", ".js", ".mo")
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]
