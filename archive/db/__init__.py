"""Locks, bulk writes, and whatever differs between SQLite and PostgreSQL. It knows no model."""
