"""Facts from an XMP packet, embedded or in a sidecar."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

from lxml import etree

from album_caption.errors import UnreadableError
from album_caption.photo import Metadata, Stamp, TypedPlace
from album_caption.photos import parsing
from album_caption.photos.dates import best_of, parse_date
from album_caption.photos.keywords import split_keywords, unique_keywords
from album_caption.photos.kinds import extension
from album_caption.photos.orientation import SavedOrientation
from album_caption.photos.regions import field_values, read_regions

RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_EXIF = "{http://ns.adobe.com/exif/1.0/}"
_XMP = "{http://ns.adobe.com/xap/1.0/}"
_DIGIKAM = "{http://www.digikam.org/ns/1.0/}"
_TIFF = "{http://ns.adobe.com/tiff/1.0/}"
_PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
_IPTC_CORE = "{http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/}"
_IPTC_EXTENSION = "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}"
_RAW_FILE_NAME = "{http://ns.adobe.com/camera-raw-settings/1.0/}RawFileName"
_LIGHTROOM_PICK = "{http://ns.adobe.com/xmp/1.0/DynamicMedia/}pick"
_PLACE = (
    f"{_IPTC_CORE}Location",
    f"{_PHOTOSHOP}City",
    f"{_PHOTOSHOP}State",
    f"{_PHOTOSHOP}Country",
    f"{_IPTC_CORE}CountryCode",
)
_PLACE_FIELDS = ("Sublocation", "City", "ProvinceState", "CountryName", "CountryCode")
_NUMBER = re.compile(r"-?\d{1,9}(?:\.\d+)?", re.ASCII)

NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": _DIGIKAM.strip("{}"),
    "albumcaption": "urn:album-caption:xmp/",
}
DESCRIPTION = f"{{{NAMESPACES['dc']}}}description"
SUBJECT = f"{{{NAMESPACES['dc']}}}subject"
IMAGE_DESCRIPTION = f"{_TIFF}ImageDescription"
HIERARCHY = f"{{{NAMESPACES['lr']}}}hierarchicalSubject"
TAGS_LIST = f"{_DIGIKAM}TagsList"
ADDED = f"{{{NAMESPACES['albumcaption']}}}Added"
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
    saved_orientation: SavedOrientation | None = None


def read_xmp(packet: bytes, source: str) -> Xmp:
    root = parse(packet)
    if local_name(root.tag) not in ("xmpmeta", "xapmeta") and next(root.iter(f"{RDF}RDF"), None) is None:
        raise UnreadableError(f"not XMP, but XML that starts with <{local_name(root.tag)}>")
    found = properties(root)
    added = added_to(found)
    if added:
        for name in (SUBJECT, HIERARCHY, TAGS_LIST):
            found[name] = [item for item in found.get(name, ()) if item not in added.items(name)]

    def date(name: str) -> Stamp | None:
        return parse_date(_first(found, name), source)

    rating = _number(found, f"{_XMP}Rating")
    if rating is not None and not -1 <= rating <= 5:
        rating = None
    digikam_pick = _number(found, f"{_DIGIKAM}PickLabel")
    lightroom_pick = _number(found, _LIGHTROOM_PICK)
    metadata = Metadata(
        stamp=best_of(date(f"{_EXIF}DateTimeOriginal"), date(f"{_PHOTOSHOP}DateCreated")),
        position=parsing.position(_coordinate(found, "GPSLatitude"), _coordinate(found, "GPSLongitude")),
        rating=rating,
        favourite=digikam_pick == 3 or lightroom_pick == 1,
        rejected=digikam_pick == 1 or lightroom_pick == -1 or rating == -1,
        keywords=_keywords(found),
        people=read_regions(root),
        captions=captions_in(found),
        tag_paths=tags_in(found),
        altitude=_altitude(found),
        typed_place=_typed_place(found, root),
    )
    ours = tuple(added.ours) if added else ()
    return Xmp(without(metadata, ours), date(f"{_XMP}CreateDate"), ours, _saved_orientation(found))


def _first(found: Mapping[str, list[str]], name: str) -> str:
    return next(iter(found.get(name, ())), "")


def _number(found: Mapping[str, list[str]], name: str) -> float | None:
    text = _first(found, name)
    return float(text) if _NUMBER.fullmatch(text) else None


def _coordinate(found: Mapping[str, list[str]], name: str) -> float | None:
    """Read a latitude or longitude in the standard form "50,5.375N", or as Apple's number and separate hemisphere."""
    text = _first(found, _EXIF + name)
    # Programs that write both may put N or E after every number, so south or west in either place holds.
    hemisphere = text[-1] if text[-1:] in ("S", "s", "W", "w") else _first(found, f"{_EXIF}{name}Ref")
    return parsing.degrees([float(part) for part in _NUMBER.findall(text)], hemisphere)


def _altitude(found: Mapping[str, list[str]]) -> float | None:
    numerator, _, denominator = _first(found, f"{_EXIF}GPSAltitude").partition("/")
    try:
        metres = float(numerator) / float(denominator or 1)
    except (ValueError, ZeroDivisionError):
        return None
    return parsing.altitude(metres, is_below_sea=_first(found, f"{_EXIF}GPSAltitudeRef") == "1")


def _keywords(found: Mapping[str, list[str]]) -> tuple[str, ...]:
    """Return the flat tags and the last part of each nested one."""
    keywords = list(split_keywords(found.get(SUBJECT, [])))
    automatic = set()
    for name, joint in _TAG_TREES.items():
        paths = [item.split(joint) for item in found.get(name, ())]
        keywords += split_keywords([path[-1] for path in paths])
        # darktable tags every file with its own bookkeeping.
        automatic |= {part for path in paths if path[0] == "darktable" for part in path}
    return unique_keywords(keyword for keyword in keywords if keyword not in automatic)


def _typed_place(found: Mapping[str, list[str]], root: etree._Element) -> TypedPlace | None:
    """Read the five common fields, or else the structures that IPTC has since put in their place."""
    if place := parsing.typed_place(*(_first(found, name) for name in _PLACE)):
        return place
    for name in ("LocationShown", "LocationCreated"):
        for structure in root.iter(_IPTC_EXTENSION + name):
            location = next(structure.iter(f"{RDF}li"), structure)
            names = [next(field_values(location, _IPTC_EXTENSION + field), "") for field in _PLACE_FIELDS]
            if place := parsing.typed_place(*names):
                return place
    return None


def _saved_orientation(found: Mapping[str, list[str]]) -> SavedOrientation | None:
    orientation = _number(found, f"{_TIFF}Orientation")
    if orientation is None or not 1 <= orientation <= 8:
        return None
    kind = _first(found, f"{_PHOTOSHOP}SidecarForExtension").lower() or extension(_first(found, _RAW_FILE_NAME))
    width = _number(found, f"{_TIFF}ImageWidth") or _number(found, f"{_EXIF}PixelXDimension")
    height = _number(found, f"{_TIFF}ImageLength") or _number(found, f"{_EXIF}PixelYDimension")
    return SavedOrientation(int(orientation), kind, height > width if width and height else None)


def without(metadata: Metadata, ours: Collection[str]) -> Metadata:
    """Remove our own text, which photo managers copy from a sidecar into other fields and into the photo."""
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
    paths: list[tuple[str, ...]] = []
    for name, joint in _TAG_TREES.items():
        paths += [tuple(item.split(joint)) for item in found.get(name, ()) if item]
    paths += parsing.flat_tags(found.get(SUBJECT, ()))
    return tuple(dict.fromkeys(paths))


def added_to(found: Mapping[str, list[str]]) -> Added | None:
    if ADDED not in found:
        return None
    try:
        added = Added(**json.loads(found[ADDED][0]))
        copied = [item for items in added.copied.values() for item in items]
        texts = (*added.ours, *added.refused, *added.made, *added.filler.values(), *copied)
        if added.version == 1 and all(isinstance(text, str) for text in texts):
            return added
    except (ValueError, TypeError, AttributeError, RecursionError):
        pass
    raise UnreadableError("its record of what album-caption added is damaged, or from a newer version")


def read_embedded_xmp(packet: bytes | None) -> Xmp:
    """Read a packet from inside a file. Damaged metadata gives no facts; the photo may still be fine."""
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
    """Return each top-level property's values, whether written as an attribute, an element or a list."""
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
