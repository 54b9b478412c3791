"""Handing a command to the worker. This runs once for every album of a loop, so it imports little."""

import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

from album_caption.cli.warm import protocol
from album_caption.errors import AlbumCaptionError

ATTEMPTS = 20
WAITING_CALLS = 4096


def hand_over(arguments: list[str], seconds: float) -> int | None:
    """The command's exit code, or None if it should run here. The worker writes to this process's own streams."""
    path, umask = protocol.socket_path(), os.umask(0o077)
    os.umask(umask)
    version = protocol.version()
    request = {
        "version": version,
        "arguments": arguments,
        "seconds": seconds,
        "folder": str(Path.cwd()),
        "umask": umask,
        "environment": {"COLUMNS": str(_columns())} | dict(os.environ),
        "encodings": [sys.stdout.encoding, sys.stderr.encoding],
    }
    for _ in range(ATTEMPTS):
        # A worker that is outdated, or was just leaving, has begun nothing, so asking again is safe.
        with _connect(path, version) as connection, suppress(OSError):
            protocol.send_request(connection, request, [sys.stdout.fileno(), sys.stderr.fileno()])
            if (answer := connection.recv(1)) in (protocol.STARTED, protocol.BLOCKED):
                return _wait(connection) if answer == protocol.STARTED else None
    raise AlbumCaptionError("the worker of --keep-warm does not start; run without the option to see why")


def _columns() -> int:
    for descriptor in (0, 1, 2):
        with suppress(OSError):
            return os.get_terminal_size(descriptor).columns or 80
    return 80


def _connect(path: Path, version: str) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    if connection.connect_ex(str(path)):
        with protocol.turn(path):
            if connection.connect_ex(str(path)):
                _start_worker(path, version)
                # If the worker is gone already, sending fails, and that counts as an attempt.
                connection.connect_ex(str(path))
    return connection


def _start_worker(path: Path, version: str) -> None:
    """It inherits a socket that already listens, so calls can queue while it starts."""
    import subprocess

    path.unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(path))
        path.chmod(0o600)
        listener.listen(WAITING_CALLS)
        command = [sys.executable, "-P", "-m", "album_caption.cli.warm.worker", str(listener.fileno()), version]
        quiet = subprocess.DEVNULL
        subprocess.Popen(
            command,
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            cwd="/",
            pass_fds=[listener.fileno()],
            start_new_session=True,
        )


def _wait(connection: socket.socket) -> int:
    def pass_on(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        with suppress(OSError):
            connection.send(protocol.INTERRUPT)

    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, pass_on)
    with suppress(ConnectionError):
        if code := connection.recv(1):
            return code[0]
    raise AlbumCaptionError("the worker of --keep-warm was killed, perhaps for lack of memory")
