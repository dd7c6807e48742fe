"""One way of comparing names, shared by search and by the search for duplicates. No database."""

from .names import name_keys, name_likeness

__all__ = ["name_keys", "name_likeness"]
