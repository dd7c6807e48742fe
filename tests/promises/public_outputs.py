"""Every way in which anything leaves the archive for the public. A route or command that is not here fails a test."""

import io
from urllib.parse import urlencode

from django.core.management import call_command
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from archive.models import Event, Place, PortraitSize, Source, Victim
from tests.promises import site_outputs

# Each public route, and whose ids its address takes. Every id in the archive is tried, public or not.
ROUTES = {
    "home": None,
    "people": None,
    "person": Victim,
    "portrait": PortraitSize,
    "events": None,
    "event": Event,
    "places": None,
    "place": Place,
    "api:places": None,
    "api:place": Place,
    "source": Source,
    "search": None,
    "about": None,
    "robots": None,
    "health": None,
    "api:api-root": None,
    "api:openapi-json": None,
    "api:people": None,
    "api:person": Victim,
    "api:events": None,
    "api:event": Event,
    "api:sources": None,
    "api:source": Source,
}
# The commands whose output is meant for the public: `served` runs the first, and `copied` the second.
# The third sends the same files as the second: see tests/static_site/destination.
PUBLIC_COMMANDS = {"export", "build_static", "update_static"}
# These report to the operator.
OPERATORS_COMMANDS = {"import_list", "undo_import", "publish", "withdraw", "serve", "let_in"}
OPERATORS_COMMANDS |= {"backup", "restore", "verify", "duplicates", "erase", "protect_name"}
OPERATORS_COMMANDS |= {"add_source", "search_sources", "import_sources"}
OPERATORS_COMMANDS |= {"export_working", "case_file", "import_archive"}


def route_names(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from route_names(each.url_patterns, f"{prefix}{each.namespace}:" if each.namespace else prefix)
        else:
            yield f"{prefix}{each.name}"


def addresses():
    for name, model in ROUTES.items():
        for arguments in [[each.pk] for each in model.objects.all()] if model else [[]]:
            if model is PortraitSize:
                arguments = model.objects.values_list("image__victim", "image", "width").get(pk=arguments[0])
            yield reverse(name, args=arguments)
    for event in Event.objects.all():
        yield f"/api/v1/people/?event={event.id}"
        yield f"/people/?event={event.id}"
    yield from site_outputs.addresses()
    yield "/admin/login/"
    yield "/no-such-page/"


def served(searches=()):
    """All that is given to someone who has not signed in, by address. A search's echo of itself is left out.

    The static copy takes seconds, so it is not among them: see `copied`.
    """
    client, found = Client(), {}

    def fetch(address, **query):
        response = client.get(address, query)
        assert response.status_code < 500, address
        return f"{response.status_code} {response.headers} {site_outputs.readable(response.getvalue())}"

    for address in addresses():
        found[address] = fetch(address)
    for words in searches:
        for address in ("/search/", "/api/v1/people/"):
            answer = fetch(address, q=words).replace(f'value="{words}"', "", 1)
            found[f"{address}?q={words}"] = answer.replace(f'/search/?{urlencode({"q": words})}"', "")
    call_command("export", "--format", "jsonl", stdout=(output := io.StringIO()))
    found["export"] = output.getvalue()
    return found


def copied(folder):
    """Build the static copy, and give all that is in its folder: hidden files, and the names of folders too."""
    call_command("build_static", folder, stdout=io.StringIO(), stderr=io.StringIO())
    paths = {str(each.relative_to(folder)): each for each in folder.rglob("*")}
    return {
        name: f"{name} {site_outputs.readable(path.read_bytes()) if path.is_file() else ''}"
        for name, path in paths.items()
    }


def where(text, everything):
    return sorted(address for address, content in everything.items() if text.lower() in content.lower())
