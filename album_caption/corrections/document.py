"""Putting corrections into a TOML document. What has not changed is not touched, and so keeps its comments."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import TYPE_CHECKING, Any

from album_caption.correction_records import Corrections
from album_caption.options import option_name
from album_caption.settings import key_of

if TYPE_CHECKING:
    from tomlkit import TOMLDocument


def write_corrections(document: "TOMLDocument", stored: Corrections, new: Corrections) -> None:
    """`stored` is what the document holds."""
    import tomlkit

    for field in fields(new):
        old, value = getattr(stored, field.name), getattr(new, field.name)
        key = key_of(document, field.name)
        if value == old:
            continue
        if not value:
            document.pop(key, None)
        elif field.name == "captions":
            _write_captions(document, key, old, value)
        elif field.name in ("events", "trips"):
            _write_tables(document, key, old, value)
        elif field.name == "approved":
            # A list and not [[tables]], which would swallow any line that the owner adds at the end of the file.
            document[key] = _inline(value).comment("Kept by --approve. Delete it to have the text written anew.")
        elif isinstance(value, tuple):
            _write_list(document, key, old, value)
        else:
            document[key] = tomlkit.item(value)


def _write_list(document: "TOMLDocument", key: str, old: Sequence[str], new: Sequence[str]) -> None:
    items = document.get(key)
    if not isinstance(items, list) or list(items) != list(old):
        document[key] = list(new)
        return
    for index in reversed(range(len(old))):
        if old[index] not in new:
            del items[index]
    items.extend([item for item in new if item not in old])


def _write_captions(document: "TOMLDocument", key: str, old: Mapping[str, str], new: Mapping[str, str]) -> None:
    table = document.get(key)
    # Names without quotes have made tables of their own.
    if table is None or set(table) != set(old):
        document.pop(key, None)
        document[key] = dict(new)
        return
    for name in old.keys() - new.keys():
        del table[name]
    for name, text in new.items():
        if text != old.get(name):
            table[name] = text


def _write_tables(document: "TOMLDocument", key: str, old: Sequence[Any], new: Sequence[Any]) -> None:
    import tomlkit
    from tomlkit.items import AoT

    present = document.get(key)
    unused = list(zip(old, present, strict=True)) if isinstance(present, AoT) else []
    tables = tomlkit.aot()
    for record in new:
        # The first field names a photo, and so tells which table the record was read from.
        photo = fields(record)[0].name
        same = [pair for pair in unused if getattr(pair[0], photo) == getattr(record, photo)]
        earlier, table = None, tomlkit.table()
        if same:
            unused.remove(same[0])
            earlier, table = same[0]
        for field in fields(record):
            value = getattr(record, field.name)
            if not value:
                table.pop(key_of(table, field.name), None)
            elif value != getattr(earlier, field.name, None):
                table[key_of(table, field.name)] = value
        tables.append(table)
    if not isinstance(present, AoT):
        document.pop(key, None)
    document[key] = tables


def _inline(value: Any) -> Any:
    """Records as inline tables, one a line."""
    import tomlkit

    if isinstance(value, tuple):
        items = tomlkit.array().multiline(is_dataclass(value[0]))
        items.extend(map(_inline, value))
        return items
    if not is_dataclass(value):
        return value
    table = tomlkit.inline_table()
    for field in fields(value):
        if part := getattr(value, field.name):
            table[option_name(field.name)] = _inline(part)
    return table
