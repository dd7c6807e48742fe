"""Names in texts: who is meant by each, and which must never be shown."""
