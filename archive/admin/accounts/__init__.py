"""Screens for accounts and for signing in."""
