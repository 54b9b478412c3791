"""A kind's version must rise when its results change. tests/goldens.py says how to record them again."""

import ast
import json

import pytest

from album_caption import describe, people
from album_caption.api.people import PERSONAL
from album_caption.bundled import PACKAGE
from album_caption.cache import Cache
from album_caption.models import faces
from tests import goldens
from tests.making import START, regions, save

GOLDENS = json.loads(goldens.GOLDENS.read_text())
IMPERSONAL = {
    "caption",
    "details",
    "embedding",
    "first file",
    "index",
    "objects",
    "pixel id",
    "regions",
    "text",
    "visual words",
    "whole file",
}
"""The kinds that hold no face and no person's name. `people forget` erases all others."""


def kinds_in_the_source():
    """The name in each call such as `Kind("name", version, ...)` or `record_kind("name", version, ...)`."""
    names = set()
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(func=ast.Name(id=called), args=[ast.Constant(value=str(name)), _, *_]):
                    if called == "Kind" or called.endswith("_kind"):
                        names.add(name)
    return names


@pytest.fixture(scope="module")
def observed():
    return goldens.observe()


@pytest.mark.parametrize("name", GOLDENS)
def test_results_do_not_change_under_one_version(observed, name):
    if name in goldens.NEED_FACES and not faces.is_installed():
        pytest.skip("needs the faces extra")
    golden, now = GOLDENS[name], observed[name]
    assert now["version"] == golden["version"], "the version has changed: run python -m tests.goldens"
    change = goldens.difference(name, golden, now)
    assert not change, (
        f"{change}. Users' caches would go on giving the old result. If the change is meant, raise the version of "
        f"the kind {name!r} and of any that is made from it, and run python -m tests.goldens"
    )


def test_no_kind_lacks_a_golden():
    assert kinds_in_the_source() == set(GOLDENS), "use each kind in a scenario of tests/goldens.py, and run that"


def test_recording_refuses_changed_results_under_an_old_version():
    old = {"text": {"version": 1, "results": [0.5]}}
    rounded, changed, raised = (
        {"text": {"version": version, "results": [result]}} for version, result in [(1, 0.5001), (1, 0.6), (2, 0.6)]
    )
    assert goldens.updated(old, rounded, unreleased=False) == old
    assert goldens.updated(old, raised, unreleased=False) == raised
    assert goldens.updated(old, changed, unreleased=True) == changed
    with pytest.raises(SystemExit, match="raise its version above 1"):
        goldens.updated(old, changed, unreleased=False)


def test_every_kind_is_either_erased_by_people_forget_or_impersonal():
    assert set(GOLDENS) - set(PERSONAL) == IMPERSONAL, "add a new kind to PERSONAL or to IMPERSONAL"
    assert not [name for name in IMPERSONAL if "Maria" in json.dumps(GOLDENS[name])]


def test_people_forget_leaves_no_name_in_the_cache(fake, tmp_path):
    save(tmp_path / "1.jpg", taken=START)
    (tmp_path / "1.xmp").write_text(regions(("Maria", 0.4, 0.3)))
    describe(tmp_path)
    assert b"Maria" in Cache().path.read_bytes()
    people.forget_all()
    assert b"Maria" not in Cache().path.read_bytes()
