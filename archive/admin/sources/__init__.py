"""Screens for sources."""
