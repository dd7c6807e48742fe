"""The backup format: writing it, checking it and loading it."""
