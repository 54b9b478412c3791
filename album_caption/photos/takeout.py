"""Google Takeout: which JSON file belongs to a photo, and the facts in it."""

import json
import re

from album_caption.errors import UnreadableError, first_line
from album_caption.photo import Metadata, Region
from album_caption.photos import parsing
from album_caption.photos.regions import clean_name


def read_takeout(data: bytes) -> Metadata:
    """A JSON file that is not about a photo, such as another program's, gives no facts."""
    try:
        record = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"not valid JSON: {first_line(error)}") from error
    if not isinstance(record, dict) or "photoTakenTime" not in record:
        return Metadata()

    def inner(key: str, name: str) -> object:
        return record[key].get(name) if isinstance(record.get(key), dict) else None

    seconds = str(inner("photoTakenTime", "timestamp"))
    places = (parsing.position(inner(k, "latitude"), inner(k, "longitude")) for k in ("geoDataExif", "geoData"))
    listed = record["people"] if isinstance(record.get("people"), list) else []
    names = (clean_name(person.get("name")) for person in listed if isinstance(person, dict))
    return Metadata(
        stamp=parsing.from_unix(int(seconds), "takeout") if re.fullmatch(r"-?[0-9]{1,12}", seconds) else None,
        position=next(filter(None, places), None),
        favourite=record.get("favorited") is True,
        rejected=record.get("archived") is True or record.get("trashed") is True,
        people=tuple(Region(name) for name in names if name),
        captions=parsing.captions(record.get("description")),
    )
