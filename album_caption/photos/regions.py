"""The people that an XMP packet names, with their faces' places where it gives them."""

import unicodedata
from collections.abc import Iterator
from typing import Any

from album_caption.photo import Box, Metadata, Region

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_MWG = "{http://www.metadataworkinggroup.com/schemas/regions/}"
_AREA = "{http://ns.adobe.com/xmp/sType/Area#}"
_MICROSOFT = "{http://ns.microsoft.com/photo/1.2/t/Region#}"
_MICROSOFT_LIST = "{http://ns.microsoft.com/photo/1.2/t/RegionInfo#}Regions"
_PERSON_SHOWN = "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}PersonInImage"

MAX_NAME = 100
_NO_NAMES = ("", "unknown", "unconfirmed", "ignored", "unnamed", "ffffffffffffffff")
"""What digiKam and Picasa call a face that has no name."""


def clean_name(text: object) -> str | None:
    """Return the name with its spaces and accents in one form, or None if it is no name."""
    name = " ".join(unicodedata.normalize("NFC", text).split()) if isinstance(text, str) else ""
    is_text = not any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)
    return name if is_text and name.casefold() not in _NO_NAMES and len(name) <= MAX_NAME else None


def read_regions(root: Any) -> tuple[Region, ...]:
    regions = []
    for item in root.iterfind(f".//{_MWG}RegionList/*/{_RDF}li"):
        if next(field_values(item, f"{_MWG}Type"), "Face") == "Face":
            regions.append((next(field_values(item, f"{_MWG}Name"), None), _box(item)))
    for item in root.iterfind(f".//{_MICROSOFT_LIST}/*/{_RDF}li"):
        regions.append((next(field_values(item, f"{_MICROSOFT}PersonDisplayName"), None), _rectangle(item)))
    regions += [(item.text, None) for item in root.iterfind(f".//{_PERSON_SHOWN}/*/{_RDF}li")]
    return once_each([Region(name, box) for text, box in regions if (name := clean_name(text))])


def once_each(regions: list[Region]) -> tuple[Region, ...]:
    """Return each name's first region that has a place, or else its first."""
    first: dict[str, Region] = {}
    for region in sorted(regions, key=lambda region: region.box is None):
        first.setdefault(region.name.casefold(), region)
    return tuple(first.values())


def upright(box: Box, metadata: Metadata) -> Box:
    """Move a region from the stored pixels, on which it is given, to the upright ones."""
    x, y, width, height = box.x, box.y, box.width, box.height
    if metadata.orientation in (5, 6, 7, 8):
        x, y, width, height = y, x, height, width
    if metadata.orientation in (2, 3, 6, 7):
        x = 1 - x
    if metadata.orientation in (3, 4, 7, 8):
        y = 1 - y
    return Box(x, y, width, height)


def field_values(within: Any, name: str) -> Iterator[str]:
    """Yield a structure's field, which may be an element or an attribute, and may be wrapped in a Description."""
    for element in within.iter("*"):
        value = element.text if element.tag == name else element.get(name)
        if value is not None:
            yield value.strip()


def _rectangle(item: Any) -> Box | None:
    try:
        left, top, width, height = map(float, next(field_values(item, f"{_MICROSOFT}Rectangle")).split(","))
    except (StopIteration, ValueError):
        return None
    return _checked([left + width / 2, top + height / 2, width, height])


def _box(item: Any) -> Box | None:
    try:
        numbers = [float(next(field_values(item, _AREA + part))) for part in "xywh"]
    except (StopIteration, ValueError):
        return None
    return _checked(numbers)


def _checked(numbers: list[float]) -> Box | None:
    return Box(*numbers) if all(0 < number <= 1 for number in numbers) else None
