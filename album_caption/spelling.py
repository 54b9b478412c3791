"""Comparing names however they are spelled."""

import unicodedata

UNSPACED = "\u2e80"
"""The first character of the scripts that have short names, and no spaces around them."""


def fold(text: str) -> str:
    """The text without case, accents and anything between its words."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
