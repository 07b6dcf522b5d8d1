"""Digests: short ones to tell whether something has changed, and secret ones."""

import hashlib
import hmac
from typing import Any

import msgspec


def fingerprint(*things: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(things)).hexdigest()[:24]


def digest(secret: bytes, *purpose: object) -> bytes:
    """A value that only the holder of the secret can work out, another for each purpose."""
    return hmac.digest(secret, repr(purpose).encode(), hashlib.sha256)
