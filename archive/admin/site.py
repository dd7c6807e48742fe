"""The admin site. No model is registered, because a generic form would walk around review and the gate."""

from importlib import import_module
from typing import Any

from django.contrib.admin import AdminSite
from django.urls import path

from .two_factor import held_to_the_rule
from .views import ROUTES

# Importing a module declares its routes.
ROUTE_MODULES = (
    "signing_in",
    "two_factor",
    "accounts",
    "desk",
    "entering",
    "people",
    "events",
    "sources",
    "source_copies",
    "keeping",
    "static_copies",
    "claims",
    "annotating",
    "bulk",
    "duplicates",
    "pickers",
    "portraits",
    "previews",
    "presenting",
    "relatives",
    "protected_names",
    "families",
    "wishes",
    "letters",
    "letter_ties",
    "letter_uses",
    "mentions",
    "corrections",
    "erasing",
    "configuring",
    "tags",
    "imports",
)


class Desk(AdminSite):
    def get_urls(self) -> list[Any]:
        for module in ROUTE_MODULES:
            import_module(f"archive.admin.{module}")
        # A fixed word comes before an id that could stand in its place: people/add/ before people/ID/.
        routes = sorted(ROUTES, key=lambda route: [part.startswith("<") for part in route.pattern.split("/")])
        return [
            path(
                route.pattern, self.admin_view(held_to_the_rule(route)) if route.needs else route.view, name=route.name
            )
            for route in routes
        ]


site = Desk(name="admin")
