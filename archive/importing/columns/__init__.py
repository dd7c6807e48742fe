"""Read the cells of a column into values."""
