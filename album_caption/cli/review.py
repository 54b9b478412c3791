"""album-caption review"""

from pathlib import Path
from threading import Thread
from typing import Annotated, Literal

from typer import Argument, Option

from album_caption.cli import flags, writing
from album_caption.cli.terminal import TerminalProgress, print_line, warn
from album_caption.photos.scan import check_folder
from album_caption.session import Session

Folder = Annotated[Path, Argument(metavar="FOLDER", help="An album, or a library of them.", parser=flags.folder)]
By = Annotated[Literal["folder", "album"], Option(help="Each folder with photos is an album, or all are one.")]
Port = Annotated[int, Option(metavar="N", min=0, max=65535, show_default=False, help="By default any free one.")]
Browser = Annotated[bool, Option(help="Open the page, or only print its address.")]
Out = Annotated[Path | None, Option(metavar="DIR", help="Where the page's Write button writes.", parser=flags.folder)]


class _NotesOnly(TerminalProgress):
    """Says each note once. Albums are described many times here, and several at once."""

    def __init__(self) -> None:
        self._said: set[str] = set()

    @property
    def draws_bars(self) -> bool:
        return False

    def note(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            super().note(message)


def review(
    folder: Folder,
    by: By = "folder",
    out: Out = None,
    home: writing.Home = None,
    port: Port = 0,
    browser: Browser = True,
    fast: flags.Fast = False,
    precise: flags.Precise = False,
    device: flags.OnDevice = "auto",
    model: flags.Model = None,
) -> None:
    """Correct and approve albums in your browser."""
    import webbrowser

    from album_caption.review.preview import Publishing
    from album_caption.review.serving import Server
    from album_caption.review.shelf import Shelf

    options = flags.chosen_options(device=device, model=model, fast=fast, precise=precise)
    check_folder(folder)
    session = Session(_NotesOnly())
    publishing = Publishing(out=out, home=home or ())
    # A misspelt town should not wait for the Write button.
    publishing.writer(folder, session)
    server = Server(Shelf(folder, by, options, session), publishing, port)
    print_line(server.address)
    warn("This address works on this machine only. Every change is saved at once; Ctrl-C stops.")
    if browser:
        # A browser in the terminal would not return before it had the page.
        Thread(target=webbrowser.open, args=[server.address_for_once], daemon=True).start()
    server.run()
