"""A source's page, and the citations on every other."""
