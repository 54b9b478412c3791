"""Models that the user trained, as safetensors files that name their kind, format version and encoder."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from album_caption import ownership
from album_caption.errors import AlbumError, first_line
from album_caption.files import write_bytes

KEY = "album-caption"
"""The one entry of the metadata. safetensors orders several by chance, and equal models should be equal files."""


@dataclass(frozen=True, slots=True)
class Format:
    """One kind of model file, such as a tagger."""

    kind: str
    command: str
    """The command that writes such a file, for messages."""
    version: int
    encoder: str

    def write(self, path: Path, tensors: Mapping[str, np.ndarray], facts: Mapping[str, Any]) -> None:
        header = {"kind": self.kind, "version": self.version, "encoder": self.encoder, **facts}
        packed = {name: np.array(tensor, order="C") for name, tensor in tensors.items()}
        write_bytes(path, save(packed, {KEY: json.dumps(header)}))

    @contextmanager
    def read(self, path: Path) -> Iterator[tuple[dict[str, np.ndarray], dict[str, Any]]]:
        """Yield the tensors and the facts. A failure to build a model from them becomes a message too."""
        if not os.path.isfile(path):  # noqa: PTH113
            raise AlbumError(f"no such file: {path}; `{self.command}` writes a {self.kind}")
        try:
            with safe_open(path, "numpy") as file:
                header = dict(json.loads(file.metadata()[KEY]))
                self._check(path, header)
                tensors = {name: file.get_tensor(name) for name in file.offset_keys()}
            if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
                raise ValueError("some of its numbers are not finite")
            yield tensors, header
        except OSError as error:
            raise AlbumError(f"cannot read {path}: {first_line(error)}") from error
        except (SafetensorError, ValueError, LookupError, TypeError, RuntimeError) as error:
            raise AlbumError(f"{path} is damaged, or is not a {self.kind} from `{self.command}`") from error

    def check_target(self, path: Path) -> None:
        """Refuse, before any work is done, to replace anything but a model of this kind."""
        # safetensors writes the metadata first, and ours is JSON inside a JSON string.
        mark = rf'"{KEY}":"{{\"kind\": \"{self.kind}\"'
        ownership.check_target(path, ownership.marked(mark.encode()), self.kind)

    def _check(self, path: Path, header: dict[str, Any]) -> None:
        if header["kind"] != self.kind:
            raise AlbumError(f"{path} is a {header['kind']}, not a {self.kind}; `{self.command}` writes one")
        if header["version"] > self.version:
            raise AlbumError(f"{path} has format version {header['version']}; upgrade album-caption")
        if header["encoder"] != self.encoder:
            raise AlbumError(f"{path} was learned with {header['encoder']}; run `{self.command}` again")
