"""Fetch a source's page, store it, and read what it says."""
