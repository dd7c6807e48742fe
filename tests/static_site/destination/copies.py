"""Work on the copy a step at a time, and see what its destination and the desk then show."""

import io
import json

from django.conf import settings
from django.core.management import call_command

from memorial.static_site.destination.updater import working_round
from tests.markup import texts
from tests.promises import site_outputs

URL = "https://files.example/memorial"


def update(*arguments):
    call_command("update_static", "--json", *arguments, stdout=(output := io.StringIO()), stderr=io.StringIO())
    return json.loads(output.getvalue())


def only_remove():
    """What happens in the first seconds, before any pass over the site."""
    with working_round(settings.MEMORIAL_COPY, 0) as this:
        this.remove()


def files_in(folder):
    """With hidden files, and the names of folders too."""
    paths = {str(each.relative_to(folder)): each for each in folder.rglob("*")}
    return {
        name: f"{name} {site_outputs.readable(path.read_bytes()) if path.is_file() else ''}"
        for name, path in paths.items()
    }


def alarm(client, address="/admin/people/"):
    return " ".join(texts(client.get(address).text, ".copy-alarm"))
