"""Text that every format can hold."""

import re

_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029\ufffe\uffff]")


def one_line(text: str) -> str:
    return storable(" ".join(text.split()))


def storable(text: str) -> str:
    """The text without the characters that XML, YAML or UTF-8 cannot hold."""
    return _NOT_TEXT.sub("\N{REPLACEMENT CHARACTER}", text)
