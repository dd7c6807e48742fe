"""Screens for importing a list: upload, preview, confirm, progress, result and undo."""
