"""What goes into the wheel, and what importing it costs."""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {".".join(file.parent.relative_to(ROOT).parts) for file in (ROOT / "album_caption").rglob("*.py")}
    assert set(listed) == found | {"album_caption.resources"}


def test_the_pipeline_the_writers_and_the_commands_are_imported_without_torch():
    code = "import sys, album_caption.cli.app, album_caption.pipeline, album_caption.export.run; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "album_caption.pipeline" in modules
    assert not {"torch", "transformers"} & set(modules)
