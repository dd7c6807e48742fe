"""The types of value that a claim can hold."""
