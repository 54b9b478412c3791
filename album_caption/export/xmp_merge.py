"""Putting a caption and tags into an XMP packet, and taking them out again, with no loss of anything else in it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from lxml import etree
from lxml.etree import _Element as Element

from album_caption.errors import UnreadableError
from album_caption.export.text import one_line, storable
from album_caption.photo import Metadata
from album_caption.photos import xmp
from album_caption.photos.xmp import ADDED, RDF, Added, local_name

CAPTION_FIELDS = (xmp.DESCRIPTION, xmp.IMAGE_DESCRIPTION)
TAG_FIELDS = {xmp.SUBJECT: ("Bag", ""), xmp.HIERARCHY: ("Bag", "|"), xmp.TAGS_LIST: ("Seq", "/")}
"""Each one's container, and what joins a tag to its parents."""

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_EMPTY = f'<x:xmpmeta xmlns:x="adobe:ns:meta/">\n <rdf:RDF xmlns:rdf="{RDF[1:-1]}">\n </rdf:RDF>\n</x:xmpmeta>'.encode()


def add(
    caption: str, tags: Sequence[str], metadata: Metadata, theirs: bytes | None, present: bytes | None
) -> bytes | None:
    """`metadata` has the owner's captions and tags from the photo itself and from its other sidecars."""
    root = _parse(theirs)
    found, refused = xmp.properties(root), _refused(present)
    paths = [*xmp.tags_in(found), *metadata.tag_paths]
    known = {part.casefold() for path in paths for part in path}
    plain = (one_line(tag).replace("/", "-").replace("|", "-") for tag in tags)
    tags = list({tag.casefold(): tag for tag in plain if tag.casefold() not in known and tag not in refused}.values())
    caption = one_line(caption)
    if metadata.captions or xmp.captions_in(found) or caption in refused:
        caption = ""
    if not (caption or tags or refused):
        return theirs

    added = Added(ours=[*filter(None, [caption]), *tags], refused=refused, is_new=theirs is None)
    block = _new_block(root)
    for name in CAPTION_FIELDS if caption else ():
        if filler := "".join(found.get(name, ())):
            added.filler[local_name(name)] = filler
        _remove(root, name)
        _set_text(block, name, caption)
    # A program reads only the first list that it finds, so each must hold all of the owner's tags.
    parts = {part for path in paths if len(path) > 1 for part in path}
    for name, (container, joint) in TAG_FIELDS.items() if tags else ():
        wanted = (joint.join(p) if joint else p[-1] for p in paths if not joint or len(p) > 1 or p[0] not in parts)
        held = set(map(storable, found.get(name, ())))
        if copied := [item for item in dict.fromkeys(storable(w.strip()) for w in wanted) if item and item not in held]:
            added.copied[local_name(name)] = copied
        added.made.extend([local_name(name)] * (name not in found))
        items = _list(root, block, name, container)
        for item in (*copied, *tags):
            _append(items, etree.SubElement(items, f"{RDF}li"), item)
    record = {name: value for name, value in asdict(added).items() if value}
    etree.SubElement(block, ADDED).text = json.dumps(record, ensure_ascii=False)
    etree.indent(block, " ", level=2)
    return _serialised(root)


def strip(data: bytes) -> bytes | None:
    if xmp.NAMESPACES["albumcaption"].encode() not in data.replace(b"\0", b""):
        return data
    root = _parse(data)
    found = xmp.properties(root)
    if not (added := xmp.added_to(found)):
        return data
    _remove(root, ADDED)
    for name in (*CAPTION_FIELDS, *TAG_FIELDS):
        unwanted = _still_ours(name, added, found)
        for element in list(_elements(root, name)):
            items = element.findall(f"*/{RDF}li") or [element]
            ours = [item for item in items if (item.text or "").strip() in unwanted]
            for item in [element] if len(ours) == len(items) else ours:
                _drop(item)
        if local_name(name) in added.filler and name not in xmp.properties(root):
            _set_text(_new_block(root), name, added.filler[local_name(name)])
    for description in list(xmp.descriptions(root)):
        if not len(description) and set(description.keys()) <= {f"{RDF}about"}:
            _drop(description)
    return None if added.is_new and not list(xmp.descriptions(root)) else _serialised(root)


def _still_ours(name: str, added: Added, found: dict[str, list[str]]) -> set[str]:
    # A list of ours that the owner has added to must go on holding all their tags.
    is_taken_over = local_name(name) in added.made and not set(found.get(name, ())) <= set(added.items(name))
    # A tag that they have filed under a parent is theirs now.
    filed = {path[-1] for path in xmp.tags_in(found) if len(path) > 1 and name == xmp.SUBJECT}
    return set(added.ours if is_taken_over else added.items(name)) - (filed & set(added.ours))


def _refused(present: bytes | None) -> list[str]:
    """Our text that a person has deleted, which a rerun must not bring back."""
    found = xmp.properties(_parse(present)) if present else {}
    if not (added := xmp.added_to(found)):
        return []
    groups = (CAPTION_FIELDS, TAG_FIELDS)
    whole = [text for text in added.ours if any(all(text in found.get(name, ()) for name in group) for group in groups)]
    return [*added.refused, *(text for text in added.ours if text not in whole)]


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
    """All blocks of a packet must be about the same thing."""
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
