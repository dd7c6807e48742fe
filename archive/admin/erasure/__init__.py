"""Screens for erasing a person."""
