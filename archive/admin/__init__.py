"""The moderators' desk: Django's admin site, with views of our own that call `archive.curation`."""
