"""Match a new edition of a list with the people whom earlier ones brought in."""
