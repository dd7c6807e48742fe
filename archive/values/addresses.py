"""Web addresses of the memorial itself."""

from urllib.parse import urlsplit


def is_local(address: str) -> bool:
    """Whether it opens only on the computer that it is typed into."""
    return urlsplit(address).hostname in ("127.0.0.1", "localhost", "::1")
