"""Screens for relatives, their wishes, and letters."""
