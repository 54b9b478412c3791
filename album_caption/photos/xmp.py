"""Facts from an XMP packet, embedded or in a sidecar."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

from lxml import etree

from album_caption.errors import UnreadableError
from album_caption.photo import Metadata, Precision, Stamp
from album_caption.photos import parsing
from album_caption.photos.regions import read_regions

RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_EXIF = "{http://ns.adobe.com/exif/1.0/}"
_XMP = "{http://ns.adobe.com/xap/1.0/}"
_DIGIKAM = "{http://www.digikam.org/ns/1.0/}"
_DATE_CREATED = "{http://ns.adobe.com/photoshop/1.0/}DateCreated"
_PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
_IPTC_CORE = "{http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/}"
_PLACE = (
    f"{_IPTC_CORE}Location", f"{_PHOTOSHOP}City", f"{_PHOTOSHOP}State",
    f"{_PHOTOSHOP}Country", f"{_IPTC_CORE}CountryCode"
)  # fmt: skip
_NUMBER = re.compile(r"-?\d{1,9}(?:\.\d+)?", re.ASCII)

NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": _DIGIKAM.strip("{}"),
    "albumcaption": "urn:album-caption:xmp/",
}
DESCRIPTION, SUBJECT, IMAGE_DESCRIPTION, HIERARCHY, TAGS_LIST, ADDED = (
    f"{{{NAMESPACES[prefix]}}}{name}"
    for prefix, name in (
        ("dc", "description"), ("dc", "subject"), ("tiff", "ImageDescription"),
        ("lr", "hierarchicalSubject"), ("digiKam", "TagsList"), ("albumcaption", "Added"),
    )
)  # fmt: skip
_CAPTIONS = (DESCRIPTION, IMAGE_DESCRIPTION, f"{_EXIF}UserComment", "{http://ns.acdsee.com/iptc/1.0/}notes")
_TAG_TREES = {
    HIERARCHY: "|",
    TAGS_LIST: "/",
    "{http://ns.microsoft.com/photo/1.0/}LastKeywordXMP": "/",
    "{http://ns.microsoft.com/photo/1.0}LastKeywordXMP": "/",
    "{http://ns.iview-multimedia.com/mediapro/1.0/}CatalogSets": "|",
}


@dataclass(frozen=True, slots=True)
class Added:
    """What we put into a sidecar. It is kept there too, as JSON, and so goes wherever the sidecar goes."""

    version: int = 1
    ours: list[str] = field(default_factory=list)
    """The caption and the tags."""
    copied: dict[str, list[str]] = field(default_factory=dict)
    """By property's local name: the owner's tags from other fields, which ours would have hidden."""
    made: list[str] = field(default_factory=list)
    """The local names of the lists that were not there before."""
    filler: dict[str, str] = field(default_factory=dict)
    """By property's local name: a camera's text that our caption took the place of."""
    refused: list[str] = field(default_factory=list)
    """Text of ours that a person deleted."""
    is_new: bool = False
    """There was no sidecar before."""

    def items(self, name: str) -> list[str]:
        return [*self.ours, *self.copied.get(local_name(name), ())]


@dataclass(frozen=True, slots=True)
class Xmp:
    metadata: Metadata
    created: Stamp | None = None
    """When the file was made, which editors also set; it counts only where nothing better is known."""
    ours: tuple[str, ...] = ()
    """The caption and tags that we wrote, which are left out of `metadata`."""


def read_xmp(packet: bytes, source: str) -> Xmp:
    root = parse(packet)
    found = properties(root)
    added = added_to(found)
    if added:
        for name in (SUBJECT, HIERARCHY, TAGS_LIST):
            found[name] = [item for item in found.get(name, ()) if item not in added.items(name)]

    def first(name: str) -> str:
        return next(iter(found.get(name, ())), "")

    def coordinate(name: str) -> float | None:
        # The standard form is "50,5.375N"; Apple writes a plain number and a separate hemisphere.
        text = first(_EXIF + name)
        hemisphere = text[-1] if text[-1:].isalpha() else first(f"{_EXIF}{name}Ref")
        return parsing.degrees([float(part) for part in _NUMBER.findall(text)], hemisphere)

    def date(name: str) -> Stamp | None:
        stamp = parsing.parse_date(first(name), source)
        if stamp and ":" not in first(name):
            return replace(stamp, precision=Precision.DAY)
        return stamp

    rating = float(first(f"{_XMP}Rating")) if _NUMBER.fullmatch(first(f"{_XMP}Rating")) else None
    rating = rating if rating is not None and -1 <= rating <= 5 else None
    paths = [path.split("|") for path in found.get(HIERARCHY, [])]
    paths += [path.split("/") for path in found.get(TAGS_LIST, [])]
    keywords = dict.fromkeys([*found.get(SUBJECT, []), *(path[-1] for path in paths)])
    # darktable tags every file with its own bookkeeping.
    automatic = {part for path in paths if path[0] == "darktable" for part in path}
    metadata = Metadata(
        stamp=date(f"{_EXIF}DateTimeOriginal") or date(_DATE_CREATED),
        position=parsing.position(coordinate("GPSLatitude"), coordinate("GPSLongitude")),
        rating=rating,
        favourite=first(f"{_DIGIKAM}PickLabel") == "3",
        rejected=first(f"{_DIGIKAM}PickLabel") == "1" or rating == -1,
        keywords=tuple(keyword for keyword in keywords if keyword and keyword not in automatic),
        people=read_regions(root),
        captions=captions_in(found),
        tag_paths=tags_in(found),
        altitude=_altitude(first(f"{_EXIF}GPSAltitude"), first(f"{_EXIF}GPSAltitudeRef")),
        typed_place=parsing.typed_place(*map(first, _PLACE)),
    )
    ours = tuple(added.ours) if added else ()
    return Xmp(without(metadata, ours), date(f"{_XMP}CreateDate"), ours)


def _altitude(text: str, reference: str) -> float | None:
    numerator, _, denominator = text.partition("/")
    try:
        return parsing.altitude(float(numerator) / float(denominator or 1), is_below_sea=reference == "1")
    except (ValueError, ZeroDivisionError):
        return None


def without(metadata: Metadata, ours: Collection[str]) -> Metadata:
    """Photo managers copy a sidecar's text into other fields, and into the photo. That does not make it the owner's."""
    if not ours:
        return metadata
    return replace(
        metadata,
        keywords=tuple(keyword for keyword in metadata.keywords if keyword not in ours),
        captions=tuple(caption for caption in metadata.captions if caption not in ours),
        tag_paths=tuple(path for path in metadata.tag_paths if len(path) > 1 or path[0] not in ours),
    )


def captions_in(found: Mapping[str, list[str]]) -> tuple[str, ...]:
    return parsing.captions(*(text for name in _CAPTIONS for text in found.get(name, ())))


def tags_in(found: Mapping[str, list[str]]) -> tuple[tuple[str, ...], ...]:
    trees = (tuple(item.split(joint)) for name, joint in _TAG_TREES.items() for item in found.get(name, ()) if item)
    return tuple(dict.fromkeys([*trees, *parsing.flat_tags(found.get(SUBJECT, ()))]))


def added_to(found: Mapping[str, list[str]]) -> Added | None:
    if ADDED not in found:
        return None
    try:
        added = Added(**json.loads(found[ADDED][0]))
        copied = (item for items in added.copied.values() for item in items)
        if added.version == 1 and all(
            isinstance(text, str)
            for text in (*added.ours, *added.refused, *added.made, *added.filler.values(), *copied)
        ):
            return added
    except (ValueError, TypeError, AttributeError, RecursionError):
        pass
    raise UnreadableError("its record of what album-caption added is damaged, or from a newer version")


def read_embedded_xmp(packet: bytes | None) -> Xmp:
    """Damaged metadata gives no facts; the photo may still be fine."""
    try:
        return read_xmp(packet.strip(b"\0 \r\n"), "xmp") if packet else Xmp(Metadata())
    except UnreadableError:
        return Xmp(Metadata())


def parse(packet: bytes) -> etree._Element:
    try:
        return etree.fromstring(packet, etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"not valid XMP: {error.msg}") from error


def descriptions(root: etree._Element) -> Iterator[etree._Element]:
    for rdf in root.iter(f"{RDF}RDF"):
        yield from rdf.iterchildren(f"{RDF}Description")


def properties(root: etree._Element) -> dict[str, list[str]]:
    """Each top-level property's values, whether written as an attribute, an element or a list."""
    found: dict[str, list[str]] = {}
    for description in descriptions(root):
        for name, value in description.items():
            found.setdefault(str(name), []).append(str(value).strip())
        for element in description.iterchildren("*"):
            items = element.findall(f"*/{RDF}li") or [element]
            found.setdefault(element.tag, []).extend((item.text or "").strip() for item in items)
    return found


def local_name(name: str) -> str:
    return name.rpartition("}")[2]
