"""Dates, ages, names, counts and the field registry. Nothing here touches the database."""
