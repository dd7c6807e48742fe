"""Records that may be of one person: finding them, merging them, and undoing a merge."""
