"""Recordings, pictures, scans and documents that are sources: recognising them, copying them and reading them."""
