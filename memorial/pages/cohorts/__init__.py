"""People who were together: incidents and households."""
