"""Work out who is meant by the names in public texts, and withhold those that are not to be shown."""
