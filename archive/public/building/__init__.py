"""Build public records: load dossiers, copy what is allowed out of them, and store the result."""
