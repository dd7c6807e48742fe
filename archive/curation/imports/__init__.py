"""The writes of an import, and of taking one back. `archive.importing` reads the list."""
