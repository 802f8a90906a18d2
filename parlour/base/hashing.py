"""The hash behind every id and cache key."""

import hashlib


def digest(*parts: object) -> str:
    """Sixteen hex digits that stand for the parts."""
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:16]
