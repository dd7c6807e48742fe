"""Handing the record on, and taking another archive's in."""
