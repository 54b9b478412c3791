"""Where a call and its worker meet, and what they say to each other."""

import fcntl
import json
import os
import socket
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from album_caption.bundled import PACKAGE
from album_caption.cache import digest
from album_caption.errors import AlbumCaptionError

STARTED, OUTDATED, BLOCKED, INTERRUPT = b"S", b"O", b"B", b"I"
"""The worker's three answers to a request, and the one thing that a call says after it. The exit code ends the talk."""
_READ_ONCE = (
    "HF_",
    "TRANSFORMERS_",
    "CUDA_",
    "PYTORCH_",
    "TORCH_",
    "OMP_",
    "MKL_",
    "ONEDNN_",
    "RAY_",
    "PYTHON",
    "XDG_CACHE",
)
"""Libraries read these variables when they are imported, so a worker cannot change its mind about them."""


def socket_path() -> Path:
    """In a folder that only this user can enter, which is all that guards the socket."""
    folder = Path(os.environ.get("XDG_RUNTIME_DIR") or tempfile.gettempdir()) / f"album-caption-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise AlbumCaptionError(f"--keep-warm needs {folder} to be a folder of yours alone; remove it")
    return folder / "worker"


@contextmanager
def turn(path: Path) -> Iterator[None]:
    """Only one process at a time may make or remove the socket."""
    with path.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def version() -> str:
    """All that a worker must share with a call, to act as the call's own process would."""
    fixed = sorted(item for item in os.environ.items() if item[0].startswith(_READ_ONCE) or item[0] == "HOME")
    # Installing or upgrading a package changes the time of its folder.
    installed = [
        Path(path).stat().st_mtime_ns for path in sys.path if path.endswith("-packages") and Path(path).is_dir()
    ]
    sources = sorted(path.stat().st_mtime_ns for path in PACKAGE.rglob("*.py"))
    return digest(sys.prefix, PACKAGE, sources, installed, fixed, sorted(os.getgroups())).hex()


def send_request(connection: socket.socket, request: dict[str, Any], streams: list[int]) -> None:
    data = json.dumps(request).encode()
    socket.send_fds(connection, [len(data).to_bytes(4)], streams)
    connection.sendall(data)


def receive_request(connection: socket.socket) -> tuple[dict[str, Any], list[int]]:
    size, streams, _, _ = socket.recv_fds(connection, 4, 2)
    data = b""
    while len(data) < int.from_bytes(size) and (part := connection.recv(int.from_bytes(size) - len(data))):
        data += part
    return json.loads(data or "{}"), streams
