"""Stored files: where their bytes lie, and how they leave the disk."""
