"""The desk's addresses, from the real URL map."""

from django.urls import URLResolver

from memorial.desk.urls import urlpatterns


def desk_routes(patterns=urlpatterns):
    for each in patterns:
        yield from desk_routes(each.url_patterns) if isinstance(each, URLResolver) else [each]
