"""Accounts: making them, their roles, and what guards signing in."""
