"""Seal a few words so that only whoever holds the archive's secret, as every backup does, can read them."""

import base64
from functools import lru_cache
from typing import Any

import pyrage
from django.conf import settings
from django.utils.crypto import salted_hmac

_BLOCK = 128  # Padding to this hides how long a name is.
_PREFIX = "age-secret-key-"
_ALPHABET = "qpzry9x8gf2tvdw0s3jn54khce6mua7l"
_GENERATOR = (0x3B6A57B2, 0x26508E6D, 0x1EA119FA, 0x3D4233DD, 0x2A1462B3)


def _spelled(key: bytes) -> str:
    """32 bytes in Bech32 (BIP 173), which is the only form in which pyrage takes a key."""
    number = int.from_bytes(key) << 4
    digits = [number >> shift & 31 for shift in range(255, -1, -5)]
    check = 1
    for value in (*(ord(each) >> 5 for each in _PREFIX), 0, *(ord(each) & 31 for each in _PREFIX), *digits, *[0] * 6):
        top, check = check >> 25, (check & 0x1FFFFFF) << 5 ^ value
        for bit, term in enumerate(_GENERATOR):
            check ^= term * (top >> bit & 1)
    digits += [(check ^ 1) >> shift & 31 for shift in range(25, -1, -5)]
    return f"{_PREFIX}1{''.join(_ALPHABET[each] for each in digits)}".upper()


@lru_cache(maxsize=1)
def _identity(secret: str) -> Any:
    key = salted_hmac("archive.sealing", "", secret, algorithm="sha256").digest()
    return pyrage.x25519.Identity.from_str(_spelled(key))


def seal(data: bytes) -> str:
    """`data` must not end in a space."""
    padded = data + b" " * (-len(data) % _BLOCK)
    return base64.b64encode(pyrage.encrypt(padded, [_identity(settings.SECRET_KEY).to_public()])).decode()


def unseal(text: str) -> bytes | None:
    """None if it is damaged, or was sealed with another secret."""
    try:
        return bytes(pyrage.decrypt(base64.b64decode(text), [_identity(settings.SECRET_KEY)])).rstrip(b" ")
    except (pyrage.DecryptError, ValueError, OSError):
        return None
