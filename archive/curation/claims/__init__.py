"""Claims: proposing them, reviewing them, and whether they are shown."""
