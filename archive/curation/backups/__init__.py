"""Backing the archive up, checking it, and restoring it."""
