"""Screens for backups, checks and restores."""
