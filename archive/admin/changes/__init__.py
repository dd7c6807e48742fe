"""Tell a moderator what a save does to the public pages."""
