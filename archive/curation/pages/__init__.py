"""The memorial's own pages and notices."""
