"""Reading --keep-warm before the parser is imported, which takes longer than describing a cached album does."""

import os
from itertools import pairwise

KEEP_WARM, KEEP_WARM_VARIABLE = "--keep-warm", "ALBUM_CAPTION_KEEP_WARM"
LONGEST_WARM = 86400
"""Seconds."""
WARM_COMMANDS = ("describe", "caption")
# A call that reads stdin could wait for one behind it in the queue. It loads the models only once in any case.
_NEVER_WARM = {"-", "-h", "--help", "--cluster"}


def warm_seconds(arguments: list[str]) -> int:
    """How long a worker should stay after this call, or 0 to run it here. The parser reports a wrong value later."""
    words = _words(arguments)
    if os.name != "posix" or not words or words[0] not in WARM_COMMANDS or _NEVER_WARM & {*arguments, *words}:
        return 0
    text = os.environ.get(KEEP_WARM_VARIABLE, "")
    for option, value in pairwise(words):
        if option == KEEP_WARM:
            text = value
    if text.isdecimal() and len(text) < 9 and int(text) <= LONGEST_WARM:
        return int(text)
    return 0


def _words(arguments: list[str]) -> list[str]:
    """The arguments before any "--", with each "--option=value" as two."""
    words = []
    for argument in arguments:
        if argument == "--":
            break
        words += argument.split("=", 1) if argument.startswith("--") else [argument]
    return words
