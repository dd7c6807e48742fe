"""Screens for records that may be of one person."""
