"""Memorial beside Datasette and sqlite-utils, on invented archives of several sizes. See `__main__`."""
