"""Screens for names in texts."""
