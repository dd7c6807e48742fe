"""The desk's own template filters. The settings load them for every template."""

from django.template import Library

from archive.values.locator_words import locator_words

register = Library()
register.filter(locator_words)
