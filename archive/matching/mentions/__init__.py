"""Names that stand in texts: where they are, and who is meant. No database."""
