"""The entry point: run the command here, or hand it to a worker that has the models loaded."""

import gc
import sys

from album_caption.cli.terminal import report_error
from album_caption.cli.warm_option import warm_seconds
from album_caption.errors import AlbumCaptionError


def main() -> None:
    arguments = sys.argv[1:]
    try:
        code = None
        if seconds := warm_seconds(arguments):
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
