"""What will do for the address of a static copy. The settings use it, so it translates nothing."""

from urllib.parse import urlsplit


def is_copy_url(text: str) -> bool:
    """It may be a folder of a site."""
    try:
        parts = urlsplit(text)
        plain = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(plain) and text.isprintable() and not set(text) & set(" ?#@\"'<>\\")
