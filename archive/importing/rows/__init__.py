"""Find a list's rows, and turn them into people."""
