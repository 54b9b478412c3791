"""Other programs' photo libraries. Only their own program may write in them, and it alone knows what is hidden."""

import os
from pathlib import Path

from album_caption.errors import AlbumError

_PHOTOS = ("a Photos", "File > Export > Export Photos")
_IPHOTO = ("an iPhoto", "File > Export")
_APERTURE = ("an Aperture", "File > Export > Versions")
_LIGHTROOM = ("a Lightroom", "File > Export")
_CAPTURE_ONE = ("a Capture One", "File > Export Images")
_BY_ENDING = {
    ".photoslibrary": _PHOTOS,
    ".photolibrary": _IPHOTO,
    ".migratedphotolibrary": _IPHOTO,
    "iphoto library": _IPHOTO,
    ".aplibrary": _APERTURE,
    ".migratedaplibrary": _APERTURE,
    ".approject": _APERTURE,
    ".apvault": _APERTURE,
    ".lrlibrary": _LIGHTROOM,
    ".lrdata": _LIGHTROOM,
    ".lrcat-data": _LIGHTROOM,
    ".cocatalog": _CAPTURE_ONE,
}


def package_advice(folder: Path) -> str | None:
    """Return what to tell the user if this very folder is a library package."""
    name = folder.name.lower()
    program = next((program for ending, program in _BY_ENDING.items() if name.endswith(ending)), None)
    # On Windows, a Capture One catalog is a plain folder around its database.
    if not program and os.path.lexists(folder / f"{folder.name}.cocatalogdb"):
        program = _CAPTURE_ONE
    if not program:
        return None
    kind, menu = program
    return f"{kind} library, which is left alone; export the photos to a folder ({menu}) and use that"


def enclosing_package(path: Path) -> Path | None:
    """Return the library package that the path is, or lies in, once links are followed. It need not exist yet."""
    real = Path(os.path.realpath(path))
    for folder in (*reversed(real.parents), real):
        if package_advice(folder):
            return folder
    return None


def check_outside_packages(path: Path) -> None:
    """Raise an AlbumError if the path is a library package or lies in one. Call it before writing anywhere."""
    if package := enclosing_package(path):
        raise AlbumError(f"{package} is {package_advice(package)}")
