"""What every album needs to know of the named people, read from the register once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from album_caption.identity.database import register_path, transaction
from album_caption.identity.gallery import Example
from album_caption.identity.register import Register, StoredFace, Trust

MAX_EXAMPLES = 200
"""The most faces of a person that others are compared with."""

NamedFaces = Sequence[tuple[str, StoredFace]]


@dataclass(frozen=True, slots=True, eq=False)
class Known:
    names: dict[int, str]
    aliases: dict[str, str]
    """Names by any case-folded form that metadata has for them, whatever the user has called that person since."""
    examples: list[Example]
    """The faces for a Gallery."""
    company: dict[str, dict[str, set[str]]]
    """For each name, the names in each of their photos."""


def known_people() -> Known:
    """Read the named people, unless the register is as it was the last time."""
    path = register_path()
    return _read((path, path.exists() and path.stat().st_mtime_ns))


@lru_cache(1)
def _read(version: object) -> Known:
    with transaction() as db:
        names = Register(db).names()
        faces = Register(db).faces("person IN (SELECT id FROM people WHERE name IS NOT NULL)")
    named = [(names[face.person or 0], face) for face in faces]
    return Known(names, _aliases(named, names.values()), _examples(named), _company(named))


def _aliases(named: NamedFaces, names: Iterable[str]) -> dict[str, str]:
    uses: Counter[tuple[str, str]] = Counter()
    for name, face in named:
        if face.label and face.trust == Trust.TOLD:
            uses[face.label.casefold(), name] += 1
    # A later entry wins: the commonest name of a label, and above all a present name.
    aliases = dict(sorted(uses, key=uses.__getitem__))
    for name in names:
        aliases[name.casefold()] = name
    return aliases


def _examples(named: NamedFaces) -> list[Example]:
    by_name = defaultdict(list)
    for name, face in named:
        if face.trust > Trust.GROUPED:
            by_name[name].append((name, face.encoding, face.trust == Trust.TOLD))
    sample = []
    for examples in by_name.values():
        step = 1 + len(examples) // MAX_EXAMPLES
        sample += examples[::step]
    return sample


def _company(named: NamedFaces) -> dict[str, dict[str, set[str]]]:
    in_photo = defaultdict(set)
    for name, face in named:
        in_photo[face.photo].add(name)
    company: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for name, face in named:
        company[name][face.photo] = in_photo[face.photo]
    return company
