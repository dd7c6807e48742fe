"""The secret parts of private links. Only their hashes are kept."""

import hashlib


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
