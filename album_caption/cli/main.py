"""The entry point: run the command here, or hand it to a worker that has the models loaded."""

import gc
import os
import sys
from itertools import pairwise

from album_caption.cli.terminal import report_error
from album_caption.errors import AlbumCaptionError

KEEP_WARM, KEEP_WARM_VARIABLE = "--keep-warm", "ALBUM_CAPTION_KEEP_WARM"
LONGEST_WARM = 86400
WARM_COMMANDS = ("describe", "caption")


def main() -> None:
    arguments = sys.argv[1:]
    try:
        code = None
        if seconds := _warm_seconds(arguments):
            from album_caption.cli.warm.client import hand_over

            code = hand_over(arguments, seconds)
        if code is None:
            from album_caption.cli.app import run

            code = run(arguments)
    except (AlbumCaptionError, OSError) as error:
        report_error(error)
        code = 1
    except KeyboardInterrupt:
        code = 130
    # Python would otherwise spend half a second of its exit on collecting torch's objects.
    gc.freeze()
    sys.exit(code)


def _warm_seconds(arguments: list[str]) -> int:
    """Read here, since the parser takes longer to import than a cached album takes. It reports a wrong value later."""
    words = [
        word for argument in arguments for word in (argument.split("=", 1) if argument[:2] == "--" else [argument])
    ]
    words = words[: words.index("--")] if "--" in words else words
    # A call that reads stdin could wait for one behind it in the queue. It loads the models only once in any case.
    if (
        os.name != "posix"
        or not words
        or words[0] not in WARM_COMMANDS
        or {"-", "-h", "--help", "--cluster"} & {*arguments, *words}
    ):
        return 0
    given = [value for option, value in pairwise(words) if option == KEEP_WARM]
    text = given[-1] if given else os.environ.get(KEEP_WARM_VARIABLE, "")
    return int(text) if text.isdecimal() and len(text) < 9 and int(text) <= LONGEST_WARM else 0
