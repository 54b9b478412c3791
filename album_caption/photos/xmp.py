"""Facts from an XMP packet, embedded or in a sidecar."""

import re
from dataclasses import dataclass

from lxml import etree

from album_caption.album import Facts, Stamp
from album_caption.errors import UnreadableError
from album_caption.photos import values
from album_caption.photos.regions import read_regions

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_EXIF = "{http://ns.adobe.com/exif/1.0/}"
_XMP = "{http://ns.adobe.com/xap/1.0/}"
_DIGIKAM = "{http://www.digikam.org/ns/1.0/}"
_DATE_CREATED = "{http://ns.adobe.com/photoshop/1.0/}DateCreated"
_SUBJECT = "{http://purl.org/dc/elements/1.1/}subject"
_HIERARCHY = "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject"
_NUMBER = re.compile(r"-?\d{1,9}(?:\.\d+)?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Xmp:
    facts: Facts
    created: Stamp | None = None
    """When the file was made, which editors also set; it counts only where nothing better is known."""


def read_xmp(packet: bytes, source: str) -> Xmp:
    root = _parse(packet)
    found = _properties(root)

    def first(name: str) -> str:
        return next(iter(found.get(name, ())), "")

    def coordinate(name: str) -> float | None:
        # The standard form is "50,5.375N"; Apple writes a plain number and a separate hemisphere.
        text = first(_EXIF + name)
        hemisphere = text[-1] if text[-1:].isalpha() else first(f"{_EXIF}{name}Ref")
        return values.degrees([float(part) for part in _NUMBER.findall(text)], hemisphere)

    def date(name: str) -> Stamp | None:
        return values.parse_date(first(name), source if ":" in first(name) else f"{source} (day only)")

    rating = float(first(f"{_XMP}Rating")) if _NUMBER.fullmatch(first(f"{_XMP}Rating")) else None
    rating = rating if rating is not None and -1 <= rating <= 5 else None
    paths = [path.split("|") for path in found.get(_HIERARCHY, [])]
    paths += [path.split("/") for path in found.get(f"{_DIGIKAM}TagsList", [])]
    keywords = dict.fromkeys([*found.get(_SUBJECT, []), *(path[-1] for path in paths)])
    # darktable tags every file with its own bookkeeping.
    automatic = {part for path in paths if path[0] == "darktable" for part in path}
    facts = Facts(
        stamp=date(f"{_EXIF}DateTimeOriginal") or date(_DATE_CREATED),
        position=values.position(coordinate("GPSLatitude"), coordinate("GPSLongitude")),
        rating=rating,
        favourite=first(f"{_DIGIKAM}PickLabel") == "3",
        rejected=first(f"{_DIGIKAM}PickLabel") == "1" or rating == -1,
        keywords=tuple(keyword for keyword in keywords if keyword and keyword not in automatic),
        people=read_regions(root),
    )
    return Xmp(facts, date(f"{_XMP}CreateDate"))


def read_embedded_xmp(packet: bytes | None) -> Xmp:
    """Damaged metadata gives no facts; the photo may still be fine."""
    try:
        return read_xmp(packet.strip(b"\0 \r\n"), "xmp") if packet else Xmp(Facts())
    except UnreadableError:
        return Xmp(Facts())


def _parse(packet: bytes) -> etree._Element:
    try:
        return etree.fromstring(packet, etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"not valid XMP: {error.msg}") from error


def _properties(root: etree._Element) -> dict[str, list[str]]:
    """Each top-level property's values, whether written as an attribute, an element or a list."""
    found: dict[str, list[str]] = {}
    for rdf in root.iter(f"{_RDF}RDF"):
        for description in rdf.iterchildren(f"{_RDF}Description"):
            for name, value in description.items():
                found[str(name)] = [str(value).strip()]
            for element in description.iterchildren("*"):
                items = element.findall(f"*/{_RDF}li") or [element]
                found[element.tag] = [(item.text or "").strip() for item in items]
    return found
