"""How well names are found and matched. See `__main__`."""
