"""The server of the review page."""

import logging
from typing import Any

from waitress.server import create_server
from waitress.wasyncore import close_all

from album_caption.errors import AlbumCaptionError, first_line
from album_caption.review.app import make_app
from album_caption.review.guards import LOOPBACK, Guard
from album_caption.review.preview import Publishing
from album_caption.review.shelf import Shelf

THREADS = 12
"""A browser opens six connections, so two browsers never wait for each other."""


class Server:
    def __init__(self, shelf: Shelf, publishing: Publishing, port: int = 0) -> None:
        """Listen on loopback. Port 0 is any free one."""
        self._shelf = shelf
        self._sockets: dict[int, Any] = {}
        guard = Guard(make_app(shelf, publishing))
        # It would warn of every picture that has to wait for a thread.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        try:
            server: Any = create_server(guard, self._sockets, host=LOOPBACK, port=port, threads=THREADS)
        except OSError as error:
            raise AlbumCaptionError(f"cannot listen on port {port}: {first_line(error)}") from error
        self._server = server
        origin = f"http://{LOOPBACK}:{server.getsockname()[1]}"
        self.address = f"{origin}/{guard.token}/"
        self.address_for_once = f"{origin}/{guard.ticket}"

    def run(self) -> None:
        """Describe the albums and answer requests, until Ctrl-C."""
        self._shelf.start()
        try:
            self._server.run()
        finally:
            self._shelf.close()

    def stop(self) -> None:
        """End `run` from another thread."""
        self._server.task_dispatcher.shutdown()
        # Only the loop's own thread may close its sockets.
        self._server.trigger.pull_trigger(lambda: close_all(self._sockets))
