"""Places, and the links that say which place a source's wording means."""
