"""Screens for pictures of people."""
