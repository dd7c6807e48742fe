"""Families and other readers: their contacts, their wishes and their letters."""
