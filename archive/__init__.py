"""The record: what is known, who says so, and the door to what is shown."""

from importlib.metadata import PackageNotFoundError, version


def release() -> str:
    """The version of this program."""
    try:
        return version("memorial-archive")
    except PackageNotFoundError:
        return "(from a checkout)"
