"""What every album needs to know of the named people, read from the register once."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from album_caption.identity.database import register_path, transaction
from album_caption.identity.register import Register, Trust

EXAMPLES = 200
"""The most faces of a person that others are compared with."""


@dataclass(frozen=True, slots=True, eq=False)
class Known:
    names: dict[int, str]
    aliases: dict[str, str]
    """Names by any case-folded form that metadata has for them, whatever the user has called that person since."""
    examples: list[tuple[str, np.ndarray, bool]]
    """For a Gallery."""
    company: dict[str, dict[str, set[str]]]
    """For each name, the names in each of their photos."""


def known_people() -> Known:
    path = register_path()
    return _read((path, path.exists() and path.stat().st_mtime_ns))


@lru_cache(1)
def _read(version: object) -> Known:
    with transaction() as db:
        names = Register(db).names()
        faces = Register(db).faces("person IN (SELECT id FROM people WHERE name IS NOT NULL)")
    named = [(names[face.person or 0], face) for face in faces]
    labels = Counter((face.label.casefold(), name) for name, face in named if face.label and face.trust == Trust.TOLD)
    aliases = dict(sorted(labels, key=labels.__getitem__)) | {name.casefold(): name for name in names.values()}
    examples: dict[str, list[tuple[str, np.ndarray, bool]]] = defaultdict(list)
    in_photo = defaultdict(set)
    company: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for name, face in named:
        examples[name] += [(name, face.encoding, face.trust == Trust.TOLD)] * (face.trust > Trust.GROUPED)
        in_photo[face.photo].add(name)
        company[name][face.photo] = in_photo[face.photo]
    spread = [example for found in examples.values() for example in found[:: 1 + len(found) // EXAMPLES]]
    return Known(names, aliases, spread, company)
