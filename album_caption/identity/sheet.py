"""A contact sheet of people: a row of faces for each, under the number to name them by."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngInfo

from album_caption import ownership
from album_caption.album import Person
from album_caption.errors import UnreadableError, UsageError
from album_caption.files import write_bytes
from album_caption.identity.database import transaction
from album_caption.identity.register import Register, StoredFace
from album_caption.photo import Box, Photo
from album_caption.photos.media import read_frames, read_metadata, read_photo_frames
from album_caption.photos.prefetch import prefetch

# In pixels.
CELL_SIDE = 112
HEADING_HEIGHT = 30
CAPTION_HEIGHT = 16
THUMBNAIL = (CELL_SIDE - 2, CELL_SIDE - 2)

COLUMNS = 10
MAX_PEOPLE = 100
MAX_FACES = 1000
CROP_SCALE = 1.5
"""How many times as wide as its face a thumbnail is."""
MARK = b"A contact sheet made by album-caption"
FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG"}


@dataclass(frozen=True, slots=True)
class Cell:
    """A face and its place on the sheet."""

    face: StoredFace
    left: int
    top: int


def check_target(path: Path) -> None:
    """Refuse a name of another format, and a file that is not a contact sheet."""
    if path.suffix.lower() not in FORMATS:
        raise UsageError(f"a contact sheet's name must end in .jpg or .png, not {path}")
    ownership.check_target(path, ownership.marked(MARK), "contact sheet")


def write_sheet(path: Path, people: Sequence[Person]) -> None:
    """Write the sheet. A lone person gets all their faces, and several get a row each."""
    check_target(path)
    with transaction() as db:
        rows = [(person, Register(db).faces_of(person.id)) for person in people[:MAX_PEOPLE]]
    sheet = _draw(rows)
    data = BytesIO()
    info = PngInfo()
    info.add_text("Comment", MARK)
    sheet.save(data, FORMATS[path.suffix.lower()], quality=88, comment=MARK, pnginfo=info)
    write_bytes(path, data.getvalue(), mode=0o600)
    with transaction(writes=True) as db:
        # A sheet left among the photos must not be scanned as a photo of everyone.
        fingerprint, _ = read_metadata(str(path))
        Register(db).add_photo(fingerprint, path)


def _draw(people: Sequence[tuple[Person, Sequence[StoredFace]]]) -> Image.Image:
    most = COLUMNS if len(people) > 1 else MAX_FACES
    row_height = CELL_SIDE + CAPTION_HEIGHT
    headings = []
    cells_by_photo = defaultdict(list)
    height = 0
    for person, faces in people:
        headings.append((height + 6, f"{person.id}   {person.name or 'no name'}   ({len(person.files)} photos)"))
        height += HEADING_HEIGHT
        shown = _sample(faces, most)
        for index, face in enumerate(shown):
            row, column = divmod(index, COLUMNS)
            cells_by_photo[face.path].append(Cell(face, column * CELL_SIDE, height + row * row_height))
        height += math.ceil(len(shown) / COLUMNS) * row_height

    sheet = Image.new("RGB", (COLUMNS * CELL_SIDE, max(height, HEADING_HEIGHT)), "white")
    for top, text in headings:
        ImageDraw.Draw(sheet).text((4, top), text, "black", font_size=18)
    _paste_faces(sheet, cells_by_photo)
    return sheet


def _paste_faces(sheet: Image.Image, cells_by_photo: Mapping[Path, Sequence[Cell]]) -> None:
    def crop(path: Path) -> list[Image.Image]:
        return _thumbnails(path, [cell.face for cell in cells_by_photo[path]])

    draw = ImageDraw.Draw(sheet)
    with prefetch(crop, list(cells_by_photo), 8) as cropped:
        for path, thumbnails in cropped:
            cells = cells_by_photo[path]
            if isinstance(thumbnails, UnreadableError):
                thumbnails = [Image.new("RGB", THUMBNAIL, "silver")] * len(cells)
            for cell, thumbnail in zip(cells, thumbnails, strict=True):
                sheet.paste(thumbnail, (cell.left + 1, cell.top))
                draw.text((cell.left + 2, cell.top + CELL_SIDE - 1), f"face {cell.face.id}", "dimgray", font_size=12)


def _sample(faces: Sequence[StoredFace], most: int) -> list[StoredFace]:
    """Take at most this many faces, evenly from the most typical to the least."""
    centre = sum(face.encoding for face in faces) / len(faces)
    ranked = sorted(faces, key=lambda face: float(((face.encoding - centre) ** 2).sum()))
    if len(ranked) <= most:
        return ranked
    return [ranked[step * (len(ranked) - 1) // (most - 1)] for step in range(most)]


def _thumbnails(path: Path, faces: Sequence[StoredFace]) -> list[Image.Image]:
    boxes = [face.box for face in faces]
    smallest = min(max(box.width, box.height) for box in boxes)
    side = int(CELL_SIDE / CROP_SCALE / smallest)
    try:
        image = read_photo_frames(Photo(path, path.name, faces[-1].photo), side)[0]
    except UnreadableError:
        # An edit of its tags since the scan changes the fingerprint, and leaves the faces where they were.
        image = read_frames(path, side)[0]
    thumbnails = []
    for box in boxes:
        wider = Box(box.x, box.y, CROP_SCALE * box.width, CROP_SCALE * box.height)
        thumbnails.append(image.crop(wider.edges(*image.size)).resize(THUMBNAIL, Image.Resampling.LANCZOS))
    return thumbnails
