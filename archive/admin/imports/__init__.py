"""Importing a list from the desk: upload, preview, confirm, progress, result and undo."""

from . import results, uploads

__all__ = ["results", "uploads"]
