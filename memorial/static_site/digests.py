"""The digest by which a copy's ledger tells whether something has changed."""

import hashlib


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
