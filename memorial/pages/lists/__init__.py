"""Lists of names: the home page, search, and what narrows and counts them."""
