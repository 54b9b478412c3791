"""A real Ray cluster of two nodes on loopback, for the tests and for many.py."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager


@contextmanager
def two_nodes():
    """Its address, and the environment that a program needs to join it."""
    with subprocess.Popen([sys.executable, __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        yield json.loads(holder.stdout.readline())


if __name__ == "__main__":
    from album_caption.models.connection import loopback_only

    # Whatever its `temp_dir`, this cluster writes its address under Ray's default folder, which need not exist.
    os.environ["RAY_TMPDIR"] = folder = tempfile.mkdtemp(prefix="ray-", dir="/tmp")
    with loopback_only():
        from ray.cluster_utils import Cluster

        node = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 200 * 2**20, "node_ip_address": "127.0.0.1"}
        cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
        cluster.add_node(**node)
    print(json.dumps([cluster.address, {k: v for k, v in os.environ.items() if k.startswith("RAY_")}]), flush=True)
    sys.stdin.read()
    cluster.shutdown()
    shutil.rmtree(folder, ignore_errors=True)
