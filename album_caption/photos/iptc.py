"""Facts from the IPTC block of a JPEG or TIFF. The numbers are those of record 2 in the IIM standard."""

from PIL import ImageFile, IptcImagePlugin

from album_caption.photo import Metadata
from album_caption.photos import parsing
from album_caption.photos.dates import parse_date
from album_caption.photos.keywords import split_keywords

_KEYWORDS, _DATE_CREATED, _TIME_CREATED, _CAPTION = 25, 55, 60, 120
_SUBLOCATION, _CITY, _STATE, _COUNTRY, _COUNTRY_CODE = 92, 90, 95, 101, 100


def read_iptc(image: ImageFile.ImageFile) -> Metadata:
    fields = _fields(image)
    if not fields:
        return Metadata()

    def first(number: int) -> str:
        return fields.get(number, [""])[0]

    date = first(_DATE_CREATED)
    if first(_TIME_CREATED):
        date += f"T{first(_TIME_CREATED)}"
    keywords = fields.get(_KEYWORDS, [])
    return Metadata(
        stamp=parse_date(date, "iptc"),
        keywords=split_keywords(keywords),
        captions=parsing.captions(*fields.get(_CAPTION, [])),
        tag_paths=parsing.flat_tags(keywords),
        typed_place=parsing.typed_place(*map(first, (_SUBLOCATION, _CITY, _STATE, _COUNTRY, _COUNTRY_CODE))),
    )


def _fields(image: ImageFile.ImageFile) -> dict[int, list[str]]:
    try:
        datasets = IptcImagePlugin.getiptcinfo(image) or {}
    except Exception:  # Pillow's IPTC reader has no error class of its own.
        return {}
    fields = {}
    for (record, number), found in datasets.items():
        if record == 2:
            values = found if isinstance(found, list) else [found]
            fields[number] = [parsing.decoded(value).strip("\0 ") for value in values]
    return fields
