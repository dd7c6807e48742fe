"""Files that the archive keeps exactly as they were given."""
