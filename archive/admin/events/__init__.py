"""Screens for events."""
