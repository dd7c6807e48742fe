"""The two ways in which the archive says no. Each message is a plain sentence, fit to show as it is."""


class Refused(Exception):
    """Something was asked that cannot be done. Nothing was changed."""


class BadValue(Refused, ValueError):
    """A value cannot be read, or cannot be true."""
