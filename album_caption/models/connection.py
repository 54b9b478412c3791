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

from album_caption.errors import AlbumCaptionError

LOCAL = "local"
_QUIET: dict[str, Any] = {"logging_level": "ERROR", "log_to_driver": False}


@cache
def connect(address: str) -> None:
    """Connect this process to the cluster, once. A program that has called `ray.init` itself says "auto"."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        with warnings.catch_warnings(action="ignore"):
            if address == LOCAL:
                _start_local()
            else:
                _join(address)
    except Exception as error:  # Ray's start raises errors of a dozen classes.
        said = " ".join(f"{getattr(error, 'strerror', None) or error} {error.__cause__ or ''}".split())
        raise AlbumCaptionError(f"cannot use the cluster {address}: {said[:400]}") from error
    # Whatever `log_to_driver` says, Ray would report a worker's death on stdout, among the results.
    import_module("ray._private.worker")._worker_logs_enabled = False  # type: ignore[attr-defined]


def _start_local() -> None:
    # Ray's own folder, with its sockets and logs, is open to every user. A socket's path must be short.
    folder = tempfile.mkdtemp(prefix="ray-", dir="/tmp" if os.name == "posix" else None)
    with loopback_only() as ray:
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        atexit.register(ray.shutdown)
        ray.init(LOCAL, include_dashboard=False, _node_ip_address="127.0.0.1", _temp_dir=folder, **_QUIET)


def _join(address: str) -> None:
    import ray

    if host := re.fullmatch(r"(?:ray://)?\[?(.+?)\]?:(\d+)", address):
        # Ray would keep trying for many minutes.
        socket.create_connection((host[1], int(host[2])), 5).close()
    elif address != "auto":
        raise ValueError("give HOST:PORT, auto or local")
    ray.init(address, ignore_reinit_error=address == "auto", **_QUIET)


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
    from ray._private import ray_constants
    from ray._private.node import Node

    # Both are read first, so that a Ray which has renamed either fails here and starts nothing.
    enables_cluster, start_api_server = ray_constants.ENABLE_RAY_CLUSTER, Node.start_api_server
    # The variable above comes too late if the program had imported Ray already.
    ray_constants.ENABLE_RAY_CLUSTER = False
    # `Node.start_head_processes` starts the dashboard's process whatever the options say. Even with the dashboard
    # and usage reporting off, that process asks the cloud providers' metadata addresses where it is running.
    Node.start_api_server = _start_no_api_server
    try:
        yield ray
    finally:
        ray_constants.ENABLE_RAY_CLUSTER, Node.start_api_server = enables_cluster, start_api_server


def _start_no_api_server(node: Any, **options: object) -> None:
    node._webui_url = None
