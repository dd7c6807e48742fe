"""Build the public records of the memorial's own texts: its pages, its notices and its settings."""
