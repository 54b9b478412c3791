"""The worker: it runs one call's command at a time as that call's own process would, and leaves when idle."""

import os
import signal
import socket
import sys
import time
import traceback
from contextlib import ExitStack, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from select import select
from threading import Event, Thread, main_thread
from typing import Any

from album_caption.cache import reported_failures
from album_caption.cli import terminal
from album_caption.cli.app import run
from album_caption.cli.warm import protocol

FIRST_WAIT = 10
"""Seconds, for the call that started the worker."""


def serve(listener: socket.socket, version: str) -> None:
    path, idle = Path(listener.getsockname()), FIRST_WAIT
    listener.set_inheritable(False)
    os.environ["PYTHONSAFEPATH"] = "1"
    _start_trackers()
    while True:
        listener.settimeout(idle)
        try:
            connection, _ = listener.accept()
        except TimeoutError:
            return _leave(listener, path)
        with connection, ExitStack() as stack, suppress(OSError, ValueError):
            request, streams = protocol.receive_request(connection)
            for descriptor in streams:
                os.set_inheritable(descriptor, False)
                stack.callback(os.close, descriptor)
            if request and request["version"] != version:
                _leave(listener, path)
                connection.send(protocol.OUTDATED)
                return None
            if request:
                connection.send(protocol.STARTED)
                code, idle = _run_for(connection, request, streams, listener), request["seconds"]
                # The call's pipes must close before it ends, or its reader would wait on.
                stack.close()
                connection.send(bytes([code]))


def _start_trackers() -> None:
    """Face workers need these helper processes, which would hold on to the stderr of the call that started them."""
    from multiprocessing import resource_tracker

    from joblib.externals.loky.backend import resource_tracker as loky_tracker

    resource_tracker.ensure_running()
    loky_tracker.ensure_running()


def _leave(listener: socket.socket, path: Path) -> None:
    with suppress(FileNotFoundError), protocol.turn(path):
        path.unlink()
    listener.close()


def _turn_away(listener: socket.socket) -> None:
    with suppress(OSError, ValueError), listener.accept()[0] as waiting:
        for descriptor in protocol.receive_request(waiting)[1]:
            os.close(descriptor)
        waiting.send(protocol.BLOCKED)


def _run_for(connection: socket.socket, request: dict[str, Any], streams: list[int], listener: socket.socket) -> int:
    is_running = Event()

    def interrupt(*_: object) -> None:
        if is_running.is_set():
            is_running.clear()
            raise KeyboardInterrupt

    def watch() -> None:
        """Whether the call passes on a Ctrl-C or is killed, its work stops."""
        while not select([connection], [], [], 0.5)[0]:
            # Whoever should read this call's output may be waiting in the queue, as in `caption | while read`.
            while len(select([], streams, [], 0)[1]) < len(streams) and select([listener], [], [], 0)[0]:
                _turn_away(listener)
        if is_running.is_set():
            signal.pthread_kill(main_thread().ident or 0, signal.SIGINT)

    signal.signal(signal.SIGINT, interrupt)
    os.environ.clear()
    os.environ.update(request["environment"])
    os.umask(request["umask"])
    time.tzset()
    terminal.console.cache_clear()
    reported_failures.clear()
    out, errors = (open(s, "w", 1, name, closefd=False) for s, name in zip(streams, request["encodings"], strict=True))  # noqa: SIM115
    watcher = Thread(target=watch)
    with redirect_stdout(out), redirect_stderr(errors):
        try:
            is_running.set()
            watcher.start()
            os.chdir(request["folder"])
            return run(request["arguments"])
        except KeyboardInterrupt:
            return 130
        except Exception:
            traceback.print_exc()
            return 1
        finally:
            is_running.clear()
            for finish in (out.close, errors.close, lambda: connection.shutdown(socket.SHUT_RD), watcher.join):
                with suppress(OSError):
                    finish()
            os.chdir("/")


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
