"""Find the names that are like a given one, in an index of words."""
