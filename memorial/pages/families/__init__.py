"""Pages that take a visitor's words."""
