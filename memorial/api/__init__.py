"""JSON and downloads. They say what the pages say, from the same public records."""
