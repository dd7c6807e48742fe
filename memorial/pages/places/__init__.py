"""Places: their pages, the list of them, and their maps."""
