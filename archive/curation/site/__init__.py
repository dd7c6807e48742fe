"""The archive as a whole: its settings, its look and its static copy."""
