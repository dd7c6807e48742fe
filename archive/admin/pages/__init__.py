"""The memorial's own pages and notices, at the desk."""
