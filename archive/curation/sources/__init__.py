"""Sources: their details, their stored copies and their links."""
