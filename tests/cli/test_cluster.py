import ipaddress
import json
import os
import shutil
import subprocess
from types import SimpleNamespace

import psutil
import pytest
from two_nodes import two_nodes

from album_caption.bundled import RESOURCES
from album_caption.models.connection import loopback_only
from tests.making import command, run

pytestmark = pytest.mark.usefixtures("fake_program")
pytest.importorskip("ray")


def actors():
    """Those of the clusters that this test run started."""
    return [child for child in psutil.Process().children(True) if "ray::Actor" in " ".join(child.cmdline())]


@pytest.fixture
def albums(tmp_path):
    for number in range(6):
        (tmp_path / f"{number}").mkdir()
        shutil.copy(RESOURCES / f"sample/IMG_{2 * number + 1:04}.jpg", tmp_path / f"{number}")
    (tmp_path / "1/cut.jpg").write_bytes((tmp_path / "0/IMG_0001.jpg").read_bytes()[:9000])
    return [tmp_path / f"{number}" for number in range(6)]


def test_two_nodes_give_the_local_results_although_a_worker_is_killed(albums, tmp_path):
    arguments = ["--format", "json", "--boost", "0", "--fast"]
    local = run("describe", *albums, *arguments).stdout.splitlines()
    with two_nodes() as (address, variables):
        environment = os.environ | variables | {"ALBUM_CAPTION_CACHE": str(tmp_path / "empty")}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        program = command("describe", "-", "--cluster", address, *arguments)
        with subprocess.Popen(program, env=environment, text=True, **pipes) as process:
            print(albums[0], file=process.stdin, flush=True)
            first = process.stdout.readline()
            workers = actors()
            print(*albums[1:], sep="\n", file=process.stdin, flush=True)
            workers[0].kill()
            rest, errors = process.communicate()
    assert (len(workers), process.returncode, errors.count("a worker of the cluster died")) == (2, 0, 1)
    assert list(map(json.loads, (first + rest).splitlines())) == list(map(json.loads, local))


def test_the_local_cluster_listens_on_loopback_alone_asks_for_a_token_and_leaves_nothing(albums, tmp_path):
    program = command("describe", "-", "--cluster", "local", "--boost", "0", "--fast", "--format", "json")
    environment = os.environ | {"ALBUM_CAPTION_CACHE": str(tmp_path / "empty")}
    with subprocess.Popen(
        program, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        print(albums[0], file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["events"][0]["key_photos"][0]["caption"]
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(True)]
        hosts = {
            end.ip for member in family for link in member.net_connections() for end in (link.laddr, link.raddr) if end
        }
        lines = [" ".join(member.cmdline()) for member in family]
        (server,) = (member for member in family if member.name() == "gcs_server")
        assert hosts and hosts <= {"127.0.0.1", "::ffff:127.0.0.1"}
        assert server.environ()["RAY_AUTH_MODE"] == "token"
        assert not any("dashboard/dashboard.py" in line or server.environ()["RAY_AUTH_TOKEN"] in line for line in lines)
    left = psutil.wait_procs(family[1:], timeout=20)[1]
    assert (process.returncode, [member for member in left if member.status() != psutil.STATUS_ZOMBIE]) == (0, [])


def test_the_guard_keeps_ray_to_loopback_without_its_dashboard_and_is_then_lifted(monkeypatch):
    """It starts nothing. Ray is imported first, as by a program that uses it too."""
    from ray._private import services
    from ray._private.node import Node

    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(services, "start_api_server", lambda *_, **__: pytest.fail("the dashboard would start"))
    stock, node = Node.start_api_server, SimpleNamespace()
    with loopback_only():
        assert ipaddress.ip_address(services.get_node_ip_address()).is_loopback
        Node.start_api_server(node, include_dashboard=False, raise_on_failure=False)
    assert (node._webui_url, Node.start_api_server) == (None, stock)

    monkeypatch.delattr(Node, "start_api_server")
    with pytest.raises(AttributeError), loopback_only():
        pytest.fail("a Ray that cannot be guarded would start")
