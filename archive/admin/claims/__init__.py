"""Screens for entering and reviewing what sources say."""
