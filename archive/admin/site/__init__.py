"""Screens for the archive as a whole."""
