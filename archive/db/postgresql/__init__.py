"""Our PostgreSQL backend. Django looks for it in a module named `base`."""
