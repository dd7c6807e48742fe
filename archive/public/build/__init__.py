"""Build public records: load each record's data, copy what is allowed out of it, and store the result."""
