"""Erasure: the one way in which reviewed material is deleted."""
