"""Putting a caption and tags into an XMP packet, and taking them out again, with no loss of anything else in it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

from lxml import etree
from lxml.etree import _Element as Element

from album_caption.errors import UnreadableError
from album_caption.export.text import one_line, storable
from album_caption.photo import Metadata
from album_caption.photos import xmp
from album_caption.photos.xmp import ADDED, RDF, Added, local_name

TagPath = tuple[str, ...]
"""A tag after its parents."""
Properties = dict[str, list[str]]

CAPTION_FIELDS = (xmp.DESCRIPTION, xmp.IMAGE_DESCRIPTION)
TAG_FIELDS = {xmp.SUBJECT: ("Bag", ""), xmp.HIERARCHY: ("Bag", "|"), xmp.TAGS_LIST: ("Seq", "/")}
"""Each one's container, and what joins a tag to its parents."""

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_EMPTY = f'<x:xmpmeta xmlns:x="adobe:ns:meta/">\n <rdf:RDF xmlns:rdf="{RDF[1:-1]}">\n </rdf:RDF>\n</x:xmpmeta>'.encode()


def add(
    caption: str, tags: Sequence[str], metadata: Metadata, theirs: bytes | None, present: bytes | None
) -> bytes | None:
    """The person's packet with our caption and tags, where they are wanted.

    `metadata` has the owner's captions and tags from the photo itself and from its other sidecars.
    """
    root = _parse(theirs)
    found = xmp.properties(root)
    refused = _refused(present)
    their_paths = [*xmp.tags_in(found), *metadata.tag_paths]
    tags = _new_tags(tags, their_paths, refused)
    caption = one_line(caption)
    if metadata.captions or xmp.captions_in(found) or caption in refused:
        caption = ""
    if not (caption or tags or refused):
        return theirs

    added = Added(ours=[caption, *tags] if caption else tags, refused=refused, is_new=theirs is None)
    block = _new_block(root)
    if caption:
        _add_caption(root, block, caption, found, added)
    if tags:
        _add_tags(root, block, tags, their_paths, found, added)
    record = {name: value for name, value in asdict(added).items() if value}
    etree.SubElement(block, ADDED).text = json.dumps(record, ensure_ascii=False)
    etree.indent(block, " ", level=2)
    return _serialised(root)


def strip(data: bytes) -> bytes | None:
    """The packet without what we added. None if we made it and nothing is left."""
    # Without its zero bytes, ASCII in UTF-16 reads as in UTF-8.
    if xmp.NAMESPACES["albumcaption"].encode() not in data.replace(b"\0", b""):
        return data
    root = _parse(data)
    found = xmp.properties(root)
    added = xmp.added_to(found)
    if not added:
        return data
    _remove(root, ADDED)
    for name in (*CAPTION_FIELDS, *TAG_FIELDS):
        _remove_items(root, name, _still_ours(name, added, found))
        if local_name(name) in added.filler and name not in xmp.properties(root):
            _set_text(_new_block(root), name, added.filler[local_name(name)])
    for description in list(xmp.descriptions(root)):
        if not len(description) and set(description.keys()) <= {f"{RDF}about"}:
            _drop(description)
    if added.is_new and not list(xmp.descriptions(root)):
        return None
    return _serialised(root)


def _new_tags(tags: Sequence[str], their_paths: Sequence[TagPath], refused: Sequence[str]) -> list[str]:
    """The tags that the owner neither has nor has deleted, without the characters that join a tag to its parents."""
    known = {part.casefold() for path in their_paths for part in path}
    new = {}
    for tag in tags:
        plain = one_line(tag).replace("/", "-").replace("|", "-")
        if plain.casefold() not in known and plain not in refused:
            new[plain.casefold()] = plain
    return list(new.values())


def _add_caption(root: Element, block: Element, caption: str, found: Properties, added: Added) -> None:
    for name in CAPTION_FIELDS:
        if filler := "".join(found.get(name, ())):
            added.filler[local_name(name)] = filler
        _remove(root, name)
        _set_text(block, name, caption)


def _add_tags(
    root: Element, block: Element, tags: Sequence[str], their_paths: Sequence[TagPath], found: Properties, added: Added
) -> None:
    for name, (container, separator) in TAG_FIELDS.items():
        # A program reads only the first list that it finds, so each must hold all of the owner's tags.
        held = set(map(storable, found.get(name, ())))
        copied = [item for item in _as_items(their_paths, separator) if item not in held]
        if copied:
            added.copied[local_name(name)] = copied
        if name not in found:
            added.made.append(local_name(name))
        items = _list(root, block, name, container)
        for item in (*copied, *tags):
            _append(items, etree.SubElement(items, f"{RDF}li"), item)


def _as_items(paths: Sequence[TagPath], separator: str) -> list[str]:
    """The tags as one list spells them: each after its parents, or alone if the list has no separator."""
    in_a_tree = {part for path in paths if len(path) > 1 for part in path}
    items = []
    for path in paths:
        if not separator:
            items.append(path[-1])
        elif len(path) > 1 or path[0] not in in_a_tree:
            items.append(separator.join(path))
    return list(dict.fromkeys(storable(item.strip()) for item in items if item.strip()))


def _remove_items(root: Element, name: str, unwanted: set[str]) -> None:
    """Remove these values of a property, and the property if it has no others."""
    for element in list(_elements(root, name)):
        items = element.findall(f"*/{RDF}li") or [element]
        ours = [item for item in items if (item.text or "").strip() in unwanted]
        if len(ours) == len(items):
            _drop(element)
        else:
            for item in ours:
                _drop(item)


def _still_ours(name: str, added: Added, found: Properties) -> set[str]:
    """The values of a property that we may remove."""
    ours = set(added.items(name))
    # A list of ours that the owner has added to must go on holding all their tags.
    if local_name(name) in added.made and not set(found.get(name, ())) <= ours:
        ours = set(added.ours)
    if name == xmp.SUBJECT:
        # A tag that they have filed under a parent is theirs now.
        filed = {path[-1] for path in xmp.tags_in(found) if len(path) > 1}
        ours -= filed & set(added.ours)
    return ours


def _refused(present: bytes | None) -> list[str]:
    """Our text that a person has deleted, which a rerun must not bring back."""
    found = xmp.properties(_parse(present)) if present else {}
    added = xmp.added_to(found)
    if not added:
        return []

    def is_in_all(text: str, names: Iterable[str]) -> bool:
        return all(text in found.get(name, ()) for name in names)

    deleted = [text for text in added.ours if not (is_in_all(text, CAPTION_FIELDS) or is_in_all(text, TAG_FIELDS))]
    return [*added.refused, *deleted]


def _parse(data: bytes | None) -> Element:
    root = xmp.parse(data if data and data.strip() else _EMPTY)
    if next(root.iter(f"{RDF}RDF"), None) is None:
        raise UnreadableError("not valid XMP: it has no rdf:RDF")
    if root.getroottree().docinfo.doctype:  # type: ignore[attr-defined]
        raise UnreadableError("not valid XMP: it has a DOCTYPE")
    return root


def _serialised(root: Element) -> bytes:
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root.getroottree(), encoding="utf-8") + b"\n"


def _new_block(root: Element) -> Element:
    """Add a block for our properties."""
    # All blocks of a packet must be about the same thing.
    about = next((block.get(f"{RDF}about", "") for block in xmp.descriptions(root)), "")
    rdf = next(root.iter(f"{RDF}RDF"))
    block = etree.SubElement(rdf, f"{RDF}Description", {f"{RDF}about": about}, xmp.NAMESPACES)
    block.tail = "\n "
    return block


def _elements(root: Element, name: str) -> Iterator[Element]:
    """The property's elements. One that was written as an attribute becomes an element."""
    for description in xmp.descriptions(root):
        if name in description.attrib:
            etree.SubElement(description, name).text = description.get(name)
            del description.attrib[name]
        yield from description.findall(name)


def _list(root: Element, block: Element, name: str, container: str) -> Element:
    """The property's list, made in `block` if it is missing. A single value becomes its first item."""
    element = next(_elements(root, name), None)
    if element is None:
        element = etree.SubElement(block, name)
    if (items := next(element.iterchildren("*"), None)) is None:
        items = etree.SubElement(element, RDF + container)
        if text := (element.text or "").strip():
            etree.SubElement(items, f"{RDF}li").text = text
        element.text = None
    elif items.tag not in (f"{RDF}Bag", f"{RDF}Seq", f"{RDF}Alt"):
        raise UnreadableError(f"its {local_name(name)} is not a list")
    return items


def _append(items: Element, item: Element, text: str) -> None:
    item.text = text
    if (before := item.getprevious()) is not None:
        item.tail, before.tail = before.tail, items.text


def _set_text(block: Element, name: str, text: str) -> None:
    languages = etree.SubElement(etree.SubElement(block, name), f"{RDF}Alt")
    etree.SubElement(languages, f"{RDF}li", {_LANGUAGE: "x-default"}).text = text


def _remove(root: Element, name: str) -> None:
    for element in list(_elements(root, name)):
        _drop(element)


def _drop(element: Element) -> None:
    parent = element.getparent()
    assert parent is not None
    parent.remove(element)
