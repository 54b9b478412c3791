"""Where the data files that ship with the package are."""

from importlib.resources import files
from pathlib import Path

PACKAGE = Path(str(files("album_caption")))

# A wheel carries the folder inside the package; a checkout has it alongside.
RESOURCES = (PACKAGE if (PACKAGE / "resources").is_dir() else PACKAGE.parent) / "resources"
