"""Joining a Ray cluster, or starting one that only this machine can reach."""

import atexit
import os
import re
import secrets
import shutil
import socket
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any
from unittest.mock import patch

from album_caption.errors import AlbumCaptionError

LOCAL = "local"


@cache
def connect(address: str) -> None:
    """Once for a process. A program that has called `ray.init` itself names that cluster as "auto"."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    quiet: dict[str, Any] = {"logging_level": "ERROR", "log_to_driver": False}
    try:
        with warnings.catch_warnings(action="ignore"):
            if address == LOCAL:
                # Ray's own folder, with its sockets and logs, is open to every user. A socket's path must be short.
                folder = tempfile.mkdtemp(prefix="ray-", dir="/tmp" if os.name == "posix" else None)
                with loopback_only() as guarded:
                    atexit.register(shutil.rmtree, folder, ignore_errors=True)
                    atexit.register(guarded.shutdown)
                    guarded.init(
                        LOCAL, include_dashboard=False, _node_ip_address="127.0.0.1", _temp_dir=folder, **quiet
                    )
            else:
                import ray

                if host := re.fullmatch(r"(?:ray://)?\[?(.+?)\]?:(\d+)", address):
                    # Ray would keep trying for many minutes.
                    socket.create_connection((host[1], int(host[2])), 5).close()
                elif address != "auto":
                    raise ValueError("give HOST:PORT, auto or local")
                ray.init(address, ignore_reinit_error=address == "auto", **quiet)
    except Exception as error:  # Ray's start raises errors of a dozen classes.
        said = " ".join(f"{getattr(error, 'strerror', None) or error} {error.__cause__ or ''}".split())
        raise AlbumCaptionError(f"cannot use the cluster {address}: {said[:400]}") from error
    # Whatever `log_to_driver` says, Ray would report a worker's death on stdout, among the results.
    import_module("ray._private.worker")._worker_logs_enabled = False  # type: ignore[attr-defined]


@contextmanager
def loopback_only() -> Iterator[Any]:
    """Ray, set so that the nodes which it starts can be reached only from this machine and with this run's token."""
    os.environ.update(
        RAY_AUTH_MODE="token",
        RAY_AUTH_TOKEN=secrets.token_hex(32),
        RAY_USAGE_STATS_ENABLED="0",
        # Despite its name, this keeps Ray to the loopback address on Linux too.
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
    )
    import ray

    # Even with the dashboard and usage reporting off, the dashboard's process would start and ask the
    # cloud providers' metadata addresses where it is running.
    with (
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        patch("ray._private.node.Node.start_api_server", lambda node, **_: setattr(node, "_webui_url", None)),
    ):
        yield ray
