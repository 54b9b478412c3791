"""Which sidecars would cost a user of darktable their edits.

On reading IMG.jpg.xmp, darktable deletes the photo's history and masks from its library and takes the sidecar's
(`dt_exif_xmp_read` in its src/common/exif.cc). So we may only touch a sidecar that holds all the edits there are.
"""

import os
import re
import sqlite3
import zlib
from base64 import b64decode
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path

from album_caption.errors import UnreadableError
from album_caption.export.edits import read
from album_caption.photos import xmp

ADVICE = (
    "darktable would replace the photo's edits with this sidecar's; in darktable, turn on creating XMP files, "
    "select the photos and press 'write sidecar files', then run this again"
)

_NAMESPACE = "http://darktable.sf.net/"
_MODE = re.compile(r"^write_sidecar_files=(.*)$", re.MULTILINE)
_MODES_THAT_WRITE = ("on import", "after edit", "TRUE")
_HISTORIES = """
    SELECT images.filename, history.operation, history.op_params, history.blendop_params
    FROM film_rolls JOIN images ON images.film_id = film_rolls.id LEFT JOIN history ON history.imgid = images.id
    WHERE film_rolls.folder IN (?, ?) AND images.version = 0
    ORDER BY history.num
"""

History = list[tuple[str, bytes, bytes]]
"""Each step's module, its parameters and its blending, which includes its mask's id."""


class Guard:
    """Looks at darktable's settings and library on this machine, and at its sidecars in the album."""

    def __init__(self) -> None:
        self._histories: dict[Path, dict[str, History] | None] = {}
        self._has_sidecars: dict[Path, bool] = {}

    def endangers_edits(self, sidecar: Path, photo: Path) -> bool:
        """Whether darktable may have edits of the photo that it would lose by reading this sidecar."""
        if sidecar.name.lower() != f"{photo.name}.xmp".lower():
            return False
        folder = photo.parent
        if folder not in self._histories:
            self._histories[folder] = self._read_libraries(folder)
        histories = self._histories[folder]
        if histories is None:
            return self._never_writes or not wrote(sidecar)
        if not histories:
            # The library may be on another machine.
            return self._has_its_sidecars(folder) and not wrote(sidecar)
        history = histories.get(photo.name)
        return self._never_writes or bool(history and history != _history_in(sidecar))

    @cached_property
    def _settings_folders(self) -> list[Path]:
        home = Path(os.path.expanduser("~"))  # noqa: PTH111
        bases = [
            os.environ.get("XDG_CONFIG_HOME") or os.environ.get("LOCALAPPDATA") or home / ".config",
            home / ".var/app/org.darktable.Darktable/config",
            home / "snap/darktable/current/.config",
        ]
        found = []
        for base in bases:
            folder = Path(base, "darktable")
            if any(os.path.lexists(folder / name) for name in ("darktablerc", "library.db")):
                found.append(folder)
        return found

    @cached_property
    def _never_writes(self) -> bool:
        """Whether darktable keeps all edits in its library, so that any sidecar falls behind."""
        modes = []
        for folder in self._settings_folders:
            with suppress(OSError):
                modes += _MODE.findall((folder / "darktablerc").read_text(errors="replace"))
        return any(mode.strip() not in _MODES_THAT_WRITE for mode in modes)

    def _read_libraries(self, folder: Path) -> dict[str, History] | None:
        """The history of each photo that was imported from this folder. None if a library cannot be read."""
        histories: dict[str, History] = {}
        for settings in self._settings_folders:
            address = f"{(settings / 'library.db').absolute().as_uri()}?mode=ro"
            try:
                with closing(sqlite3.connect(address, uri=True, timeout=1)) as library:
                    rows = library.execute(_HISTORIES, (str(folder.absolute()), str(folder.resolve()))).fetchall()
            except (sqlite3.Error, UnicodeError):
                return None
            for name, operation, parameters, blending in rows:
                steps = histories.setdefault(name, [])
                if operation is not None:
                    steps.append((operation, parameters or b"", blending or b""))
        return histories

    def _has_its_sidecars(self, folder: Path) -> bool:
        if folder not in self._has_sidecars:
            self._has_sidecars[folder] = any(map(wrote, folder.glob("*.*.[xX][mM][pP]")))
        return self._has_sidecars[folder]


def wrote(sidecar: Path) -> bool:
    """Whether darktable wrote this sidecar."""
    try:
        return _NAMESPACE.encode() in (read(sidecar) or b"")
    except (UnreadableError, OSError):
        return False


def _history_in(sidecar: Path) -> History:
    history = []
    try:
        root = xmp.parse(read(sidecar) or b"")
        for item in root.iterfind(f".//{{{_NAMESPACE}}}history/*/{xmp.RDF}li"):
            step = {}
            for element in item.iter("*"):
                step[xmp.local_name(element.tag)] = element.text or ""
                step |= {xmp.local_name(str(name)): str(value) for name, value in element.items()}
            history.append((step["operation"], _decode(step.get("params")), _decode(step.get("blendop_params"))))
    except (UnreadableError, OSError, KeyError, ValueError, zlib.error):
        return []
    return history


def _decode(text: str | None) -> bytes:
    """darktable writes bytes in hexadecimal, or as "gz", two digits, and the compressed bytes in base 64."""
    if text and text.startswith("gz"):
        return zlib.decompress(b64decode(text[4:]))
    return bytes.fromhex(text or "")
