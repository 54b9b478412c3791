"""Records to JSON and back, for the cache."""

import json
from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from datetime import datetime
from enum import Enum
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin

T = TypeVar("T")

_FROM_TEXT: dict[object, Callable[[Any], Any]] = {datetime: datetime.fromisoformat, Path: Path}


def pack(record: object) -> bytes:
    return json.dumps(record, default=_plain, separators=(",", ":")).encode()


def unpack(kind: type[T], data: bytes) -> T:
    return _reader(cast(Hashable, kind))(json.loads(data))


def _plain(value: Any) -> object:
    return [getattr(value, field.name) for field in fields(value)] if is_dataclass(value) else str(value)


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    """The function that rebuilds a value of this annotated type from its JSON form."""
    arguments = get_args(kind)
    if isinstance(kind, UnionType):
        present = _reader(arguments[0])
        return lambda value: None if value is None else present(value)
    if get_origin(kind) is tuple and arguments[-1] is Ellipsis:
        item = _reader(arguments[0])
        return lambda values: tuple(map(item, values))
    if get_origin(kind) is tuple:
        return tuple
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind
    if isinstance(kind, type) and is_dataclass(kind):
        readers = [_reader(cast(Hashable, field.type)) for field in fields(kind)]
        return lambda values: kind(*(read(value) for read, value in zip(readers, values, strict=True)))
    return _FROM_TEXT.get(kind, lambda value: value)
