"""A fingerprint of the code that decides how a match goes."""

import hashlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
_RULES = ("engine", "sim", "api", "ai", "modes")


@cache
def fingerprint() -> str:
    """Equal fingerprints mean equal matches. Different ones mean only that they may differ."""
    paths = [_PACKAGE / "match" / "tick.py", *(path for name in _RULES for path in (_PACKAGE / name).rglob("*.py"))]
    sources = sorted(path.read_text(encoding="utf-8") for path in paths)
    return hashlib.sha256("".join(sources).encode()).hexdigest()[:16]
