"""The album-caption.toml that keeps an album's options and corrections, and the user's own settings."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from album_caption.correction_records import Approval, Corrections
from album_caption.errors import AlbumError, first_line
from album_caption.files import MAX_TEXT_BYTES, read_text, write_text
from album_caption.options import AlbumOptions, Options, option_name
from album_caption.settings_format import FINGERPRINTS, STORABLE, USERS, field_of, line_of, parse_settings

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

SETTINGS_FILE = "album-caption.toml"
USER_FILE = "settings.toml"
LOCK_FILE = ".album-caption.lock"
LOCK_SECONDS = 120


@dataclass(frozen=True, slots=True)
class PhotoRef:
    """How the owner refers to a photo, or to a subfolder of photos. hiding/finder.py finds what it means."""

    name: str
    """As it was typed: a path from the folder, or a file's name alone."""
    ids: frozenset[str] = frozenset()
    """What it is known by under any other name. A name that was typed into the file has none."""


@dataclass(frozen=True, slots=True)
class Settings:
    """What one folder's file holds."""

    options: Options = field(default_factory=Options)
    ids: Mapping[str, frozenset[str]] = field(default_factory=dict)
    approved: tuple[Approval, ...] = ()
    home: tuple[str, ...] = ()
    """Only the user's own file has it."""

    @property
    def corrections(self) -> Corrections:
        return replace(self.options.corrections, approved=self.approved)

    def ref(self, name: str) -> PhotoRef:
        return PhotoRef(name, self.ids.get(name, frozenset()))

    @property
    def refs(self) -> list[PhotoRef]:
        """Every photo and subfolder that the file names."""
        return [self.ref(name) for name in self.corrections.photos]


def album_options(folder: Path, chosen: Options, inherited: Options | None = None) -> AlbumOptions:
    """Resolve an album's options: the user's, those `inherited` from its library, its own, and last `chosen`.

    Pins and hides are left empty. They come from many folders, and hiding/marks.py resolves them.
    """
    options = Options()
    for layer in (read_user_settings().options, inherited or Options(), read_settings(folder).options, chosen):
        options = replace(layer, pin=None, hide=None).overriding(options)
    return options.album


def read_settings(folder: Path) -> Settings:
    return _read_file(folder / SETTINGS_FILE)


def user_settings_path() -> Path:
    from platformdirs import user_config_path

    folder = os.environ.get("ALBUM_CAPTION_CONFIG") or user_config_path("album-caption")
    return Path(folder).expanduser() / USER_FILE


def read_user_settings() -> Settings:
    """What holds for all of the user's albums."""
    return _read_file(user_settings_path())


def remember_home(home: Iterable[str]) -> Path:
    """Keep the user's homes in their own file, in place of any earlier ones. Returns the file."""
    path = user_settings_path()
    return _update(path, lambda document: set_option(document, "home", tuple(home), path.parent))


def line_naming(folder: Path, name: str) -> str:
    """Where the folder's file names a photo, for a message."""
    path = folder / SETTINGS_FILE
    return line_of(_read(path), path, name)


def update_settings(folder: Path, change: Callable[["TOMLDocument"], None]) -> Path:
    """Let `change` edit the folder's file, keeping all else in it. Returns the file.

    Calls from any process take turns, so none loses another's change. Inside `change`, `read_settings` gives what
    the document holds. A change that would spoil the file raises AlbumError, and nothing is written.
    """
    if not folder.is_dir():
        raise AlbumError(f"no such folder: {folder}")
    return _update(folder / SETTINGS_FILE, change)


def _update(path: Path, change: Callable[["TOMLDocument"], None]) -> Path:
    import tomlkit
    from filelock import SoftFileLock, Timeout

    folder = path.parent
    try:
        # This kind of lock leaves no file behind, and also works between the machines that share a drive.
        with SoftFileLock(folder / LOCK_FILE, timeout=LOCK_SECONDS):
            before = _read(path) if os.path.lexists(path) else ""
            _parse(before, path)
            document = tomlkit.parse(before)
            change(document)
            after = tomlkit.dumps(document)
            if after != before:
                _check_readable(after, path)
                write_text(path, after)
    except Timeout as error:
        raise AlbumError(f"another run is changing {path}; if none is, delete {folder / LOCK_FILE}") from error
    except OSError as error:
        raise AlbumError(f"cannot write {path}: {first_line(error)}") from error
    return path


def set_option(document: "TOMLDocument", name: str, value: Any, folder: Path) -> None:
    """Set a field of `Options` in the folder's document, under its key as the owner spelt it."""
    document[key_of(document, name)] = _as_toml(value, folder)


def key_of(table: Iterable[str], name: str) -> str:
    """A field's key in a document or table: as the owner spelt it, or else as we do."""
    return next((key for key in table if field_of(key, [name])), option_name(name))


def set_fingerprints(document: "TOMLDocument", refs: Iterable[PhotoRef]) -> None:
    """Keep the ids of these references in the document, and no others."""
    import tomlkit

    # A list and not a [table], which would swallow any line that the owner adds at the end of the file.
    rows = tomlkit.array().multiline(True)
    for ref in refs:
        if ref.ids:
            row = tomlkit.inline_table()
            row.update(file=ref.name, ids=" ".join(sorted(ref.ids)))
            rows.append(row)
    if rows:
        document[FINGERPRINTS] = rows.comment("To know these photos again when they are renamed or moved.")
    else:
        document.pop(FINGERPRINTS, None)


def _read_file(path: Path) -> Settings:
    if not os.path.lexists(path):
        return Settings()
    return _parse(_read(path), path)


def _read(path: Path) -> str:
    if not os.path.isfile(path):  # noqa: PTH113
        raise AlbumError(f"cannot read {path}: it is not a file, or it is a link to nothing")
    return read_text(path)


def _parse(text: str, path: Path) -> Settings:
    values = parse_settings(text, path, USERS if path == user_settings_path() else STORABLE)
    ids, approved, home = values.pop(FINGERPRINTS, {}), values.pop("approved", ()), values.pop("home", ())
    return Settings(Options(**values), ids, approved, home)


def _check_readable(text: str, path: Path) -> None:
    try:
        size = len(text.encode())
    except UnicodeEncodeError as error:
        raise AlbumError(f"{path} cannot hold a name that is not UTF-8; rename that file") from error
    if size > MAX_TEXT_BYTES:
        limit = f"the limit of {MAX_TEXT_BYTES // 10**6} MB"
        raise AlbumError(f"{path} would grow past {limit}; remember this in a folder further down")
    _parse(text, path)


def _as_toml(value: Any, folder: Path) -> Any:
    if isinstance(value, tuple):
        return list(value)
    if not isinstance(value, Path):
        return value
    # A file in or above the album moves with it, or with its library. Any other stays where it is.
    file, album = value.resolve(), folder.resolve()
    if file.is_relative_to(album) or album.is_relative_to(file.parent):
        return Path(os.path.relpath(file, album)).as_posix()
    return str(file)
