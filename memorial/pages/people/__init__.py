"""A person's page, and the pages that are made to be printed."""
